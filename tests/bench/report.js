// Sets the results against the targets, as Markdown.
import { MB, kB, ms, table, times, verdict, whole } from "./markdown.js";
import { realReport } from "./real/report.js";
import { median } from "./statistics.js";

/** @typedef {import("./ours.js").OurRun} OurRun */
/** @typedef {import("./peer.js").PeerRun} PeerRun */
/**
 * @template {keyof typeof import("./extras.js")} Name
 * @typedef {Awaited<ReturnType<(typeof import("./extras.js"))[Name]>>} Extra
 */
/**
 * @typedef {object} Case
 * @property {string} kind
 * @property {number} size
 * @property {number} stateBytes
 * @property {number} keys
 * @property {number[]} load
 * @property {OurRun[]} ours
 * @property {PeerRun[]} peer
 * @property {Extra<"transfers">} [transfers]
 * @property {Extra<"everyPage">} [pages]
 * @property {import("./chores.js").Chore[]} [chores]
 * @property {Extra<"crowd">} [crowd]
 * @property {Extra<"explain">} [explain]
 * @property {Extra<"soak">} [soak]
 */
/** @typedef {{machine: string, real?: import("./real/measure.js").Real, cases: Case[], failures: string[]}} Results */
/**
 * @typedef {object} Row
 * @property {string} name
 * @property {Exclude<keyof OurRun, "longestTasks">} ours
 * @property {keyof PeerRun} peer
 * @property {(value: number) => string} unit
 * @property {Record<number, number>} targets How many times better than the peer, by size.
 */

const WASM_LIMIT = 900_000;
/** Browsers report no shorter task, so a run without any counts as this. */
const LONG_TASK_MS = 50;
/** Growth over the refreshes that is put down to the allocators. */
const SOAK_NOISE = 1.1;

/** @param {number} value */
const taskMs = (value) => (value <= LONG_TASK_MS ? `under ${ms(LONG_TASK_MS)}` : ms(value));

/** @type {Row[]} */
// prettier-ignore
const ROWS = [
  { name: "First agent row, snapshot held", ours: "firstRow", peer: "firstRow", unit: ms, targets: { 10000: 10, 50000: 25 } },
  { name: "First agent row, master read first", ours: "coldRow", peer: "firstRow", unit: ms, targets: { 10000: 3, 50000: 3 } },
  { name: "Overview, against the peer's first row", ours: "overview", peer: "firstRow", unit: ms, targets: { 10000: 5, 50000: 10 } },
  { name: "Typing a hostname", ours: "typing", peer: "typing", unit: ms, targets: { 10000: 3, 50000: 10 } },
  { name: "Longest main-thread task", ours: "longestTask", peer: "longestTask", unit: taskMs, targets: { 10000: 5, 50000: 10 } },
  { name: "Browser memory", ours: "memory", peer: "memory", unit: MB, targets: { 10000: 1, 50000: 2 } },
];

/** @type {<Key extends string>(runs: Record<Key, number>[], key: Key) => number} */
const typical = (runs, key) => Math.max(median(runs.map((run) => run[key])), key === "longestTask" ? LONG_TASK_MS : 0);

/** @param {Case} one */
const title = (one) => `replayed master, ${one.kind}, ${whole(one.size)} agents`;

/** @param {Case} one */
function comparison(one) {
  if (!one.ours.length && !one.peer.length) return "";
  const rows = ROWS.map((row) => {
    const [ours, peer, target] = [typical(one.ours, row.ours), typical(one.peer, row.peer), row.targets[one.size]];
    const result = target && peer / ours ? verdict(peer / ours >= target) : "";
    return [row.name, row.unit(ours), row.unit(peer), times(peer / ours), times(target), result];
  });
  const peak = typical(one.ours, "serverPeak");
  const [share, target] = [times(peak / one.stateBytes), one.size >= 10000 ? "under 2×" : ""];
  const result = peak && target ? verdict(peak < 2 * one.stateBytes) : "";
  rows.push(["Server's peak memory", MB(peak), "", share && `${share} the reply`, target, result]);
  const notes = [
    `Medians of ${Math.max(one.ours.length, one.peer.length)}, at a load average of ${median(one.load).toFixed(1)}.`,
    `GET_STATE is ${MB(one.stateBytes)}.`,
    `Typing ${one.keys} keys, one a frame, takes at least ${ms(((one.keys - 1) * 1000) / 60)}.`,
  ];
  const columns = ["", "offerscope", "Mesos's UI", "Ratio", "Target", "Result"];
  return `${table(`Comparison: ${title(one)}`, columns, rows)}\n\n${notes.join(" ")}`;
}

/** @param {Case[]} cases Of one kind, smallest first. */
function growth(cases) {
  if (cases.length < 2) return "";
  const [small, large] = [cases[0], cases[cases.length - 1]];
  const data = large.stateBytes / small.stateBytes;
  /** @type {Pick<Row, "name" | "ours">[]} */
  const figures = [...ROWS, { name: "Server's peak memory", ours: "serverPeak" }];
  const rows = figures.map(({ name, ours }) => {
    const factor = typical(large.ours, ours) / typical(small.ours, ours);
    return [name.replace(/, against.*/, ""), times(factor), `at most ${times(data)}`, verdict(factor <= data)];
  });
  return table(`Growth: ${title(small)} to ${whole(large.size)}`, ["", "Growth", "Target", "Result"], rows);
}

/** @param {Case} one */
function otherRows({ transfers, crowd, explain, soak }) {
  const rows = [];
  if (transfers) {
    const { first, firstInGzip, rest, worker, cluster, tasks, unchanged } = transfers;
    const limit = `at most ${kB(WASM_LIMIT)}`;
    rows.push(
      [
        "The first page's code, in Brotli; in gzip",
        `${kB(first)}; ${kB(firstInGzip)}`,
        limit,
        verdict(firstInGzip <= WASM_LIMIT),
      ],
      ["The other pages' code; the worker's", `${kB(rest)}; ${kB(worker)}`, "", ""],
      ["The cluster; its tasks, compressed", `${kB(cluster)}; ${kB(tasks)}`, "", ""],
      [
        "An unchanged cluster",
        `${unchanged.status}, ${unchanged.bytes} bytes`,
        "304",
        verdict(unchanged.status === 304),
      ],
    );
  }
  if (crowd) {
    const { clients, health, firstRow, polls, downloads, failures } = crowd;
    rows.push(
      [
        `/healthz under ${clients} clients, median; worst`,
        `${ms(health.median)}; ${ms(health.worst)}`,
        "under 1 s",
        verdict(health.worst < 1000),
      ],
      [
        "First agent row under them, median; worst",
        `${ms(firstRow.median)}; ${ms(firstRow.worst)}`,
        "under 3 s",
        verdict(firstRow.worst < 3000),
      ],
      [
        "Their polls; downloads; failures",
        [polls, downloads, failures].map(whole).join("; "),
        "no failure",
        verdict(!failures),
      ],
    );
  }
  if (explain) {
    const { peak, summaryPeak, bytes } = explain;
    const figure = `${MB(peak)} for ${MB(bytes)} of output in ${ms(explain.ms)}; summary takes ${MB(summaryPeak)}`;
    rows.push(["Peak memory of explain --json", figure, "under half the output", verdict(peak < bytes / 2)]);
  }
  if (soak) {
    for (const side of /** @type {const} */ (["server", "browser"])) {
      // The first quarter is left for caches to fill. A sample may fall within a read, hence the medians.
      const quarter = soak.length / 4;
      const [early, late] = [typical(soak.slice(quarter, 2 * quarter), side), typical(soak.slice(-quarter), side)];
      const name = `The ${side}'s memory over ${soak.at(-1)?.refreshes} refreshes, second quarter; last`;
      rows.push([
        name,
        `${MB(early)}; ${MB(late)}`,
        `at most ${times(SOAK_NOISE)}`,
        verdict(late <= early * SOAK_NOISE),
      ]);
    }
  }
  return rows;
}

/** @param {Case} one */
function pages(one) {
  const rows = (one.pages ?? []).map((page) => [
    `\`${page.address}\``,
    ms(page.opened),
    taskMs(page.longestTask),
    MB(page.memory),
  ]);
  return table(`Pages: ${title(one)}`, ["Page", "Heading and pictures drawn", "Longest task", "Memory"], rows);
}

/** @param {Case} one */
function chores(one) {
  const rows = (one.chores ?? []).map((chore) => [
    chore.name,
    ms(chore.ms),
    taskMs(chore.longestTask),
    MB(chore.memory),
  ]);
  return table(`Chores: ${title(one)}`, ["", "Done after", "Longest task", "Memory"], rows);
}

/** @param {Results} results */
export function report({ machine, real, cases, failures }) {
  const kinds = [...new Set(cases.map((one) => one.kind))];
  const sections = [
    `Measured on ${machine}.`,
    real && realReport(real),
    ...cases.map(comparison),
    ...kinds.map((kind) => growth(cases.filter((one) => one.kind === kind && one.ours.length))),
    ...cases.map((one) => table(`Also: ${title(one)}`, ["", "Measured", "Target", "Result"], otherRows(one))),
    ...cases.map(pages),
    ...cases.map(chores),
    table(
      "Failed",
      ["Measurement"],
      failures.map((failure) => [failure]),
    ),
  ];
  return `${sections.filter(Boolean).join("\n\n")}\n`;
}
