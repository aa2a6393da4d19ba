// The processor time and memory that a piece of work costs the master, beyond what it uses when idle.
import { readFileSync, writeFileSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { ask } from "../http.js";
import { memoryOf } from "../processes.js";

/** @typedef {Awaited<ReturnType<typeof meterOf>>} Meter */
/** @typedef {{at: number, cpu: number}} Reading Both in milliseconds. */
/** @typedef {{cpu: number, peakRise: number}} Cost */

/** Linux counts in hundredths of a second on x86-64. */
const TICK_MS = 10;
const RESET_PEAK = "5";
const [GLANCE_MS, CALIBRATION_MS] = [1000, 4000];
/** Shares of one core that differ by less than this count as equal. */
const NOISE = 0.03;
const PATIENCE_MS = 300_000;

/** @type {(pid: number) => Reading} */
export function readingOf(pid) {
  const afterName = readFileSync(`/proc/${pid}/stat`, "utf8").replace(/.*\) /, "");
  const [user, system] = afterName.split(" ").slice(11, 13).map(Number);
  return { at: performance.now(), cpu: (user + system) * TICK_MS };
}

/**
 * The master's share of one core over the next `ms`.
 * @param {import("./master.js").RealMaster} master
 * @param {number} ms
 */
async function usage({ url, pid }, ms) {
  // The answer queues behind any read that the master has yet to finish.
  await ask(`${url}/master/health`);
  const from = readingOf(pid);
  await sleep(ms);
  const to = readingOf(pid);
  return (to.cpu - from.cpu) / (to.at - from.at);
}

/**
 * The usage once it has stopped falling.
 * @param {import("./master.js").RealMaster} master
 */
async function idleUsage(master) {
  for (let before = Infinity; ;) {
    const now = await usage(master, CALIBRATION_MS);
    if (Math.abs(now - before) < NOISE) return now;
    before = now;
  }
}

/** @param {import("./master.js").RealMaster} master Nothing may be reading it. */
export async function meterOf(master) {
  const idle = await idleUsage(master);
  const read = () => readingOf(master.pid);

  /** @type {(from: Reading, to: Reading) => number} */
  const spent = (from, to) => Math.max(0, to.cpu - from.cpu - idle * (to.at - from.at));

  async function quiet() {
    const deadline = performance.now() + PATIENCE_MS;
    while ((await usage(master, GLANCE_MS)) > idle + NOISE) {
      if (performance.now() > deadline) throw new Error("the master does not become quiet");
    }
  }

  /** @type {(work: () => Promise<unknown>) => Promise<Cost>} */
  async function costOf(work) {
    await quiet();
    writeFileSync(`/proc/${master.pid}/clear_refs`, RESET_PEAK);
    const [from, resident] = [read(), memoryOf(master.pid, "VmRSS")];
    await work();
    // The master frees a reply after sending it, and that is part of the cost.
    await quiet();
    return { cpu: spent(from, read()), peakRise: Math.max(0, memoryOf(master.pid, "VmHWM") - resident) };
  }

  return { idle, read, spent, quiet, costOf };
}
