import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { expect, OFTEN, test as base } from "./support/fixtures";
import { LAB } from "./support/programs";
import { expectRows, headline, saying, table, visit } from "./support/screen";

/** Runs a master and one agent until its input ends. */
const CLUSTER = `
import sys
from lab import LATEST
from scene import small

with small({"one": "cpus:4"}, LATEST, None) as scene:
    print("ready", scene.cluster.url, scene.cluster.agent_ids()["one"], flush=True)
    sys.stdin.read()
`;

function whyNoLab() {
  if (process.platform !== "linux" || process.arch !== "x64") return "live Mesos needs Linux on x86-64";
  if (spawnSync("micromamba", ["--version"]).error) return "live Mesos needs micromamba on the PATH";
}

const test = base.extend<{ mesos: { url: string; agent: string } }>({
  mesos: [
    // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
    async ({}, use, info) => {
      const why = whyNoLab();
      if (why && process.env.CI) throw new Error(why);
      if (why) console.warn(`NOT RUN: "${info.title}": ${why}`);
      info.skip(Boolean(why), why);

      const lab = spawn("python3", ["-c", CLUSTER], { cwd: LAB, stdio: ["pipe", "pipe", "inherit"] });
      const ended = once(lab, "exit");
      for await (const line of createInterface(lab.stdout)) {
        const [word, url, agent] = line.split(" ");
        if (word !== "ready") continue;
        await use({ url, agent });
        lab.stdin.end();
        return void (await ended);
      }
      throw new Error("the lab ended before Mesos was up");
    },
    // The first run installs Mesos.
    { timeout: 900_000 },
  ],
});

test("a reservation made on live Mesos appears in an open tab", async ({ mesos, page, serve, request }) => {
  await visit(page, `${(await serve(mesos.url, ...OFTEN)).url}/reservations`);
  await expect(headline(page)).toHaveText("Nothing is reserved");

  const reservation = { type: "DYNAMIC", role: "newcomer", labels: { labels: [{ key: "ticket", value: "42" }] } };
  const resources = [{ name: "cpus", type: "SCALAR", scalar: { value: 1.5 }, reservations: [reservation] }];
  const data = { type: "RESERVE_RESOURCES", reserve_resources: { agent_id: { value: mesos.agent }, resources } };
  await expect(await request.post(`${mesos.url}/api/v1`, { data })).toBeOK();

  await expectRows(table(page, "Reservations"), "Agent", "Role", "Labels", "Reserved").toEqual([
    ["one", "newcomer", saying("ticket=42"), "1.5 CPU"],
  ]);
});
