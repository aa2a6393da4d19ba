// The master that both sides read: replay.py behind a relay, which adds Mesos's UI and can make the cluster change.
import { readFile } from "node:fs/promises";
import http from "node:http";
import path from "node:path";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { ask, send } from "./http.js";
import { ROOT, listen, startServer } from "./processes.js";

/** @typedef {Awaited<ReturnType<typeof startMaster>>} Master */
/**
 * What differs in each read. Both give a tab a new snapshot, but only the weights are cheap to rewrite at any size.
 * @typedef {"nothing" | "weights" | "hostnames"} Change
 */

/** @type {Record<string, string>} */
const MEDIA = { ".html": "text/html", ".css": "text/css", ".js": "text/javascript" };
const LARGE_CALLS = ["GET_STATE", "GET_AGENTS", "GET_FRAMEWORKS", "GET_TASKS"];

/**
 * @param {string} folder
 * @param {{ours: boolean, webui?: string}} readers
 */
export async function startMaster(folder, { ours, webui }) {
  const script = path.join(ROOT, "tests/lab/replay.py");
  const replay = await startServer("python3", (port) => [script, folder, "--port", String(port)]);

  // replay.py compresses each reply once, and that time is neither side's. The UI's callbacks are part of its replies.
  const forOurs = ["/allocator/offer_constraints_debug", "/metrics/snapshot", "/master/roles"];
  const forPeer = ["/master/state?jsonp=angular.callbacks._0", "/metrics/snapshot?jsonp=angular.callbacks._1"];
  await Promise.all([
    ...(ours ? LARGE_CALLS : []).map((type) =>
      ask(`${replay.url}/master/api/v1`, { method: "POST", body: JSON.stringify({ type }) }),
    ),
    ...[...(ours ? forOurs : []), ...(webui ? forPeer : [])].map((target) => ask(replay.url + target)),
  ]);

  /** @type {Change} */
  let change = "nothing";
  let edition = 0;

  /** @type {(target: string, body: Buffer) => ((text: string) => string) | undefined} */
  const editFor = (target, body) => {
    if (change === "weights" && target.endsWith("/roles")) {
      const weight = 1 + ++edition / 100;
      return (text) => text.replaceAll('"weight":1.0,', `"weight":${weight},`);
    }
    if (change === "hostnames" && LARGE_CALLS.some((type) => body.includes(type))) {
      const domain = `.e${++edition}.example.com`;
      return (text) => text.replaceAll(".example.com", domain);
    }
  };

  /** @type {(request: http.IncomingMessage, response: http.ServerResponse) => Promise<unknown>} */
  const answer = async (request, response) => {
    const { method, url: target = "/" } = request;
    const { pathname } = new URL(target, replay.url);
    if (webui && /^\/($|app\/|assets\/)/.test(pathname)) {
      const file = path.join(webui, pathname === "/" ? "index.html" : pathname);
      const body = await readFile(file).catch(() => undefined);
      const media = MEDIA[path.extname(file)] ?? "application/octet-stream";
      return response.writeHead(body ? 200 : 404, { "content-type": media }).end(body);
    }
    const body = await buffer(request);
    const edit = editFor(pathname, body);
    const headers = { "accept-encoding": (!edit && request.headers["accept-encoding"]) || "identity" };
    const reply = await send(replay.url + target, { method, headers, body });
    if (!edit) return pipeline(reply, response.writeHead(reply.statusCode ?? 502, reply.headers));
    // offerscope paces itself by the time to the first byte, which must not include the edit.
    response.writeHead(200, { "content-type": "application/json" }).flushHeaders();
    response.end(edit((await buffer(reply)).toString()));
  };

  const relay = http.createServer((request, response) => answer(request, response).catch(() => response.destroy()));
  // The default would close a connection while its reader is busy decoding.
  relay.keepAliveTimeout = 0;
  return {
    url: `http://127.0.0.1:${await listen(relay)}`,
    /** @param {Change} what */
    keepChanging(what) {
      change = what;
    },
    async stop() {
      relay.close().closeAllConnections();
      await replay.stop();
    },
  };
}
