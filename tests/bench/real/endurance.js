// Whether the server's memory stays flat while tasks come and go for a long time.
import { MB, format, table, times, verdict, whole } from "../markdown.js";
import { median } from "../statistics.js";
import { underChurn } from "./freshness.js";
import { startRealMaster } from "./master.js";

const QUARTERS = [1, 2, 3, 4];
/** The first quarter fills the caches, so the last is set against the second. */
const MOST_GROWTH = 1.1;

/** @param {import("./measure.js").Plan} plan */
export async function endurance(plan) {
  const master = await startRealMaster(plan);
  const reader = { binary: plan.binary, url: master.url };
  const { own = NaN, resident = [] } = await underChurn(master, "relaunch", plan.enduranceSeconds, reader).finally(
    master.stop,
  );
  const quarters = QUARTERS.map((number) =>
    resident.slice((resident.length * (number - 1)) / 4, (resident.length * number) / 4),
  );
  /** @type {(name: string, figure: (sizes: number[]) => number) => string[]} */
  const row = (name, figure) => {
    const sizes = quarters.map(figure);
    return [name, ...sizes.map(MB), times(sizes[3] / sizes[1]), verdict(sizes[3] / sizes[1] <= MOST_GROWTH)];
  };
  const memory = table(
    `Memory over ${whole(plan.enduranceSeconds / 60)} minutes of 100 task changes a second, ${whole(plan.agents)} agents`,
    ["", ...QUARTERS.map((number) => `Quarter ${number}`), "Last against second", "Result"],
    [row("Median", median), row("Most", (sizes) => Math.max(...sizes))],
  );
  return `${memory}\n\nThe server used ${format("%", 0.01, 1)(own)} of a core.`;
}
