// A real Mesos master, which the lab's crowd.py fills with agents.
import path from "node:path";
import { createInterface } from "node:readline";
import { ROOT, start } from "../processes.js";

/** @typedef {Awaited<ReturnType<typeof startRealMaster>>} RealMaster */

const CROWD = path.join(ROOT, "tests/lab/crowd.py");
const A_DAY = "86400";
/**
 * Allocating each second takes an uneven 3 to 4% of a core for each 1,000 agents, which over a pause between reads
 * would drown the cost of one. No framework is connected, so no reply depends on it.
 */
const RARE_ALLOCATION = "allocation_interval=1days";

/** @param {{agents: number, version: string, webui?: string}} plan */
export async function startRealMaster({ agents, version, webui }) {
  const flags = [RARE_ALLOCATION, ...(webui ? [`webui_dir=${webui}`] : [])].map((flag) => `--flag=${flag}`);
  const crowd = start("python3", [CROWD, String(agents), "--version", version, "--seconds", A_DAY, ...flags]);
  for await (const line of createInterface(crowd.output)) {
    const [, url, pid] = line.match(/^the master is at (\S+), pid (\d+)$/) ?? [];
    // Interrupted rather than killed, so that the lab removes its folder.
    if (url) return { url, pid: Number(pid), stop: () => crowd.stop("SIGINT") };
  }
  await crowd.stop();
  throw crowd.failure();
}
