// Unlike fetch, these leave a compressed body as it was sent.
import { once } from "node:events";
import http from "node:http";
import { buffer } from "node:stream/consumers";

/** @typedef {{method?: string, headers?: http.OutgoingHttpHeaders, body?: string | Buffer, agent?: http.Agent}} Request */

/** @type {(url: string, request?: Request) => Promise<http.IncomingMessage>} */
export async function send(url, { body, ...options } = {}) {
  const [reply] = await once(http.request(url, options).end(body), "response");
  return reply;
}

/**
 * @param {string} url
 * @param {Request} [request]
 */
export async function ask(url, request = {}) {
  const started = performance.now();
  const reply = await send(url, { ...request, headers: { "accept-encoding": "gzip", ...request.headers } });
  const body = await buffer(reply);
  return { status: reply.statusCode, headers: reply.headers, body, ms: performance.now() - started };
}
