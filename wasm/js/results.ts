import { requireSynchronous } from "./resource.js";
import { Tensor } from "./tensor.js";
import { describe, isPlainObject } from "./values.js";

/** What a traced function may return: nothing, a tensor, or arrays and plain objects of them. */
export type Results = void | null | Tensor | readonly Results[] | { readonly [name: string]: Results };

/** @internal The same structure with `change(tensor, path)` in place of each tensor. */
export function mapTensors(
  caller: string,
  results: unknown,
  change: (tensor: Tensor, path: string[]) => unknown,
  path: string[] = [],
): unknown {
  const inner = (item: unknown, key: string) => mapTensors(caller, item, change, [...path, key]);
  if (results instanceof Tensor) return change(results, path);
  if (results === undefined || results === null) return results;
  if (Array.isArray(results)) return results.map((item, i) => inner(item, String(i)));
  if (isPlainObject(results))
    return Object.fromEntries(Object.entries(results).map(([key, item]) => [key, inner(item, key)]));
  requireSynchronous(caller, results);
  throw new TypeError(`${caller}: found ${describe(results)}, expected a tensor, or arrays and plain objects of them`);
}

/** @internal The tensors and their names, which only the keys of an object give. */
export function listed(caller: string, results: unknown): [names: string[], tensors: Tensor[]] {
  const names: string[] = [];
  const tensors: Tensor[] = [];
  mapTensors(caller, results, (tensor, path) => {
    names.push(isPlainObject(results) ? path.join(".") : "");
    tensors.push(tensor);
  });
  return [names, tensors];
}
