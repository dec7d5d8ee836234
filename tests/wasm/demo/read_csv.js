import { fileURLToPath } from "node:url";
import { runnerImport } from "vite";

// Node 20 cannot import TypeScript.
const load = async (name) =>
  (await runnerImport(fileURLToPath(new URL(`../../../wasm/demo/src/data/${name}.ts`, import.meta.url)))).module;
const { readTable, seemsToHaveHeader } = await load("table");
const { numericColumns, toDataset } = await load("columns");

/** Reads a file with the choices that the demo page starts from, and gives its rows sorted. */
export function readCsv(content) {
  const table = readTable(Buffer.from(content));
  const header = seemsToHaveHeader(table);
  const last = table.rows[0].cells.length - 1;
  const inputs = numericColumns(table, header).filter((column) => column !== last);
  const { features, target, classes, train, heldOut } = toDataset(table, { header, inputs, target: last });
  const rowsOf = ({ x, y }) =>
    Array.from(y, (value, row) => [
      ...x.subarray(row * inputs.length, (row + 1) * inputs.length),
      classes?.[value] ?? value,
    ]);
  return { names: [...features, target], rows: [...rowsOf(train), ...rowsOf(heldOut)].sort((a, b) => a[0] - b[0]) };
}
