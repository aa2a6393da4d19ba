// Commands on clusters that are large in one direction. Ten times the input may cost about ten times as much.
import path from "node:path";
import { MB, ms, table, times, verdict } from "./markdown.js";
import { WORK, printed } from "./processes.js";

const GENERATOR = path.join(import.meta.dirname, "lopsided.py");
/** Sorting and caches make linear work grow a little faster than its input. */
const MOST = 20;

/** @typedef {{ms: number, peak: number}} Cost */

/** @param {{binary: string}} plan */
export async function growth({ binary }) {
  const folder = path.join(WORK, "lopsided");
  /** @type {Record<string, Record<string, [Cost, Cost]>>} */
  const costs = JSON.parse(await printed("python3", [GENERATOR, binary, folder]));
  const rows = Object.entries(costs).flatMap(([shape, commands]) =>
    Object.entries(commands).map(([command, [small, large]]) => {
      const [time, memory] = [large.ms / small.ms, large.peak / small.peak];
      const figures = [ms(small.ms), ms(large.ms), times(time), MB(large.peak), times(memory)];
      return [shape, `\`${command}\``, ...figures, verdict(Math.max(time, memory) <= MOST)];
    }),
  );
  const columns = ["Shape", "Command", "Time", "At ten times", "Growth", "Peak memory", "Growth", `At most ${MOST}×`];
  return table("Lopsided clusters", columns, rows);
}
