// Starts the WebAssembly app, and does for it what only plain JavaScript can: run before it, and outlive it.
(() => {
  const root = document.documentElement;
  const { assets } = root.dataset;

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

  /**
   * A file of the front end: from the server, or from inside an exported page.
   * @param {string} name
   */
  async function asset(name) {
    if (assets) {
      const response = await fetch(`${assets}/${name}`);
      if (!response.ok) throw new Error(`${name} answers ${response.status}`);
      return response;
    }
    const part = document.getElementById(name);
    if (!part) throw new Error(`this file has no ${name}`);
    const text = atob(part.textContent ?? "");
    const packed = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream, { headers: { "content-type": "application/wasm" } });
  }

  /** @param {string} name */
  const bytesOf = async (name) => new Uint8Array(await (await asset(name)).arrayBuffer());

  /** @typedef {{path: string, file: File}} Chosen */

  /**
   * Runs in the worker, after the decoder's own script. It is sent there as text.
   * @param {MessageEvent<{wasm: Uint8Array, files: Chosen[]}>} event
   */
  async function inWorker({ data: { wasm, files } }) {
    try {
      await wasm_bindgen({ module_or_path: wasm });
      const opener = new wasm_bindgen.Files();
      const reader = new FileReaderSync();
      for (const { path, file } of files) {
        opener.add(path, file.size, (from, to) => reader.readAsArrayBuffer(file.slice(from, to)));
      }
      postMessage({ parts: opener.decode() });
    } catch (error) {
      const isOurs = typeof error === "string";
      postMessage({ fault: isOurs ? error : `the browser could not read it (${error}). Try: offerscope serve FILE` });
    }
  }

  /** @param {Chosen[]} files */
  async function decode(files) {
    const [script, wasm] = await Promise.all([bytesOf("decoder.js"), bytesOf("decoder_bg.wasm")]);
    const url = URL.createObjectURL(new Blob([script, `\nonmessage = ${inWorker}`], { type: "text/javascript" }));
    const worker = new Worker(url);
    try {
      return await new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => (data.parts ? resolve(data.parts) : reject(data.fault));
        worker.onerror = (event) => reject(`the decoder stopped (${event.message})`);
        worker.postMessage({ wasm, files });
      });
    } finally {
      worker.terminate();
      URL.revokeObjectURL(url);
    }
  }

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

  const host = {
    /** @type {WebAssembly.Memory | undefined} */
    memory: undefined,
    crashed,
    embedded: bytesOf,
    /** @param {FileList} list */
    decodeChosen: (list) => decode([...list].map((file) => ({ path: file.name, file }))),
    /** @param {DataTransfer} transfer */
    async decodeDropped(transfer) {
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
    },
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
    /** @type {(name: string, content: Uint8Array<ArrayBuffer>) => void} */
    download(name, content) {
      const href = URL.createObjectURL(new Blob([content]));
      Object.assign(document.createElement("a"), { href, download: name }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    },
    /** @type {(why: string, user?: string) => void} */
    leaving(why, user) {
      withStorage(() => sessionStorage.setItem("offerscope-leaving", JSON.stringify({ why, user })));
    },
    toggleTheme() {
      const now = root.dataset.theme ?? (matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
      root.dataset.theme = now === "dark" ? "light" : "dark";
      withStorage((storage) => storage.setItem("offerscope-theme", root.dataset.theme ?? ""));
    },
  };

  /** @param {(storage: Storage) => void} use */
  function withStorage(use) {
    try {
      use(localStorage);
    } catch {
      // Where storage is forbidden, the theme lasts as long as the tab.
    }
  }

  async function start() {
    document.getElementById("cut-off")?.remove();
    const parsed = new Promise((resolve) => addEventListener("DOMContentLoaded", resolve));
    if (typeof WebAssembly !== "object") {
      await parsed;
      return lastResort("offerscope needs WebAssembly, which this browser lacks or has turned off. Use another.");
    }
    try {
      const [module] = await Promise.all([WebAssembly.compileStreaming(asset("app_bg.wasm")), parsed]);
      host.memory = (await wasm_bindgen({ module_or_path: module })).memory;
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
  void start();
})();
