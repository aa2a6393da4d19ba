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
  const lines = createInterface(crowd.output)[Symbol.asyncIterator]();
  const [, url, pid] = String((await lines.next()).value).match(/^the master is at (\S+), pid (\d+)$/) ?? [];
  if (!url) {
    await crowd.stop();
    throw crowd.failure();
  }
  /** @param {string} order One of those that crowd.py's `obey_input` knows. */
  async function tell(order) {
    crowd.input.write(`${order}\n`);
    const { value, done } = await lines.next();
    if (done) throw crowd.failure();
    return String(value);
  }
  // Interrupted rather than killed, so that the lab removes its folder.
  return { url, pid: Number(pid), tell, stop: () => crowd.stop("SIGINT") };
}
