// Runs offerscope's server for the length of one measurement.
import { setTimeout as sleep } from "node:timers/promises";
import { ask } from "./http.js";
import { startServer } from "./processes.js";

/** @typedef {{binary: string, cluster: import("./clusters.js").Cluster, master: import("./master.js").Master}} Setting */
/** @typedef {Awaited<ReturnType<typeof startServer>>} Server */
/** @typedef {{change: import("./master.js").Change, interval: string}} Pace */

/**
 * One read and no more, so that no timing depends on whether a second happens to be due.
 * @type {Pace}
 */
export const STILL = { change: "nothing", interval: "1h" };
/** @type {Pace} */
export const CHANGING = { change: "weights", interval: "1s" };

/**
 * @template T
 * @param {Setting} setting
 * @param {Pace} pace
 * @param {(server: Server) => Promise<T>} use Gets a server that listens and has never been asked.
 */
export async function withServer({ binary, master }, { change, interval }, use) {
  master.keepChanging(change);
  const args = ["serve", master.url, "--interval", interval, "--timeout", "5m"];
  const server = await startServer(binary, (port) => [...args, "--listen", `127.0.0.1:${port}`]);
  try {
    return await use(server);
  } finally {
    await server.stop();
    master.keepChanging("nothing");
  }
}

/**
 * Waits until the server holds a snapshot.
 * @param {Server} server
 */
export async function firstSnapshot(server) {
  for (;;) {
    const reply = await ask(`${server.url}/api/cluster`);
    if (reply.status === 200) return reply;
    if (reply.status !== 202) throw new Error(`/api/cluster answers ${reply.status}`);
    await sleep(50);
  }
}

/**
 * Waits until the first read has ended. The tasks come last.
 * @param {Server} server
 */
export async function wholeSnapshot(server) {
  await firstSnapshot(server);
  while (!(await (await fetch(`${server.url}/metrics`)).text()).includes("\nofferscope_tasks{")) await sleep(200);
  return firstSnapshot(server);
}
