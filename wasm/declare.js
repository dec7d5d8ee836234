// Prints the TypeScript declarations of the functions in src/, which the built module lists itself.
// Usage: node wasm/declare.js FOLDER_WITH_CORE
import { readFileSync } from "node:fs";
import { resolve } from "node:path";
import { pathToFileURL } from "node:url";

/** @typedef {{ owner: string, name: string, parameters: string[], required: number, types: string[] }} Entry */

/** @type {Record<string, string[]>} */
const classesByFile = {
  tensor: ["Tensor", "DynamicSize", "Generator"],
  module: [
    "Module",
    "Layer",
    "Model",
    "RNN",
    "GRU",
    "LSTM",
    "RNNCell",
    "GRUCell",
    "LSTMCell",
    "MultiheadAttention",
    "TransformerEncoderLayer",
  ],
  optim: ["Optimizer", "Schedule"],
  compile: ["Plans"],
};
const namespaces = { gc: "Functions", nn: "Layers", init: "Initializers", optim: "Optimizers", internal: "Internal" };

/** @param {string} folder @returns {Promise<Entry[]>} */
async function entriesOf(folder) {
  const { default: createCore } = await import(pathToFileURL(resolve(folder, "core.js")).href);
  const compiled = new WebAssembly.Module(readFileSync(resolve(folder, "core.wasm")));
  const core = await createCore({
    /** @param {WebAssembly.Imports} imports @param {(instance: WebAssembly.Instance) => void} done */
    instantiateWasm: (imports, done) => done(new WebAssembly.Instance(compiled, imports)),
  });
  return core.entries(true);
}

/** @param {Entry} entry @param {number} skipped How many of the first parameters to leave out. */
function declaration({ name, parameters, required, types: [result, ...types] }, skipped) {
  const list = parameters.map(
    (parameter, i) => `${parameter === "this" ? "self" : parameter}${i < required ? "" : "?"}: ${types[i]}`,
  );
  return `${name}(${list.slice(skipped).join(", ")})${name.startsWith("set ") ? "" : `: ${result}`};`;
}

const entries = await entriesOf(process.argv[2] ?? ".");
/** @param {string} owner @param {number} skipped */
const declarationsOf = (owner, skipped) =>
  entries.filter((entry) => entry.owner === owner).map((entry) => declaration(entry, skipped));
const opsAsMethods = entries
  .filter((entry) => entry.owner === "gc" && ["x", "a", "input"].includes(entry.parameters[0] ?? ""))
  .map((entry) => declaration(entry, 1));

const lines = ['import type { DType, Operand } from "./tensor.js";', 'import type { ValueSpec } from "./module.js";'];
for (const [file, classes] of Object.entries(classesByFile))
  lines.push(`import type { ${classes.join(", ")} } from "./${file}.js";`);
for (const [owner, name] of Object.entries(namespaces))
  lines.push(`export interface ${name} {`, ...declarationsOf(owner, 0).map((line) => `  ${line}`), "}");
for (const [file, classes] of Object.entries(classesByFile)) {
  lines.push(`declare module "./${file}.js" {`);
  for (const name of classes) {
    const methods = [...declarationsOf(name, 1), ...(name === "Tensor" ? opsAsMethods : [])];
    lines.push(`  interface ${name} {`, ...methods.map((line) => `    ${line}`), "  }");
  }
  lines.push("}");
}
console.log(lines.join("\n"));
