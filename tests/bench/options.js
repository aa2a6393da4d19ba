// The benchmark's command line.
import { existsSync } from "node:fs";
import path from "node:path";
import { parseArgs } from "node:util";
import { ROOT, say } from "./processes.js";

const KINDS = ["inflated", "varied"];
const VERSIONS = ["1.11.0", "1.9.0", "1.7.3", "1.4.3"];
export const REPLAYED = ["peer", "ours", "transfers", "pages", "chores", "crowd", "explain", "soak"];
const USUAL = ["real", "history", "growth", "services", "several", ...REPLAYED];
const PARTS = [...USUAL, "endurance"];
const USAGE = `usage: ./dev bench [WEBUI_DIR] [FLAG...]
  WEBUI_DIR        src/webui of apache/mesos at 1.11.0, to measure beside offerscope
  --sizes N,...    agents in each replayed cluster (1000,10000,50000)
  --clusters K,... ${KINDS.join(",")}
  --runs N         runs behind each median (3)
  --binary FILE    measure this offerscope instead of building one
  --real-agents N  agents on the real master (10000)
  --real-version V its version: ${VERSIONS.join(", ")} (${VERSIONS[0]})
  --refreshes N    refreshes to watch on it, after the first read (6)
  --earlier FILE   an earlier offerscope, to compare its processor time while tasks change
  --churn N        seconds of 100 task changes a second on it (240); each uses up a task
  --endure N       seconds for which tasks come and go in the part endurance (3600)
  --minutes N      reads, one for each minute, in the generated history (200)
  --only PART,...  some of:
      real         what reads cost a real master from tests/lab
      endurance    memory while tasks come and go on such a master; only if named
      history      the disk, time and memory that a generated history takes
      growth       commands on lopsided clusters, at one and ten times the size
      services     pages, explanations and plans of a cluster that Marathon runs
      several      the memory of one server of ten clusters, against ten servers
      peer, ours   the comparison's two sides
      transfers    compressed sizes, and the 304 for an unchanged cluster
      pages        the time to open each page, at the largest size
      chores       sorting, filtering and saving all tasks, losing a zone and comparing, at the largest size
      crowd        latency under 200 polling clients, at the largest size
      explain      the peak memory of explain --json, at the smallest size
      soak         memory over 200 refreshes, at the smallest size; above 1000 agents only if named`;

/** @type {(problem: string) => never} */
const refuse = (problem) => {
  say(`${problem}\n${USAGE}`);
  process.exit(2);
};

/** @type {(name: string, known: string[]) => string} */
const oneOf = (name, known) => (known.includes(name) ? name : refuse(`${name} is none of ${known.join(", ")}`));

/** @type {(text: string, known: string[]) => string[]} */
const someOf = (text, known) => text.split(",").map((name) => oneOf(name, known));

/** @param {string} text */
const count = (text) => (/^[1-9]\d*$/.test(text) ? Number(text) : refuse(`${text} is not a positive whole number`));

function parse() {
  try {
    return parseArgs({
      allowPositionals: true,
      options: {
        sizes: { type: "string", default: "1000,10000,50000" },
        clusters: { type: "string", default: KINDS.join() },
        runs: { type: "string", default: "3" },
        binary: { type: "string" },
        "real-agents": { type: "string", default: "10000" },
        "real-version": { type: "string", default: VERSIONS[0] },
        refreshes: { type: "string", default: "6" },
        earlier: { type: "string" },
        churn: { type: "string", default: "240" },
        endure: { type: "string", default: "3600" },
        minutes: { type: "string", default: "200" },
        only: { type: "string" },
        help: { type: "boolean", short: "h" },
      },
    });
  } catch (error) {
    refuse(error instanceof Error ? error.message : String(error));
  }
}

export function readOptions() {
  const { values, positionals } = parse();
  if (values.help) {
    console.log(USAGE);
    process.exit(0);
  }
  const only = new Set(values.only ? someOf(values.only, PARTS) : USUAL);
  const [webui, stray] = positionals;
  if (stray) refuse(`${stray} is one argument too many. Lists take commas`);
  if (webui && !existsSync(path.join(webui, "app/controllers.js"))) refuse(`${webui} is not Mesos's src/webui`);
  if (!webui && values.only && only.has("peer")) refuse("the peer needs WEBUI_DIR");
  for (const file of [values.binary, values.earlier]) if (file && !existsSync(file)) refuse(`${file} does not exist`);
  return {
    webui: webui && only.has("peer") ? path.resolve(webui) : undefined,
    sizes: [...new Set(values.sizes.split(",").map(count))].sort((a, b) => a - b),
    clusters: someOf(values.clusters, KINDS),
    runs: count(values.runs),
    minutes: count(values.minutes),
    binary: path.resolve(values.binary ?? path.join(ROOT, "target/release/offerscope")),
    builds: !values.binary && values.only !== "peer",
    only,
    real: {
      agents: count(values["real-agents"]),
      version: oneOf(values["real-version"], VERSIONS),
      refreshes: count(values.refreshes),
      churnSeconds: count(values.churn),
      enduranceSeconds: count(values.endure),
      earlier: values.earlier && path.resolve(values.earlier),
      webui: webui && path.resolve(webui),
    },
    isSoakNamed: Boolean(values.only) && only.has("soak"),
  };
}
