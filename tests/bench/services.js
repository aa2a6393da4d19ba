// A cluster that Marathon runs: the list of services against the overview, and explanations and plans against `check`.
import path from "node:path";
import { withTab } from "./browser.js";
import { ms, table, times, verdict } from "./markdown.js";
import { WORK, printed, startServer } from "./processes.js";
import { median } from "./statistics.js";

const GENERATOR = path.join(import.meta.dirname, "marathon_cluster.py");
const MOST_GROWTH = 15;
/** @type {[string, string, number][]} */
const TARGETS = [
  ["explain --service", "explain --framework", 1],
  ["plan --roll", "check", 5],
  ["plan --shrink", "check", 5],
];

/** @type {(binary: string, folder: string, runs: number) => Promise<number[]>} */
async function pages(binary, folder, runs) {
  const server = await startServer(binary, (port) => ["serve", folder, "--listen", `127.0.0.1:${port}`]);
  try {
    return await withTab(server.url, async (tab) => {
      const open = async () => [
        await tab.open("/", ["main h1"]),
        await tab.open("/services", ["main h1", "[data-row]"]),
      ];
      await open();
      const all = [];
      for (let run = 0; run < runs; run++) all.push(await open());
      return [median(all.map(([overview]) => overview)), median(all.map(([, list]) => list))];
    });
  } finally {
    await server.stop();
  }
}

/** @param {{binary: string, runs: number}} plan */
export async function services({ binary, runs }) {
  /** @type {{times: Record<string, [number, number]>, crowded: string}} */
  const costs = JSON.parse(await printed("python3", [GENERATOR, binary, path.join(WORK, "marathon"), String(runs)]));
  const rows = TARGETS.map(([command, against, most]) => {
    const [[small, large], [, other]] = [costs.times[command], costs.times[against]];
    const isMet = large / other <= most && large / small <= MOST_GROWTH;
    return [
      `\`${command}\``,
      ms(large),
      `\`${against}\``,
      ms(other),
      times(large / other),
      times(large / small),
      verdict(isMet),
    ];
  });
  const [overview, list] = await pages(binary, costs.crowded, runs);
  const ofPages = [
    "20,000 services",
    ms(list),
    "The overview",
    ms(overview),
    times(list / overview),
    "",
    verdict(list / overview <= 1.5),
  ];
  return table(
    "Services and plans",
    ["", "Time", "Against", "Its time", "Ratio", "Growth", "Target"],
    [...rows, ofPages],
  );
}
