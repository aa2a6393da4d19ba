// How soon a task's failure and an agent's loss show, and what following many changes costs each side.
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { withTab } from "../browser.js";
import { ask, send } from "../http.js";
import { memoryOf } from "../processes.js";
import { readingOf } from "./meter.js";
import { serving } from "./readers.js";
import { endOfRead } from "./refreshes.js";

/** @typedef {import("./master.js").RealMaster} RealMaster */
/** @typedef {import("./readers.js").Reader} Reader */

const [FAILURES, CHANGES_A_SECOND] = [5, 100];
const LOST_AGENTS = /^offerscope_findings\{kind="agents_lost".*\} 1/m;
const [GLANCE_MS, TAB_POLL_MS, PATIENCE_MS] = [200, 2000, 300_000];

/** @type {(url: string) => Promise<string>} */
const read = async (url) => text(await send(url));

/** @type {(holds: () => Promise<boolean>) => Promise<number>} */
async function timeUntil(holds) {
  const began = performance.now();
  while (!(await holds())) {
    if (performance.now() - began > PATIENCE_MS) throw new Error("timed out waiting for a change to show");
    await sleep(GLANCE_MS);
  }
  return performance.now() - began;
}

/** @param {string} origin */
async function failedByMetrics(origin) {
  const samples = (await read(`${origin}/metrics`)).matchAll(/^offerscope_tasks\{.*state="failed".*\} (\d+)/gm);
  return [...samples].reduce((sum, [, count]) => sum + Number(count), 0);
}

/**
 * Fails one task while its page is open. `share` is the bytes that came with it, as a part of the cluster's.
 * @param {import("../browser.js").Tab} tab
 * @param {string} origin
 * @param {RealMaster} master
 * @param {number} agent
 */
async function failOne({ page }, origin, master, agent) {
  const id = await master.tell(`next ${agent}`);
  await page.goto(`${origin}/tasks/${id}`);
  await page.getByRole("heading", { name: /is running/ }).waitFor();
  const [before, whole] = [await failedByMetrics(origin), (await ask(`${origin}/api/cluster`)).body.length];
  let bytes = 0;
  /** @param {import("@playwright/test").Request} request */
  const count = async (request) => (bytes += (await request.sizes()).responseBodySize);
  page.on("requestfinished", count);
  await master.tell(`fail ${agent}`);
  const [shown, service, metrics] = await Promise.all([
    timeUntil(() => page.getByRole("heading", { name: /failed/ }).isVisible()),
    timeUntil(async () => (await read(`${origin}/api/v1/tasks?state=failed&service=${id.split(".")[0]}`)).includes(id)),
    timeUntil(async () => (await failedByMetrics(origin)) > before),
  ]);
  await sleep(TAB_POLL_MS);
  page.off("requestfinished", count);
  return { page: shown, service, metrics, share: bytes / whole };
}

/** @type {(reader: Reader, master: RealMaster) => Promise<Awaited<ReturnType<typeof failOne>>[]>} */
export const watchFailures = (reader, master) =>
  serving(reader, async (origin) => {
    await endOfRead(origin, 1);
    return withTab(origin, async (tab) => {
      const failures = [];
      for (let agent = 0; agent < FAILURES; agent++) failures.push(await failOne(tab, origin, master, agent));
      return failures;
    });
  });

/**
 * From the disconnection of an agent just after a refresh, which is the worst moment, to its finding.
 * @type {(reader: Reader, master: RealMaster) => Promise<number>}
 */
export async function watchLoss(reader, master) {
  await master.tell("join");
  return serving(reader, async (origin) => {
    await endOfRead(origin, 2);
    const isFound = async () => LOST_AGENTS.test(await read(`${origin}/metrics`));
    if (await isFound()) throw new Error("an agent is lost already");
    await master.tell("lose");
    return timeUntil(isFound);
  });
}

/** @type {(pid: number) => () => number} */
function shareSince(pid) {
  const from = readingOf(pid);
  return () => {
    const to = readingOf(pid);
    return (to.cpu - from.cpu) / (to.at - from.at);
  };
}

/**
 * Each side's share of one core, after the first read, while the cluster is asked for as often as a tab does.
 * @param {RealMaster} master
 * @param {"churn" | "relaunch"} how
 * @param {number} seconds
 * @param {Reader} [reader]
 * @returns {Promise<{master: number, own?: number, resident?: number[]}>}
 */
export async function underChurn(master, how, seconds, reader) {
  const churn = () => master.tell(`${how} ${CHANGES_A_SECOND} ${seconds}`);
  if (!reader) {
    const share = shareSince(master.pid);
    await churn();
    return { master: share() };
  }
  return serving(reader, async (origin, pid) => {
    await endOfRead(origin, 1);
    const [ofMaster, own] = [shareSince(master.pid), shareSince(pid)];
    const [over, resident] = [churn().then(() => true), /** @type {number[]} */ ([])];
    for (let has = ""; !(await Promise.race([over, sleep(TAB_POLL_MS, false)]));) {
      const { headers } = await ask(`${origin}/api/cluster`, {
        headers: { "if-none-match": has, "offerscope-has": has },
      });
      has = headers.etag ?? has;
      resident.push(memoryOf(pid, "VmRSS"));
    }
    return { master: ofMaster(), own: own(), resident };
  });
}
