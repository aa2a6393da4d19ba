// Generates the clusters, once, and picks from each what the benchmark will look at.
import { existsSync, readdirSync, statSync } from "node:fs";
import { mkdir, open, readFile, rename, rm } from "node:fs/promises";
import path from "node:path";
import { ROOT, WORK, say, start } from "./processes.js";

/** @typedef {Awaited<ReturnType<typeof clusterOf>>} Cluster */
/**
 * @typedef {object} Framework
 * @property {{id: {value: string}}} framework_info
 * @property {{name: string, scalar?: {value: number}}[]} [allocated_resources]
 * @property {{role_constraints?: Record<string, object>}} [offer_constraints]
 */

const HERE = import.meta.dirname;
const INFLATE = path.join(ROOT, "tests/lab/inflate.py");
const VARIED = readdirSync(path.join(HERE, "varied"))
  .filter((name) => name.endsWith(".py"))
  .map((name) => path.join(HERE, "varied", name));

/** @type {Record<string, {sources: string[], args: string[]}>} */
const GENERATORS = {
  inflated: { sources: [INFLATE], args: [INFLATE, path.join(ROOT, "tests/recordings/showcase")] },
  varied: { sources: VARIED, args: ["-m", "varied"] },
};

/**
 * @param {string} kind
 * @param {number} size
 */
export async function clusterOf(kind, size) {
  const folder = path.join(WORK, `${kind}-${size}`);
  const state = path.join(folder, "master/api/v1/GET_STATE.json");
  const { sources, args } = GENERATORS[kind];
  if (!existsSync(state) || sources.some((file) => statSync(file).mtimeMs > statSync(state).mtimeMs)) {
    say(`generating ${folder}`);
    const draft = `${folder}.part`;
    await mkdir(WORK, { recursive: true });
    for (const old of [folder, draft]) await rm(old, { recursive: true, force: true });
    const generator = start("python3", [...args, draft, String(size)], HERE);
    generator.output.resume();
    await generator.succeeded();
    await rename(draft, folder);
  }
  return { folder, stateBytes: statSync(state).size, hostname: await lastHostname(state), ...(await busiest(folder)) };
}

/**
 * Agents come last in the reply, which may be too long for one string.
 * @param {string} state
 */
async function lastHostname(state) {
  const file = await open(state);
  const { size } = await file.stat();
  const { buffer } = await file.read({ position: Math.max(0, size - 16384), buffer: Buffer.alloc(16384) });
  await file.close();
  const hostname = [...buffer.toString().matchAll(/"agent_info":\{"hostname":"([^"]+)"/g)].at(-1)?.[1];
  if (!hostname) throw new Error(`${state} does not end with agents`);
  return hostname;
}

/**
 * Of the frameworks with a value to edit in their constraints, the one that holds the most CPUs.
 * @param {string} folder
 */
async function busiest(folder) {
  const reply = await readFile(path.join(folder, "master/api/v1/GET_FRAMEWORKS.json"), "utf8");
  /** @type {Framework[]} */
  const frameworks = JSON.parse(reply).get_frameworks.frameworks;
  const candidates = frameworks.flatMap((one) => {
    const held = (one.allocated_resources ?? []).filter(({ name }) => name === "cpus");
    const cpus = held.reduce((sum, { scalar }) => sum + (scalar?.value ?? 0), 0);
    return Object.entries(one.offer_constraints?.role_constraints ?? {})
      .filter(([, groups]) => JSON.stringify(groups).includes("text_equals"))
      .map(([role]) => ({ framework: one.framework_info.id.value, role, cpus }));
  });
  const { framework, role } = candidates.reduce((best, one) => (one.cpus > best.cpus ? one : best));
  return { framework, role };
}
