// Notes what no page may ever do: log an error, throw, break its CSP, open a dialog or ask another host.
import type { BrowserContext } from "@playwright/test";

/** What the browser logs while the server has no snapshot to give. */
export const NO_DATA = /status of 50\d.*\/api\/cluster/;

export class Guard {
  #faults: string[] = [];
  #expected: RegExp[] = [];

  async watch(context: BrowserContext) {
    context.on("console", (message) => {
      if (message.type() === "error") this.#faults.push(`console: ${message.text()} (${message.location().url})`);
    });
    context.on("weberror", (error) => this.#faults.push(`uncaught: ${error.error().stack ?? error.error()}`));
    context.on("dialog", (dialog) => {
      this.#faults.push(`dialog: ${dialog.message()}`);
      void dialog.dismiss();
    });
    context.on("request", (request) => {
      const to = new URL(request.url());
      if (!/^(http|ws)/.test(to.protocol)) return;
      const isOwn = request.isNavigationRequest()
        ? to.hostname === "127.0.0.1"
        : to.origin === new URL(request.frame().url()).origin;
      if (!isOwn) this.#faults.push(`another host: ${to}`);
    });
    await context.addInitScript(() => {
      addEventListener("securitypolicyviolation", (event) =>
        console.error(`CSP: ${event.violatedDirective} refused ${event.blockedURI}`),
      );
    });
  }

  /** For a fault that the test itself causes. */
  expect(fault: RegExp) {
    this.#expected.push(fault);
  }

  unexpected() {
    return this.#faults.filter((fault) => !this.#expected.some((pattern) => pattern.test(fault)));
  }
}
