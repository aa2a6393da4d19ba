// The measurements that have no counterpart in Mesos's UI.
import http from "node:http";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { withTab } from "./browser.js";
import { ask, send } from "./http.js";
import { AGENT_ROW, exclusionsOf, refresh } from "./ours.js";
import { start } from "./processes.js";
import { CHANGING, STILL, wholeSnapshot, withServer } from "./server.js";
import { median, quantile } from "./statistics.js";

/** @typedef {import("./server.js").Setting} Setting */

const LISTS =
  "findings exclusions roles reservations allocations agents frameworks fit plan report timeline changes".split(" ");
/** @type {Record<string, string[]>} */
const PICTURES = {
  "/exclusions": ["Who can be offered"],
  "/roles": ["Every role", "Reservations"],
  "/reservations": ["Reservations"],
  "/allocations": ["Who holds it", "Where it runs"],
};
const CLIENTS = 200;
const CROWD_MS = 10_000;
const REFRESHES = 200;

/**
 * Compressed bytes, and the answer to a tab whose cluster was read again and found unchanged.
 * @param {Setting} setting
 */
export const transfers = (setting) =>
  withServer(setting, { change: "nothing", interval: "100ms" }, async (server) => {
    const first = await wholeSnapshot(server);
    const reads = async () =>
      Number((await text(await send(`${server.url}/metrics`))).match(/^\w*_reads_total (\d+)/m)?.[1]);
    while ((await reads()) < 2) await sleep(200);
    const again = await ask(`${server.url}/api/cluster`, { headers: { "if-none-match": first.headers.etag } });
    /** @param {string} address */
    const size = async (address, coding = "gzip, br") => {
      const { status, body } = await ask(server.url + address, { headers: { "accept-encoding": coding } });
      if (status !== 200) throw new Error(`${address} answers ${status}`);
      return body.length;
    };
    const assets = `/assets/${first.headers["offerscope-build"]}`;
    return {
      first: (await size(`${assets}/app_bg.wasm`)) + (await size(`${assets}/app.js`)),
      firstInGzip: (await size(`${assets}/app_bg.wasm`, "gzip")) + (await size(`${assets}/app.js`, "gzip")),
      rest: await size(`${assets}/rest.wasm`),
      worker: await size(`${assets}/worker_bg.wasm`),
      cluster: first.body.length,
      tasks: await size("/api/tasks"),
      unchanged: { status: again.status, bytes: again.body.length },
    };
  });

/**
 * Each page is loaded anew, with the front end in the browser's cache. It is open once its heading and its
 * pictures are drawn.
 * @param {Setting} setting
 */
export const everyPage = (setting) =>
  withServer(setting, STILL, (server) =>
    withTab(server.url, async (tab) => {
      const { cluster } = setting;
      const details = [`/agents/${cluster.hostname}`, `/frameworks/${cluster.framework}`, exclusionsOf(cluster)];
      await tab.open("/agents", [AGENT_ROW]);
      const pages = [];
      for (const address of ["/", ...LISTS.map((name) => `/${name}`), ...details]) {
        const shown = ["main h1", ...(PICTURES[address] ?? []).map((title) => `[aria-label^="Picture: ${title}"] a`)];
        const times = [];
        for (let run = 0; run < 3; run++) times.push(await tab.open(address, shown));
        const opened = median(times);
        // A page that lists tasks fetches them after its heading is drawn.
        await tab.page.waitForLoadState("networkidle");
        const [longestTask, { heap, wasm }] = [await tab.longestTask(), await tab.memory()];
        pages.push({ address, opened, longestTask, memory: heap + wasm });
      }
      return pages;
    }),
  );

/**
 * Latency while many clients each poll a changing cluster once a second, for at least one refresh.
 * @param {Setting} setting
 */
export const crowd = (setting) =>
  withServer(setting, CHANGING, async (server) => {
    const known = (await wholeSnapshot(server)).headers.etag;
    const counts = { polls: 0, downloads: 0, failures: 0 };
    /** @type {number[]} */
    const health = [];
    let isOver = false;

    /** @param {number} index */
    const client = async (index) => {
      const agent = new http.Agent({ keepAlive: true });
      let etag = known;
      await sleep((index * 1000) / CLIENTS);
      for (; !isOver; await sleep(1000)) {
        const reply = await ask(`${server.url}/api/cluster`, { agent, headers: { "if-none-match": etag } }).catch(
          () => undefined,
        );
        counts.polls++;
        if (reply?.status === 200) [etag, counts.downloads] = [reply.headers.etag, counts.downloads + 1];
        else if (reply?.status !== 304) counts.failures++;
      }
      agent.destroy();
    };
    // Timed by curl, since this process is kept busy by the clients' downloads.
    const monitor = async () => {
      for (; !isOver; await sleep(50)) {
        const curl = start("curl", [
          "-qsf",
          "--noproxy",
          "*",
          "-o",
          "/dev/null",
          "-w",
          "%{time_total}",
          `${server.url}/healthz`,
        ]);
        const seconds = await Promise.all([text(curl.output), curl.succeeded()]).catch(() => undefined);
        if (seconds) health.push(1000 * Number(seconds[0]));
        else counts.failures++;
      }
    };

    const busy = Promise.all([monitor(), ...Array.from({ length: CLIENTS }, (_, index) => client(index))]);
    const [started, loads] = [performance.now(), /** @type {number[]} */ ([])];
    const isEnough = () => performance.now() - started > CROWD_MS * (counts.downloads < CLIENTS ? 6 : 1);
    try {
      await sleep(1000);
      while (!isEnough()) loads.push(await withTab(server.url, (tab) => tab.open("/agents", [AGENT_ROW])));
    } finally {
      isOver = true;
      await busy;
    }
    /** @param {number[]} values */
    const spread = (values) => ({ median: median(values), worst: quantile(values, 1) });
    return { clients: CLIENTS, ...counts, health: spread(health), firstRow: spread(loads) };
  });

/**
 * Every framework against every agent, beside a summary, which only reads the cluster.
 * @param {Setting} setting
 */
export async function explain({ binary, master }) {
  /** @param {string} command */
  const run = async (command) => {
    const [child, started] = [start(binary, [command, master.url, "--json"]), performance.now()];
    let [bytes, peak] = [0, 0];
    child.output.on("data", (chunk) => (bytes += chunk.length));
    const sampler = setInterval(() => (peak = Math.max(peak, child.memory("VmHWM"))), 5);
    await child.succeeded().finally(() => clearInterval(sampler));
    return { bytes, peak, ms: performance.now() - started };
  };
  return { summaryPeak: (await run("summary")).peak, ...(await run("explain")) };
}

/**
 * Memory at every tenth refresh. Each renames every agent, so a cache that never forgets will show.
 * @param {Setting} setting
 */
export const soak = (setting) =>
  withServer(setting, { change: "hostnames", interval: "100ms" }, (server) =>
    withTab(server.url, async (tab) => {
      await tab.open("/agents", [AGENT_ROW]);
      const samples = [];
      for (let refreshes = 1; refreshes <= REFRESHES; refreshes++) {
        await refresh(tab);
        if (refreshes % 10) continue;
        const { heap, wasm } = await tab.memory();
        samples.push({ refreshes, server: server.memory("VmRSS"), browser: heap + wasm });
      }
      return samples;
    }),
  );
