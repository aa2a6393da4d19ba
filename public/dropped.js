// The files that someone chooses or drops.
import { assets } from "./assets.js";
import { decode } from "./workers.js";

/**
 * Stops once past the decoder's limit of files, which then refuses them.
 * @param {FileSystemEntry} entry
 * @param {Chosen[]} files
 */
async function gather(entry, files) {
  if (entry.isFile) {
    const opening = new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle));
    // A link that leads nowhere has no file.
    await opening.then((file) => files.push({ path: entry.fullPath.slice(1), file }), Boolean);
    return;
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  while (files.length <= 500_000) {
    /** @type {FileSystemEntry[]} */
    const batch = await new Promise((...settle) => reader.readEntries(...settle));
    if (!batch.length) return;
    for (const inner of batch) await gather(inner, files);
  }
}

/** @param {FileList} list */
export const decodeChosen = (list) => decode([...list].map((file) => ({ path: file.name, file })));

/** @param {DataTransfer} transfer */
export async function decodeDropped(transfer) {
  // The browser empties the transfer as soon as the event returns.
  const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
  /** @type {Chosen[]} */
  const files = [];
  const refuse = () =>
    Promise.reject(
      assets
        ? "the browser could not list the folder. Drop the files in it, or a zip of it"
        : "a browser lets no saved page read a folder. Drop the files in it, or a zip of it",
    );
  for (const { entry, file } of items) {
    if (entry?.isDirectory) await gather(entry, files).catch(refuse);
    else if (file) files.push({ path: file.name, file });
  }
  return decode(files);
}
