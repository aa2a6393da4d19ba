// Sets the figures from the real master against their targets, as Markdown.
import { MB, format, ms, table, times, verdict, whole } from "../markdown.js";
import { mean, median } from "../statistics.js";

/** @typedef {import("./measure.js").Real} Real */
/** @typedef {{text: string, isMet: (ratio: number) => boolean}} Target */
/**
 * @typedef {object} Row
 * @property {string} name
 * @property {number} ours
 * @property {number} other
 * @property {(value: number) => string} unit
 * @property {"as fast"} [gain] Makes the ratio the other's figure over ours.
 * @property {Target} [target]
 */

const [seconds, percent] = [format(" s", 1000, 1), format("%", 0.01, 1)];

/** @type {(limit: number) => Target} */
const atLeast = (limit) => ({ text: `at least ${times(limit)}`, isMet: (ratio) => ratio >= limit });
/** @type {(limit: number) => Target} */
const atMost = (limit) => ({ text: `at most ${times(limit)}`, isMet: (ratio) => ratio <= limit });
/** @type {Target} */
const LESS = { text: "under 1×", isMet: (ratio) => ratio < 1 };

/**
 * Before 1.10 the master's v1 replies are dear, and only verdicts have a target.
 * @type {(version: string) => Record<string, Target | undefined>}
 */
const targetsFor = (version) =>
  Number(version.split(".")[1]) < 10
    ? { explain: atMost(1) }
    : { row: atLeast(4), check: atMost(0.75), explain: atMost(1), routine: atMost(0.2), peak: LESS };

/** @type {(real: Real) => Row[]} */
function rowsOf({ version, runs, refreshes = [] }) {
  /** @param {(run: Real["runs"][number]) => number | undefined} figure */
  const typical = (figure) => median(runs.flatMap((run) => figure(run) ?? []));
  const [targets, poll, costs] = [
    targetsFor(version),
    typical((run) => run.poll?.cpu),
    refreshes.map((one) => one.cpu),
  ];
  /** @type {(what: string, ours: number, target?: Target) => Row} */
  const againstPoll = (what, ours, target) => ({
    name: `Master's processor time: ${what}`,
    ours,
    other: poll,
    unit: ms,
    target,
  });
  return [
    {
      name: "First agent row, from a cold server",
      ours: typical((run) => run.coldRow),
      other: typical((run) => run.peerRow),
      unit: ms,
      gain: "as fast",
      target: targets.row,
    },
    againstPoll(
      "`check`",
      typical((run) => run.check?.cpu),
      targets.check,
    ),
    againstPoll(
      "verdicts alone",
      typical((run) => run.explain?.cpu),
      targets.explain,
    ),
    againstPoll("a routine refresh", median(costs), targets.routine),
    againstPoll("the mean refresh", mean(costs)),
    {
      // Later runs reuse the memory that the master kept from the first.
      name: "Rise in the master's peak memory: `check`",
      ours: runs[0].check?.peakRise ?? NaN,
      other: runs[0].poll?.peakRise ?? NaN,
      unit: MB,
      target: targets.peak,
    },
  ];
}

/** @param {Row} row */
function cells({ name, ours, other, unit, gain, target }) {
  const ratio = gain ? other / ours : ours / other;
  const shown = times(ratio) && gain ? `${times(ratio)} ${gain}` : times(ratio);
  const result = target && !Number.isNaN(ratio) ? verdict(target.isMet(ratio)) : "";
  return [name, unit(ours), unit(other), shown, target?.text ?? "", result];
}

/** @param {Real} real */
function notes({ idle, runs, refreshes }) {
  const sentences = [
    `Medians of ${runs.length}, at a load average of ${median(runs.map((run) => run.load)).toFixed(1)}; memory is from the first run.`,
    `The UI's costs are those of one poll. Processor times leave out the ${percent(idle)} of a core that the idle master uses, with periodic allocation off.`,
  ];
  if (refreshes) {
    const share = mean(refreshes.map((one) => one.cpu)) / mean(refreshes.map((one) => one.period));
    sentences.push(
      `A routine refresh is the median of the ${refreshes.length} after the first read, which came every ${seconds(mean(refreshes.map((one) => one.period)))} and took ${percent(share)} of the master's time.`,
    );
  }
  return sentences.join(" ");
}

/** @type {(real: Real) => string[][]} */
function freshnessRows({ failures = [], losses, churn: { unread, ours, earlier } }) {
  /** @type {(name: string, value: number, unit: (value: number) => string, most: number) => string[]} */
  const row = (name, value, unit, most) =>
    Number.isFinite(value) ? [name, unit(value), `at most ${unit(most)}`, verdict(value <= most)] : [name, "", "", ""];
  /** @type {(where: "page" | "service" | "metrics", name: string) => string[]} */
  const shownIn = (where, name) => {
    const waits = failures.map((one) => one[where]);
    return row(`From a failure to ${name}, slowest of ${waits.length}`, Math.max(...waits), seconds, 5000);
  };
  const fine = format("%", 0.01, 2);
  return [
    shownIn("page", "its open page"),
    shownIn("service", "its service"),
    shownIn("metrics", "`/metrics`"),
    ["From an agent's disconnection to its finding", seconds(Number(losses.ours)), "", ""],
    row("The same, against the earlier offerscope", Number(losses.ours) / Number(losses.earlier), times, 1),
    row("Bytes to a tab for one failure, of the whole cluster's", median(failures.map((one) => one.share)), fine, 0.01),
    row("The master's time at 100 changes a second", Number(ours?.master) - Number(unread?.master), percent, 0.05),
    ["Our processor time then, of one core", percent(Number(ours?.own)), "", ""],
    row("The same, against the earlier offerscope", Number(ours?.own) / Number(earlier?.own), times, 1),
  ];
}

/** @param {Real} real */
export function realReport(real) {
  const heading = `A real Mesos ${real.version} master, ${whole(real.agents)} agents`;
  const columns = ["", "offerscope", "Mesos's UI", "Ratio", "Target", "Result"];
  const freshness = table("How fresh it is", ["", "offerscope", "Target", "Result"], freshnessRows(real));
  return [table(heading, columns, rowsOf(real).map(cells)), notes(real), freshness].join("\n\n");
}
