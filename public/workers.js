// The page's side of its workers. One answers queries for as long as there are any, and each file is decoded by its own.
import { asset } from "./assets.js";

/** A worker holds its own copy of the snapshot, so one that has no more to do is ended. */
const IDLE_MS = 60_000;

/** @type {Promise<[string, Blob]> | undefined} */
let code;

async function newWorker() {
  const blob = async (/** @type {string} */ name) => (await asset(name)).blob();
  code ??= Promise.all([blob("worker.js"), blob("worker_bg.wasm")]).then(([script, wasm]) => [
    URL.createObjectURL(new Blob([script], { type: "text/javascript" })),
    wasm,
  ]);
  const [script, wasm] = await code.catch(() => {
    code = undefined;
    throw "the worker could not be loaded";
  });
  const worker = new Worker(script);
  // What came may have been a proxy's page, so the next worker fetches its code again.
  worker.addEventListener("error", () => (code = undefined));
  worker.addEventListener("message", ({ data }) => data.fault && (code = undefined));
  worker.postMessage({ wasm });
  return worker;
}

/** @param {Chosen[]} files */
export async function decode(files) {
  const worker = await newWorker();
  try {
    return await new Promise((resolve, reject) => {
      worker.onmessage = ({ data }) => (data.parts ? resolve(data.parts) : reject(data.fault));
      worker.onerror = (event) => reject(`the worker stopped (${event.message})`);
      worker.postMessage({ files });
    });
  } finally {
    worker.terminate();
  }
}

/** @type {Map<number, Blob>} */
const blobs = new Map();
let numbers = 0;

/** @param {BlobPart} bytes */
export function keep(bytes) {
  blobs.set(++numbers, new Blob([bytes]));
  return numbers;
}

/** @param {number} number */
export const kept = async (number) => blobs.get(number)?.arrayBuffer();

/** @param {number} number */
export function release(number) {
  blobs.delete(number);
  void answerer?.then((worker) => worker.postMessage({ release: number }), Boolean);
}

/** @type {Promise<Worker> | undefined} */
let answerer;
/** @type {Map<number, {resolve(answer: unknown): void, reject(why: string): void, progress(done: number): void}>} */
const waiting = new Map();
/** @type {ReturnType<typeof setTimeout> | undefined} */
let idle;

/** @param {string} why */
function endAnswerer(why) {
  void answerer?.then((worker) => worker.terminate(), Boolean);
  answerer = undefined;
  for (const { reject } of waiting.values()) reject(why);
  waiting.clear();
}

/** @param {number} id */
function forget(id) {
  if (waiting.delete(id) && !waiting.size) idle = setTimeout(() => endAnswerer(""), IDLE_MS);
}

async function newAnswerer() {
  const worker = await newWorker();
  worker.onerror = (event) => endAnswerer(`the worker stopped (${event.message})`);
  worker.onmessage = ({ data: { id, answer, done, fault } }) => {
    // After a trap, such as for want of memory, its state is not to be trusted.
    if (fault) return endAnswerer(fault);
    if (!answer) return waiting.get(id)?.progress(done);
    waiting.get(id)?.resolve(answer);
    forget(id);
  };
  return worker;
}

/**
 * @param {string} name
 * @param {Uint8Array} bytes A view of the page's memory.
 * @param {number} cluster
 * @param {number} earlier
 * @param {number | undefined} tasks
 * @param {(done: number) => void} progress
 * @param {AbortSignal} [abort]
 */
export function askWorker(name, bytes, cluster, earlier, tasks, progress, abort) {
  const [id, query] = [++numbers, bytes.slice()];
  const given = [cluster, earlier, tasks].map((number) => number && { number, blob: blobs.get(number) });
  const worker = (answerer ??= newAnswerer());
  clearTimeout(idle);
  abort?.addEventListener("abort", () => {
    if (waiting.has(id)) void worker.then((it) => it.postMessage({ abandon: id }), Boolean);
    forget(id);
  });
  void worker.then((it) => waiting.has(id) && it.postMessage({ id, name, query, given }), endAnswerer);
  return new Promise((resolve, reject) => waiting.set(id, { resolve, reject, progress }));
}
