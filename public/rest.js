// Loads the code that is not in the first download, into the memory and the table of the first.
import { initSync } from "app-bindings";
import { asset } from "./assets.js";

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiling;
/** @type {Promise<unknown> | undefined} */
let loading;
let isLoaded = false;

export const compileRest = () => (compiling ??= WebAssembly.compileStreaming(asset("rest.wasm")));

export const loadRest = () =>
  (loading ??= compileRest()
    .then((module) => WebAssembly.instantiate(module, { __wasm_split: initSync() }))
    .then(
      () => (isLoaded = true),
      // The next call tries again.
      () => (compiling = loading = undefined),
    ));

/**
 * What the split module calls, by this name.
 * @param {number} callback
 * @param {number} data
 */
export async function __wasm_split_load_rest(callback, data) {
  if (!isLoaded) await loadRest();
  initSync().__indirect_function_table.get(callback)(data, isLoaded);
}
