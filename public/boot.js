// Starts the WebAssembly app, and does for it what only plain JavaScript can: run before it, and outlive it.
import init, { start } from "app-bindings";
import { asset, assets, bytesOf } from "./assets.js";
import { decodeChosen, decodeDropped } from "./dropped.js";
import { paint, widthOf } from "./pictures.js";
import { compileRest, loadRest } from "./rest.js";
import { askWorker, keep, kept, release } from "./workers.js";

const root = document.documentElement;

/** @param {string} message */
function lastResort(message) {
  const note = Object.assign(document.createElement("p"), { className: "last-resort", role: "alert" });
  note.textContent = message;
  document.body.replaceChildren(note);
}

let hasCrashed = false;
/** @param {unknown} cause */
function crashed(cause) {
  if (hasCrashed) return;
  hasCrashed = true;
  console.error(cause);
  lastResort(
    `offerscope stopped because of an internal error. The cluster is not affected. Reload the page.\n\n${cause}`,
  );
}

const host = {
  /** @type {WebAssembly.Memory | undefined} */
  memory: undefined,
  crashed,
  embedded: bytesOf,
  decodeChosen,
  decodeDropped,
  askWorker,
  keep,
  kept,
  release,
  /** @param {string} text */
  async copy(text) {
    if (navigator.clipboard) return navigator.clipboard.writeText(text);
    // Plain HTTP to another host has no clipboard API.
    /** @param {ClipboardEvent} event */
    const fill = (event) => {
      event.clipboardData?.setData("text/plain", text);
      event.preventDefault();
    };
    document.addEventListener("copy", fill, { once: true });
    if (!document.execCommand("copy")) throw new Error("the browser refused");
  },
  /** @type {(name: string, content: BlobPart) => void} */
  download(name, content) {
    const href = URL.createObjectURL(new Blob([content]));
    Object.assign(document.createElement("a"), { href, download: name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  },
  /** @type {(why: string, user?: string) => void} */
  leaving(why, user) {
    withStorage(() => sessionStorage.setItem("offerscope-leaving", JSON.stringify({ why, user })));
  },
  widthOf,
  /** @param {Element} area */
  hasSelection(area) {
    const selection = getSelection();
    return selection?.isCollapsed === false && selection.containsNode(area, true);
  },
  /** @type {(...picture: Parameters<typeof paint>) => Promise<void>} */
  async saveImage(room, title, ...words) {
    const image = await paint(room, title, ...words);
    if (image) host.download(`${title.toLowerCase().replaceAll(" ", "-")}.png`, image);
  },
  secondsAheadOfUtc: (/** @type {number} */ time) => -60 * new Date(time).getTimezoneOffset(),
  prefersUtc: () => withStorage((storage) => storage.getItem("offerscope-zone")) === "UTC",
  /** @param {boolean} isPreferred */
  preferUtc(isPreferred) {
    withStorage((storage) => storage.setItem("offerscope-zone", isPreferred ? "UTC" : "local"));
  },
  toggleTheme() {
    const now = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
    root.dataset.theme = now === "dark" ? "light" : "dark";
    withStorage((storage) => storage.setItem("offerscope-theme", root.dataset.theme ?? ""));
  },
};

/** @param {(storage: Storage) => unknown} use */
function withStorage(use) {
  try {
    return use(localStorage);
  } catch {
    // Where storage is forbidden, a choice lasts as long as the tab.
  }
}

async function boot() {
  document.getElementById("cut-off")?.remove();
  const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
  if (typeof WebAssembly !== "object") {
    await parsed;
    return lastResort("offerscope needs WebAssembly, which this browser lacks or has turned off. Use another.");
  }
  try {
    // The server preloads the rest for a page that needs it, and an exported file has it at hand.
    const needsRest = !assets || document.getElementById("rest.wasm");
    if (needsRest) compileRest().catch(Boolean);
    const [module] = await Promise.all([WebAssembly.compileStreaming(asset("app_bg.wasm")), parsed]);
    host.memory = (await init({ module_or_path: module })).memory;
    if (needsRest) await loadRest();
    start();
    // Someone who stirs will soon go to another page.
    for (const stir of ["pointermove", "pointerdown", "keydown"]) addEventListener(stir, loadRest, { once: true });
  } catch (error) {
    await parsed;
    if (!hasCrashed) lastResort(`offerscope could not start. Reload the page.\n\n${error}`);
  }
}

withStorage((storage) => {
  const theme = storage.getItem("offerscope-theme");
  if (theme) root.dataset.theme = theme;
});
// Running out of memory traps without a panic.
addEventListener("error", ({ error }) => error?.name === "RuntimeError" && crashed(error));
Object.assign(window, { offerscope: host });
void boot();
