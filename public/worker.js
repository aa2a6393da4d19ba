// Runs in a worker. Its first message is its WebAssembly.
import init, { DecodedCluster, DecodedTasks, Files, Work } from "worker-bindings";

/** After this long it looks for a message that the work is no longer wanted. */
const SLICE_MS = 50;

/** @typedef {{number: number, blob: Blob}} Given */
/** @typedef {{id: number, name: string, query: Uint8Array, given: [Given, Given, Given?]}} Query */

const reader = new FileReaderSync();
/** @type {Promise<unknown> | undefined} */
let ready;
/** @type {Map<number, DecodedCluster | DecodedTasks>} */
const decoded = new Map();
/** @type {Set<number>} */
const wanted = new Set();

/** Unlike a timer, a message is not delayed in a hidden tab. */
function nextTask() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(null);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}

/** @type {(type: typeof DecodedCluster | typeof DecodedTasks, given?: Given) => DecodedCluster | DecodedTasks} */
function once(type, given) {
  const number = given?.number ?? 0;
  const value = decoded.get(number) ?? new type(given && new Uint8Array(reader.readAsArrayBuffer(given.blob)));
  decoded.set(number, value);
  return value;
}

/** @param {Query} message */
async function answer({ id, name, query, given: [cluster, earlier, tasks] }) {
  await nextTask();
  if (!wanted.has(id)) return;
  const clusters = [cluster, earlier].map((one) => once(DecodedCluster, one));
  const work = new Work(name, query, clusters[0], clusters[1], once(DecodedTasks, tasks));
  while (wanted.has(id)) {
    const answer = work.go_on(SLICE_MS);
    postMessage({ id, answer, done: work.done }, { transfer: answer ? [answer.buffer] : [] });
    if (answer) wanted.delete(id);
    else await nextTask();
  }
  work.free();
}

/** @param {Chosen[]} files */
function decode(files) {
  const opener = new Files();
  for (const { path, file } of files) {
    opener.add(path, file.size, (from, to) => reader.readAsArrayBuffer(file.slice(from, to)));
  }
  postMessage({ parts: opener.decode() });
}

onmessage = async ({ data }) => {
  if (data.id) wanted.add(data.id);
  wanted.delete(data.abandon);
  try {
    await (ready ??= init({ module_or_path: reader.readAsArrayBuffer(data.wasm) }));
    decoded.get(data.release)?.free();
    decoded.delete(data.release);
    if (data.files) decode(data.files);
    if (data.id) await answer(data);
  } catch (error) {
    const ofOthers = data.files ? `the browser could not read it (${error}). Try: offerscope serve FILE` : `${error}`;
    postMessage({ fault: typeof error === "string" ? error : ofOthers });
  }
};
