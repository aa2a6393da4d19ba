// What a history costs: disk, the time to open a moment or the timeline, and memory.
import { cp, rm, stat } from "node:fs/promises";
import path from "node:path";
import { withTab } from "./browser.js";
import { clusterOf } from "./clusters.js";
import { MB, ms, table, times, verdict, whole } from "./markdown.js";
import { OVERVIEW } from "./ours.js";
import { ROOT, WORK, printed, startServer } from "./processes.js";
import { median } from "./statistics.js";

const AGENTS = 10_000;
const TIMELINE = ['section[aria-label="Events"]', "[role=slider] path"];
const BY_TEAM = ["--by", "label:team", "--since", "30d", "--json"];
const GENERATOR = ["run", "--quiet", "--release", "--locked", "--example", "long_history", "--"];

/** @typedef {[name: string, ours: number, other: number, unit: (value: number) => string, most: number]} Row */

/** @type {(runs: number, measure: () => Promise<number>) => Promise<number>} */
async function typical(runs, measure) {
  const all = [];
  for (let run = 0; run < runs; run++) all.push(await measure());
  return median(all);
}

/** @type {(binary: string, folder: string, runs: number) => Promise<{overview: number, timeline: number, memory: number}>} */
async function browse(binary, folder, runs) {
  const server = await startServer(binary, (port) => ["serve", folder, "--listen", `127.0.0.1:${port}`]);
  /** @type {(address: string, shows: string[]) => Promise<number>} */
  const open = (address, shows) => typical(runs, () => withTab(server.url, (tab) => tab.open(address, shows)));
  try {
    return {
      overview: await open("/", OVERVIEW),
      timeline: await open("/timeline", TIMELINE),
      memory: server.memory("VmRSS"),
    };
  } finally {
    await server.stop();
  }
}

/** @param {{binary: string, runs: number, minutes: number}} plan */
export async function history({ binary, runs, minutes }) {
  const { folder } = await clusterOf("varied", AGENTS);
  const [short, long, saved] = ["history", "history-30d", "moment.tar.gz"].map((name) => path.join(WORK, name));
  for (const old of [short, long]) await rm(old, { recursive: true, force: true });
  const resident = (await printed("cargo", [...GENERATOR, folder, short, String(minutes)], ROOT))
    .trim()
    .split("\n")
    .map(Number);
  await cp(short, long, { recursive: true });
  const stretch = [path.join(import.meta.dirname, "stretch_history.py"), path.join(long, "history.sqlite")];
  const at = ["--at", new Date(JSON.parse(await printed("python3", stretch)).furthest).toISOString()];
  await printed(binary, ["snapshot", short, ...at, "-o", saved]);

  /** @param {string[]} args */
  const timed = (...args) =>
    typical(runs, async () => {
      const started = performance.now();
      await printed(binary, args);
      return performance.now() - started;
    });
  const [stored, snapshot] = await Promise.all([stat(path.join(short, "history.sqlite")), stat(saved)]);
  const late = await browse(binary, long, runs);
  /** @param {string} history */
  const memory = (history) => typical(runs, async () => (await browse(binary, history, 1)).memory);
  /** @param {number} number */
  const quarter = (number) => Math.max(...resident.slice((minutes * (number - 1)) / 4, (minutes * number) / 4));
  /** @type {Row[]} */
  const rows = [
    ["Disk for a day of moments, against snapshots", (stored.size * 1440) / minutes, snapshot.size * 1440, MB, 1 / 30],
    [
      "Opening the slowest moment, against its snapshot",
      await timed("summary", short, ...at),
      await timed("summary", saved),
      ms,
      1,
    ],
    ["Opening the timeline of 30 days, against the overview", late.timeline, late.overview, ms, 2],
    [
      "`usage` by team over 30 days, against opening that timeline",
      await timed("usage", long, ...BY_TEAM),
      late.timeline,
      ms,
      1,
    ],
    ["Recorder's memory in the last quarter, against the second", quarter(4), quarter(2), MB, 1.1],
    [`Server's memory with 30 days, against ${minutes} minutes`, await memory(long), await memory(short), MB, 1.1],
  ];
  return table(
    `A history of ${whole(AGENTS)} agents, from ${minutes} reads`,
    ["", "History", "Against", "Ratio", "Target", "Result"],
    rows.map(([name, ours, other, unit, most]) => {
      const ratio = ours / other;
      return [
        name,
        unit(ours),
        unit(other),
        ratio < 0.1 ? `1/${whole(1 / ratio)}` : times(ratio),
        most < 1 ? `1/${whole(1 / most)}` : times(most),
        verdict(ratio <= most),
      ];
    }),
  );
}
