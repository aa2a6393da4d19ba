// What wasm-bindgen writes, as far as the scripts in public/ use it.
declare module "app-bindings" {
  type Exports = WebAssembly.ModuleImports & {
    memory: WebAssembly.Memory;
    __indirect_function_table: WebAssembly.Table;
  };
  export default function init(options: { module_or_path: WebAssembly.Module }): Promise<Exports>;
  /** Once the module is running, this only gives its exports. */
  export function initSync(): Exports;
  export function start(): void;
}

declare module "worker-bindings" {
  export default function init(options: { module_or_path: ArrayBuffer }): Promise<unknown>;
  export class Files {
    add(path: string, size: number, slice: (from: number, to: number) => ArrayBuffer): void;
    decode(): unknown[];
  }
  export class DecodedCluster {
    constructor(bytes?: Uint8Array);
    free(): void;
  }
  export class DecodedTasks extends DecodedCluster {}
  export class Work {
    constructor(name: string, query: Uint8Array, cluster: DecodedCluster, earlier: DecodedCluster, tasks: DecodedTasks);
    done: number;
    go_on(milliseconds: number): Uint8Array<ArrayBuffer> | undefined;
    free(): void;
  }
}

type Chosen = { path: string; file: File };

/** Only workers have it. */
declare class FileReaderSync {
  readAsArrayBuffer(blob: Blob): ArrayBuffer;
}
