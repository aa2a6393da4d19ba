// What wasm-bindgen's scripts define for public/boot.js.
declare const wasm_bindgen: {
  (options: { module_or_path: WebAssembly.Module | Uint8Array }): Promise<{ memory: WebAssembly.Memory }>;
  /** Only in the decoder's worker. */
  Files: new () => {
    wants(name: string, size: number): boolean;
    add(name: string, bytes: Uint8Array): void;
    decode(): unknown[];
  };
};
