// The heaviest things that a person can ask of a page: how long each takes, and how long it keeps the page from answering.
import { setTimeout as sleep } from "node:timers/promises";
import { withTab } from "./browser.js";
import { refresh } from "./ours.js";
import { CHANGING, STILL, wholeSnapshot, withServer } from "./server.js";

/** @typedef {import("./browser.js").Tab} Tab */
/** @typedef {{name: string, ms: number, longestTask: number, memory: number}} Chore */

const WORK = 'table[aria-label="Tasks and executors"]';
const AT_REST = 'main:not([aria-busy="true"])';

/** @type {(tab: Tab, name: string, work: () => Promise<unknown>) => Promise<Chore>} */
async function timed(tab, name, work) {
  await tab.longestTask();
  const started = performance.now();
  await work();
  const ms = performance.now() - started;
  const [longestTask, { heap, wasm }] = [await tab.longestTask(), await tab.memory()];
  return { name, ms, longestTask, memory: heap + wasm };
}

/** @type {(tab: Tab, hostname: string) => Promise<Chore[]>} */
async function onAllTasks(tab, hostname) {
  const card = tab.page.getByRole("region", { name: "Tasks and executors" });
  /** @param {string} text */
  const filter = async (text) => {
    await card.getByRole("searchbox").fill(text);
    await tab.page.waitForURL((url) => (url.searchParams.get("work-q") ?? "") === text);
    await tab.shows([AT_REST]);
  };
  await tab.open("/allocations", ["main h1"]);
  return [
    await timed(tab, "List every task", async () => {
      await tab.page.getByRole("link", { name: "List every task" }).click();
      await tab.shows([WORK]);
    }),
    await timed(tab, "Sort them by id", async () => {
      await card.getByRole("link", { name: "Id", exact: true }).click();
      await tab.shows([`${WORK} th[aria-sort]`]);
    }),
    await timed(tab, "Save them as CSV", () =>
      Promise.all([tab.page.waitForEvent("download"), card.getByRole("button", { name: "CSV" }).click()]),
    ),
    await timed(tab, "Filter them", () => filter("task")),
    await timed(tab, "Filter them again", () => filter(hostname.split(".")[0])),
  ];
}

/** @param {Tab} tab */
async function loseZone(tab) {
  await tab.open("/plan", ["main h1"]);
  return timed(tab, "If a zone goes", async () => {
    await tab.page
      .getByRole("link", { name: /^Zone / })
      .first()
      .click();
    await tab.shows(['table[aria-label="What each framework loses"]', AT_REST]);
  });
}

/** @param {Tab} tab */
async function compare(tab) {
  await tab.open("/findings", ["main h1"]);
  // The first brings the rest of the same read.
  await refresh(tab);
  await refresh(tab);
  // Both are held now. No further read is asked for, and one that is under way has time to end.
  await tab.page.route("**/api/cluster", () => {});
  await sleep(20_000);
  await tab.page.getByRole("link", { name: "Timeline", exact: true }).click();
  return timed(tab, "Compare two reads", async () => {
    await tab.page.getByRole("link", { name: "Changes", exact: true }).click();
    await tab.shows(['table[aria-label="Changes"]']);
  });
}

/** @param {import("./server.js").Setting} setting */
export async function chores(setting) {
  const still = await withServer(setting, STILL, async (server) => {
    await wholeSnapshot(server);
    const { hostname } = setting.cluster;
    return withTab(server.url, async (tab) => [...(await onAllTasks(tab, hostname)), await loseZone(tab)]);
  });
  return [...still, await withServer(setting, CHANGING, ({ url }) => withTab(url, compare))];
}
