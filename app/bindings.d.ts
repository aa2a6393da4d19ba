// What wasm-bindgen's scripts define for public/boot.js.
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module | Uint8Array }): Promise<{ memory: WebAssembly.Memory }>;
  /** Only in the decoder's worker. */
  Files: new () => {
    add(path: string, size: number, slice: (from: number, to: number) => ArrayBuffer): void;
    decode(): unknown[];
  };
};

/** Only workers have it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
