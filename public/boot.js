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
    lastResort(`offerscope stopped on a fault of its own. The cluster is not affected. Reload the page.\n\n${cause}`);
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
    const text = atob(document.getElementById(name)?.textContent ?? "");
    const packed = new Uint8Array(text.length);
    for (let at = 0; at < text.length; at++) packed[at] = text.charCodeAt(at);
    const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
    return new Response(stream, { headers: { "content-type": "application/wasm" } });
  }

  /** @param {string} name */
  const bytesOf = async (name) => new Uint8Array(await (await asset(name)).arrayBuffer());

  /**
   * Runs in the worker, after the decoder's own script. It is sent there as text.
   * @param {MessageEvent<{wasm: Uint8Array, files: File[]}>} event
   */
  async function inWorker({ data: { wasm, files } }) {
    try {
      await wasm_bindgen({ module_or_path: wasm });
      const opener = new wasm_bindgen.Files();
      for (const file of files) {
        if (opener.wants(file.name, file.size)) opener.add(file.name, new Uint8Array(await file.arrayBuffer()));
      }
      postMessage({ parts: opener.decode() });
    } catch (error) {
      const isOurs = typeof error === "string";
      postMessage({ fault: isOurs ? error : `the browser could not read it (${error}). Try: offerscope serve FILE` });
    }
  }

  /** @param {File[]} files */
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
   * @param {File[]} files
   */
  async function gather(entry, files) {
    if (entry.isFile) {
      files.push(await new Promise((...settle) => /** @type {FileSystemFileEntry} */ (entry).file(...settle)));
      return;
    }
    const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
    while (files.length <= 10_000) {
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
    decodeChosen: (list) => decode([...list]),
    /** @param {DataTransfer} transfer */
    async decodeDropped(transfer) {
      // The browser empties the transfer as soon as the event returns.
      const items = [...transfer.items].map((item) => ({ entry: item.webkitGetAsEntry(), file: item.getAsFile() }));
      /** @type {File[]} */
      const files = [];
      for (const { entry, file } of items) {
        if (entry?.isDirectory) await gather(entry, files);
        else if (file) files.push(file);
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
