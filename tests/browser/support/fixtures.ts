import { test as base, expect } from "@playwright/test";
import { Guard } from "./guard";
import { Master } from "./master";
import { recorded, startServer, type Server } from "./programs";

interface ForTest {
  /** What `page.goto("/")` shows: `demo`, or a folder or file under tests/recordings. */
  source: string;
  guard: Guard;
  /** Runs `offerscope serve` with these arguments until the test ends. */
  serve: (...args: string[]) => Promise<Server>;
  master: Master;
  /** A server that reads `master` often. */
  live: Server;
}

interface ForWorker {
  /** Saved sources never change, so tests share their servers. */
  shared: (source: string) => Promise<Server>;
}

export const OFTEN = ["--interval", "600ms"];

export const test = base.extend<ForTest, ForWorker>({
  source: ["showcase", { option: true }],

  shared: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const servers = new Map<string, Server>();
      await use(async (source) => {
        const server =
          servers.get(source) ?? (await startServer(source === "demo" ? ["demo"] : ["serve", recorded(source)]));
        servers.set(source, server);
        return server;
      });
      for (const server of servers.values()) await server.stop();
    },
    { scope: "worker" },
  ],

  baseURL: async ({ shared, source }, use) => use((await shared(source)).url),

  permissions: ["clipboard-read", "clipboard-write"],

  guard: [
    async ({ context }, use) => {
      const guard = new Guard();
      await guard.watch(context);
      await use(guard);
      expect(guard.unexpected(), "faults in the browser").toEqual([]);
    },
    { auto: true },
  ],

  serve: async ({ context }, use) => {
    const servers: Server[] = [];
    await use(async (...args) => {
      const server = await startServer(["serve", ...args]);
      servers.push(server);
      return server;
    });
    // A tab that outlived its server would log the failed requests.
    for (const page of context.pages()) await page.goto("about:blank");
    for (const server of servers) await server.stop();
  },

  // eslint-disable-next-line no-empty-pattern -- As above.
  master: async ({}, use) => {
    const master = new Master();
    await master.start();
    await use(master);
    await master.stop();
  },

  live: async ({ master, serve }, use) => use(await serve(master.url, ...OFTEN)),
});

export { expect };
