// Measures offerscope and, given its folder, Mesos's own UI. Markdown goes to standard output.
import { spawnSync } from "node:child_process";
import { mkdir, writeFile } from "node:fs/promises";
import os from "node:os";
import path from "node:path";
import { browserVersion } from "./browser.js";
import { chores } from "./chores.js";
import { clusterOf } from "./clusters.js";
import { crowd, everyPage, explain, soak, transfers } from "./extras.js";
import { growth } from "./growth.js";
import { services } from "./services.js";
import { several } from "./several.js";
import { history } from "./history.js";
import { startMaster } from "./master.js";
import { REPLAYED, readOptions } from "./options.js";
import { measureOurs } from "./ours.js";
import { measurePeer } from "./peer.js";
import { ROOT, WORK, say } from "./processes.js";
import { endurance } from "./real/endurance.js";
import { measureReal } from "./real/measure.js";
import { report } from "./report.js";

const options = readOptions();
const { binary, webui, sizes, only } = options;
if (options.builds && spawnSync(path.join(ROOT, "scripts/build"), { stdio: ["ignore", 2, 2] }).status !== 0) {
  process.exit(2);
}

/** @type {import("./report.js").Results} */
const results = {
  machine: `${os.availableParallelism()} cores of ${os.cpus()[0].model}, ${Math.round(os.totalmem() / 2 ** 30)} GiB, Chromium ${await browserVersion()}`,
  cases: [],
  failures: [],
};

/**
 * One failure should not cost the figures of a long run.
 * @template T
 * @param {string} what
 * @param {() => Promise<T>} measure
 */
async function attempt(what, measure) {
  say(what);
  try {
    return await measure();
  } catch (error) {
    results.failures.push(`${what}: ${String(error).split("\n")[0]}`);
    say(`failed: ${error}`);
  }
}

const plan = { ...options.real, binary, runs: options.runs };
if (only.has("real")) {
  results.real = await attempt(`real: starting ${plan.agents} agents`, () => measureReal(plan, attempt));
}

const tables = [
  only.has("endurance") && (await attempt("endurance", () => endurance(plan))),
  only.has("history") && (await attempt("history", () => history(options))),
  only.has("services") && (await attempt("services", () => services(options))),
  only.has("several") && (await attempt("several clusters", () => several(options))),
  only.has("growth") && (await attempt("growth", () => growth(options))),
];

const replayed = REPLAYED.filter((part) => only.has(part));
for (const kind of replayed.length ? options.clusters : []) {
  for (const size of sizes) {
    const cluster = await clusterOf(kind, size);
    const master = await startMaster(cluster.folder, { ours: replayed.some((part) => part !== "peer"), webui });
    const setting = { binary, cluster, master };
    /** @type {import("./report.js").Case} */
    const one = {
      kind,
      size,
      stateBytes: cluster.stateBytes,
      keys: cluster.hostname.length,
      ours: [],
      peer: [],
      load: [],
    };
    results.cases.push(one);

    // The sides take turns, so that other work on the machine slows both.
    for (let run = 1; run <= options.runs; run++) {
      const name = `${kind} ${size}, run ${run}`;
      const peer = webui && (await attempt(`${name}: Mesos's UI`, () => measurePeer(master, cluster)));
      if (peer) one.peer.push(peer);
      const ours = only.has("ours") && (await attempt(`${name}: offerscope`, () => measureOurs(setting)));
      if (ours) one.ours.push(ours);
      one.load.push(os.loadavg()[0]);
    }

    /** @type {<T>(part: string, isDue: boolean, measure: (of: typeof setting) => Promise<T>) => Promise<T | undefined>} */
    const extra = async (part, isDue, measure) =>
      isDue && only.has(part) ? attempt(`${kind} ${size}: ${part}`, () => measure(setting)) : undefined;
    const [isSmallest, isLargest] = [size === sizes[0], size === sizes.at(-1)];
    const isLastKind = kind === options.clusters.at(-1);
    one.transfers = await extra("transfers", isLargest, transfers);
    one.pages = await extra("pages", isLargest, everyPage);
    one.chores = await extra("chores", isLargest, chores);
    one.crowd = await extra("crowd", isLargest && isLastKind, crowd);
    one.explain = await extra("explain", isSmallest && kind === options.clusters[0], explain);
    one.soak = await extra("soak", isSmallest && isLastKind && (size <= 1000 || options.isSoakNamed), soak);
    await master.stop();
  }
}

const markdown = [report(results), ...tables].filter(Boolean).join("\n\n");
console.log(markdown);
await mkdir(WORK, { recursive: true });
await writeFile(path.join(WORK, "results.md"), markdown);
await writeFile(path.join(WORK, "results.json"), JSON.stringify(results, null, 2));
say(`took ${Math.round(process.uptime())} s. Every run's figures are in ${path.join(WORK, "results.json")}`);
process.exit(results.failures.length ? 1 : 0);
