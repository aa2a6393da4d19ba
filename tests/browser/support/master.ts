// A master that serves a recording, and that a test can change, lock or kill while it runs.
import { once } from "node:events";
import { existsSync, readFileSync } from "node:fs";
import http from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { recorded } from "./programs";

export class Master {
  url = "";
  /** While this is set, every connection is cut. */
  isDead = false;
  /** Asks for `NAME:NAME-password`, and shows each principal its own view of the `secured` recording. */
  isSecured = false;
  /** Paths and calls that it answers with 503. */
  failing = /^$/;
  /** Answers every request in place of Mesos. */
  impostor?: http.RequestListener;

  #renamed: [string, string][] = [];
  #server = http.createServer((request, response) => void this.#answer(request, response));

  async start() {
    await once(this.#server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  async stop() {
    this.#server.close().closeAllConnections();
    await once(this.#server, "close");
  }

  /** Replaces one whole JSON string in every later reply. */
  rename(from: string, to: string) {
    this.#renamed.push([JSON.stringify(from), JSON.stringify(to)]);
  }

  async #answer(request: http.IncomingMessage, response: http.ServerResponse) {
    const call = await text(request).catch(() => undefined);
    if (this.isDead || call === undefined) return response.destroy();
    if (this.impostor) return this.impostor(request, response);

    const recording = this.isSecured ? viewOf(request) : "showcase";
    if (!recording) return response.writeHead(401, { "www-authenticate": 'Basic realm="mesos"' }).end();
    const endpoint = new URL(request.url ?? "", this.url).pathname + (call && `/${JSON.parse(call).type}`);
    if (this.failing.test(endpoint)) return response.writeHead(503).end();
    const file = recorded(`${recording}${endpoint}.json`);
    if (!existsSync(file)) return response.writeHead(this.isSecured ? 403 : 404).end();
    const body = this.#renamed.reduce(
      (body, [from, to]) => body.replaceAll(from, () => to),
      readFileSync(file, "utf8"),
    );
    response.writeHead(200, { "content-type": "application/json" }).end(body);
  }
}

function viewOf({ headers }: http.IncomingMessage) {
  const name = ["admin", "alice"].find((name) => headers.authorization === `Basic ${btoa(`${name}:${name}-password`)}`);
  return name && `secured/${name}`;
}
