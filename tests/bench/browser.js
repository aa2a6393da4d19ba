// A fresh Chromium with an empty cache, and what can be measured in its one tab.
import { chromium } from "@playwright/test";
import { existsSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { installProbe } from "./probe.js";

/** @typedef {Awaited<ReturnType<typeof openTab>>} Tab */
/** @typedef {import("./probe.js").Probed} Probed */

const STEP_LIMIT_MS = 120_000;
/** A browser that has just started is still busy with itself, which is neither side's time. */
const SETTLE_MS = 1000;
/**
 * Chromium loads two pages for each window's address bar. This flag replaces Playwright's own, so the last two
 * features repeat what that relies on.
 */
export const WITHOUT_OMNIBOX =
  "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,DestroyProfileOnBrowserClose,PaintHolding";
export const executablePath =
  process.env.CHROMIUM ??
  ["chromium", "chromium-browser", "google-chrome"]
    .flatMap((name) => (process.env.PATH ?? "").split(path.delimiter).map((folder) => path.join(folder, name)))
    .find((file) => existsSync(file));

export async function browserVersion() {
  const browser = await chromium.launch({ executablePath, args: ["--host-resolver-rules=MAP * ~NOTFOUND"] });
  const version = browser.version();
  await browser.close();
  return version;
}

/**
 * @template T
 * @param {string} origin
 * @param {(tab: Tab) => Promise<T>} use
 */
export async function withTab(origin, use) {
  // Mesos's UI polls the leader that the state names. Every name leads back here, so nothing else is ever asked.
  const args = [`--host-resolver-rules=MAP * ${new URL(origin).host}`];
  const browser = await chromium.launch({ executablePath, args: [...args, WITHOUT_OMNIBOX] });
  try {
    const tab = await openTab(browser, origin);
    await sleep(SETTLE_MS);
    return await use(tab);
  } finally {
    await browser.close();
  }
}

/** @type {<T>(what: string, step: Promise<T>) => Promise<T>} */
const inTime = (what, step) =>
  new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(new Error(`timed out waiting for ${what}`)), STEP_LIMIT_MS);
    step.then(resolve, reject).finally(() => clearTimeout(timer));
  });

/**
 * @param {import("@playwright/test").Browser} browser
 * @param {string} origin
 */
async function openTab(browser, origin) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 900 } });
  page.setDefaultTimeout(STEP_LIMIT_MS);
  await page.addInitScript(installProbe);
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Page.enable");
  const self = () =>
    /** @type {Promise<import("@playwright/test").JSHandle<Probed>>} */ (page.evaluateHandle("window"));

  /** @param {string[]} selectors */
  const shows = async (selectors) =>
    inTime(
      selectors.join(" and "),
      (await self()).evaluate(({ probe }, all) => probe.shows(all), selectors),
    );

  return {
    page,
    shows,
    /**
     * Milliseconds from the start of the navigation to the first frame that shows all of `selectors`.
     * @param {string} address
     * @param {string[]} selectors
     */
    async open(address, selectors) {
      // A script that starts with the document cannot miss the frame, as one sent afterwards could.
      const script = await devtools.send("Page.addScriptToEvaluateOnNewDocument", {
        source: `window.opened = probe.shows(${JSON.stringify(selectors)})`,
      });
      await page.goto(origin + address, { waitUntil: "commit" });
      const opened = await inTime(`${selectors.join(" and ")} on ${address}`, page.evaluate("window.opened"));
      await devtools.send("Page.removeScriptToEvaluateOnNewDocument", script);
      if (typeof opened !== "number") throw new Error("the probe did not start");
      return opened;
    },
    /** @param {Parameters<import("./probe.js").Probe["type"]>[0]} typing */
    type: async (typing) =>
      inTime(
        `the result of typing ${typing.text}`,
        (await self()).evaluate(({ probe }, all) => probe.type(all), typing),
      ),
    longestTask: async () =>
      inTime(
        "an idle moment",
        (await self()).evaluate(({ probe }) => probe.longestTask()),
      ),
    /** Bytes in the JavaScript heap after a collection, and in WebAssembly's memory. */
    async memory() {
      await devtools.send("HeapProfiler.collectGarbage");
      const heap = (await devtools.send("Runtime.getHeapUsage")).usedSize;
      const wasm = await (await self()).evaluate(({ offerscope }) => offerscope?.memory.buffer.byteLength ?? 0);
      return { heap, wasm };
    },
  };
}
