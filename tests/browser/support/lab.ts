// Real Mesos in motion: tests/lab/remote.py, which each worker starts once.
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { test as base } from "./fixtures";
import { LAB } from "./programs";

export interface Mesos {
  url: string;
  /** The id of node-1. */
  agent: string;
  /** Carries out one of remote.py's commands. */
  run(command: string): Promise<unknown>;
}

function whyNoLab() {
  if (process.platform !== "linux" || process.arch !== "x64") return "live Mesos needs Linux on x86-64";
  if (spawnSync("micromamba", ["--version"]).error) return "live Mesos needs micromamba on the PATH";
}

async function startLab(...args: string[]) {
  const why = whyNoLab();
  if (why && process.env.CI) throw new Error(why);
  if (why) console.warn(`NOT RUN: ${why}`);
  base.skip(Boolean(why), why);

  const lab = spawn("python3", ["remote.py", ...args], { cwd: LAB, stdio: ["pipe", "pipe", "inherit"] });
  const [ended, lines] = [once(lab, "exit"), createInterface(lab.stdout)[Symbol.asyncIterator]()];
  async function ready() {
    for (let line = await lines.next(); !line.done; line = await lines.next())
      if (line.value.startsWith("ready")) return line.value.split(" ");
    throw new Error("the lab has ended");
  }
  const run = (command: string) => (lab.stdin.write(`${command}\n`), ready());
  return { said: await ready(), run, stop: () => (lab.stdin.end(), ended) };
}

// The first run installs Mesos.
const timeout = 900_000;

export const test = base.extend<{ ordinary: { url: string; marathon: string } }, { mesos: Mesos }>({
  mesos: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use) => {
      const { said, run, stop } = await startLab();
      await use({ url: said[1], agent: said[2], run });
      await stop();
    },
    { scope: "worker", timeout },
  ],
  ordinary: [
    // eslint-disable-next-line no-empty-pattern -- The same.
    async ({}, use) => {
      const { said, stop } = await startLab("ordinary");
      await use({ url: said[1], marathon: said[2] });
      await stop();
    },
    { timeout },
  ],
});
