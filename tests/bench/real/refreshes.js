// Scrapes a running server as Prometheus would, and notes what each of its refreshes costs the master.
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { send } from "../http.js";
import { serving } from "./readers.js";

/** @typedef {{cpu: number, period: number}} Refresh Both in milliseconds, since the end of the read before. */

const SCRAPE_MS = 1000;
/** Longer than any pause that a server takes between reads. */
const PATIENCE_MS = 20 * 60_000;

/** @param {string} origin */
async function readsEnded(origin) {
  const metrics = await text(await send(`${origin}/metrics`));
  /** @param {string} name */
  const counter = (name) => Number(metrics.match(new RegExp(`^offerscope_${name} (\\d+)`, "m"))?.[1]);
  if (counter("read_failures_total")) throw new Error("a read of the master failed");
  const reads = counter("reads_total");
  if (Number.isNaN(reads)) throw new Error("/metrics has no offerscope_reads_total");
  return reads;
}

/**
 * Returns when read number `count` has ended.
 * @param {string} origin
 * @param {number} count
 */
export async function endOfRead(origin, count) {
  const deadline = performance.now() + PATIENCE_MS;
  while ((await readsEnded(origin)) < count) {
    if (performance.now() > deadline) throw new Error(`timed out waiting for read ${count}`);
    await sleep(SCRAPE_MS);
  }
}

/**
 * The `count` refreshes after the first read. Each includes whatever the server asked in the pause before it.
 * @param {import("./readers.js").Reader} reader
 * @param {import("./meter.js").Meter} meter
 * @param {number} count
 */
export const watchRefreshes = (reader, meter, count) =>
  serving(reader, async (origin) => {
    /** @type {import("./meter.js").Reading[]} */
    const ends = [];
    for (let read = 1; read <= 1 + count; read++) {
      await endOfRead(origin, read);
      ends.push(meter.read());
    }
    return ends.slice(1).map((end, index) => ({ cpu: meter.spent(ends[index], end), period: end.at - ends[index].at }));
  });
