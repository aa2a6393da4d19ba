// Measures both sides on a real master.
import os from "node:os";
import { underChurn, watchFailures, watchLoss } from "./freshness.js";
import { startRealMaster } from "./master.js";
import { meterOf } from "./meter.js";
import { check, coldRow, explain, peerPoll, peerRow } from "./readers.js";
import { watchRefreshes } from "./refreshes.js";

/** @typedef {Awaited<ReturnType<typeof measureOn>>} Real */
/** @typedef {ReturnType<typeof import("../options.js").readOptions>["real"] & {binary: string, runs: number}} Plan */
/** @typedef {<T>(what: string, measure: () => Promise<T>) => Promise<T | undefined>} Attempt */

/** Enough to tell what the changes themselves cost the master. */
const UNREAD_SECONDS = 30;

/** @type {(plan: Plan, attempt: Attempt) => Promise<Real>} */
export async function measureReal(plan, attempt) {
  const master = await startRealMaster(plan);
  try {
    return await measureOn(master, plan, attempt);
  } finally {
    await master.stop();
  }
}

/**
 * @param {import("./master.js").RealMaster} master
 * @param {Plan} plan
 * @param {Attempt} attempt
 */
async function measureOn(master, plan, attempt) {
  const { url } = master;
  const { agents, version, binary, earlier, webui } = plan;
  const [ours, meter] = [{ binary, url }, await meterOf(master)];

  /** @type {Attempt} */
  const whenQuiet = (what, measure) => attempt(`real: ${what}`, () => meter.quiet().then(measure));
  /** @type {(what: string, work: () => Promise<unknown>) => Promise<import("./meter.js").Cost | undefined>} */
  const cost = (what, work) => attempt(`real: ${what}`, () => meter.costOf(work));

  const runs = [];
  for (let run = 1; run <= plan.runs; run++) {
    runs.push({
      // Memory that the master keeps from one read flatters the next, so ours goes first, on the fresh master.
      check: await cost(`run ${run}, check`, () => check(ours)),
      poll: await cost(`run ${run}, a poll by Mesos's UI`, () => peerPoll(url)),
      explain: await cost(`run ${run}, explain`, () => explain(ours)),
      coldRow: await whenQuiet(`run ${run}, offerscope's first row`, () => coldRow(ours)),
      peerRow: webui ? await whenQuiet(`run ${run}, Mesos's UI's first row`, () => peerRow(url)) : undefined,
      load: os.loadavg()[0],
    });
  }

  const refreshes = await whenQuiet(`${plan.refreshes} refreshes`, () => watchRefreshes(ours, meter, plan.refreshes));
  const failures = await whenQuiet("how soon a failure shows", () => watchFailures(ours, master));
  const losses = {
    ours: await whenQuiet("how soon a lost agent shows", () => watchLoss(ours, master)),
    earlier: earlier
      ? await whenQuiet("the same, the earlier offerscope", () => watchLoss({ binary: earlier, url }, master))
      : undefined,
  };
  const seconds = plan.churnSeconds;
  const churn = {
    unread: await whenQuiet("task changes, unread", () => underChurn(master, "churn", UNREAD_SECONDS)),
    ours: await whenQuiet("task changes", () => underChurn(master, "churn", seconds, ours)),
    earlier: earlier
      ? await whenQuiet("task changes, the earlier offerscope", () =>
          underChurn(master, "churn", seconds, { binary: earlier, url }),
        )
      : undefined,
  };
  return { agents, version, idle: meter.idle, runs, refreshes, failures, losses, churn };
}
