// The ways in which each side reads the master. offerscope runs with its default flags.
import { withTab } from "../browser.js";
import { ask } from "../http.js";
import { AGENT_ROW } from "../ours.js";
import { firstPeerRow } from "../peer.js";
import { start, startServer } from "../processes.js";

/** @typedef {{binary: string, url: string}} Reader */

/** `check` exits with 1 for a cluster with errors, which is still a whole read. */
const CHECKED = [0, 1];

/** @type {(binary: string, args: string[], codes?: number[]) => Promise<void>} */
function run(binary, args, codes) {
  const child = start(binary, args);
  child.output.resume();
  return child.succeeded(codes);
}

/** @param {Reader} reader */
export const check = ({ binary, url }) => run(binary, ["check", url, "--json"], CHECKED);

/** @param {Reader} reader */
export const explain = ({ binary, url }) => run(binary, ["explain", url, "--json", "--agent", "first.example.com"]);

/**
 * @template T
 * @param {Reader} reader
 * @param {(origin: string, pid: number) => Promise<T>} use Gets a server that listens and has never been asked.
 */
export async function serving({ binary, url }, use) {
  const server = await startServer(binary, (port) => ["serve", url, "--listen", `127.0.0.1:${port}`]);
  try {
    return await use(server.url, server.pid);
  } finally {
    await server.stop();
  }
}

/** @param {Reader} reader */
export const coldRow = (reader) =>
  serving(reader, (origin) => withTab(origin, (tab) => tab.open("/agents", [AGENT_ROW])));

/** @param {string} url */
export const peerRow = (url) => withTab(url, firstPeerRow);

/**
 * What a tab of Mesos's UI asks for at each refresh: both at once, with gzip.
 * @param {string} url
 */
export const peerPoll = (url) =>
  Promise.all(
    ["/master/state", "/metrics/snapshot"].map(async (address) => {
      const { status } = await ask(url + address);
      if (status !== 200) throw new Error(`${address} answers ${status}`);
    }),
  );
