import createCore, { type Core } from "./core.js";

/** Where `core.wasm` is, its bytes, or the compiled module. */
export type WasmSource = string | URL | BufferSource | WebAssembly.Module;

interface NodeProcess {
  getBuiltinModule?(name: "node:fs"): { readFileSync(path: URL | string): Uint8Array<ArrayBuffer> };
}

async function download(place: string | URL): Promise<BufferSource> {
  // An import of node:fs would trouble bundlers.
  const files = (globalThis as { process?: NodeProcess }).process?.getBuiltinModule?.("node:fs");
  const address = String(place);
  if (files && !/^(https?|data|blob):/.test(address))
    return files.readFileSync(address.startsWith("file:") ? new URL(address) : address);
  const response = await fetch(place);
  if (!response.ok) throw new Error(`init: fetching ${address} gave the status ${response.status}`);
  return response.arrayBuffer();
}

async function compiled(source: WasmSource): Promise<WebAssembly.Module> {
  if (typeof source === "string" || source instanceof URL) return WebAssembly.compile(await download(source));
  return source instanceof ArrayBuffer || ArrayBuffer.isView(source)
    ? WebAssembly.compile(source as BufferSource)
    : source;
}

/** @internal */
export async function loadCore(source: WasmSource = new URL("./core.wasm", import.meta.url)): Promise<Core> {
  const module = await compiled(source);
  return new Promise((resolve, reject) => {
    createCore({
      instantiateWasm: (imports, done) => void WebAssembly.instantiate(module, imports).then(done).catch(reject),
    }).then(resolve, reject);
  });
}
