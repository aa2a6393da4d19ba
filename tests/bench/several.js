// What one server of ten small clusters takes, against a server for each.
import { mkdir, writeFile } from "node:fs/promises";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { ask } from "./http.js";
import { MB, table, times, verdict } from "./markdown.js";
import { startMaster } from "./master.js";
import { ROOT, WORK, startServer } from "./processes.js";

const [CLUSTERS, SCRAPES, SCRAPE_MS] = [10, 6, 2000];

/** @type {(binary: string, args: string[]) => Promise<number>} */
async function memoryInUse(binary, args) {
  const server = await startServer(binary, (port) => ["serve", ...args, "--listen", `127.0.0.1:${port}`]);
  try {
    for (let scrape = 0; scrape < SCRAPES; scrape++) {
      const { body } = await ask(`${server.url}/metrics`);
      if (scrape && /^offerscope_up\S* 0$/m.test(String(body))) throw new Error("a master could not be read");
      await sleep(SCRAPE_MS);
    }
    return server.memory("VmRSS");
  } finally {
    await server.stop();
  }
}

/** @param {{binary: string}} plan */
export async function several({ binary }) {
  const master = await startMaster(path.join(ROOT, "tests/recordings/showcase"), { ours: true });
  const [file, numbers] = [path.join(WORK, "clusters.toml"), [...Array(CLUSTERS).keys()]];
  await mkdir(WORK, { recursive: true });
  await writeFile(file, numbers.map((number) => `[clusters.c${number}]\nsource = "${master.url}"\n`).join(""));
  try {
    const together = await memoryInUse(binary, ["--clusters", file]);
    const each = await Promise.all(numbers.map(() => memoryInUse(binary, [master.url])));
    const apart = each.reduce((sum, one) => sum + one);
    const row = [MB(together), MB(apart), times(together / apart), "under 0.5×", verdict(together < apart / 2)];
    return table("Ten clusters of 19 agents", ["One server", "Ten servers", "Ratio", "Target", "Result"], [row]);
  } finally {
    await master.stop();
  }
}
