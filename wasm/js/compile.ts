import { Module } from "./module.js";
import { Resource, runtime } from "./resource.js";
import { listed, mapTensors, type Results } from "./results.js";
import type { Tensor } from "./tensor.js";
import { describe } from "./values.js";

/** The plans of one compiled function. */
export class Plans extends Resource {}

export interface Compiled<Inputs extends Tensor[], Result> extends Disposable {
  (...inputs: Inputs): Result;
  /** Makes one more call, and returns a table of each kernel's time, GFLOP/s and bytes. */
  profile(...inputs: Inputs): string;
  dispose(): void;
}

/**
 * Traces a module, or a function such as a whole training step, on its first call, and replays it from then on.
 * Parameters, buffers and learning rates are read at each call; other captured values are fixed by the trace.
 */
export function compile<Inputs extends Tensor[], Result extends Results>(
  source: ((...inputs: Inputs) => Result) | (Module & { forward(...inputs: Inputs): Result }),
): Compiled<Inputs, Result> {
  if (source instanceof Module && typeof source.forward !== "function")
    throw new TypeError(`compile: ${describe(source)} has no forward method`);
  const fn = source instanceof Module ? source.forward.bind(source) : source;
  if (typeof fn !== "function") throw new TypeError(`compile: found ${describe(fn)}, expected a function or a module`);
  // A replay runs no JavaScript, so it gives its tensors in the form that the trace had.
  let form: { results: unknown; text: string | undefined } | undefined;
  const plans = runtime.internal.compile((inputs) => {
    const results = fn(...(inputs as Inputs));
    const text = JSON.stringify(mapTensors("compile", results, () => "tensor"));
    if (form && form.text !== text)
      throw new TypeError(`compile: the function returned ${text}, but ${form.text} before`);
    form = { results: mapTensors("compile", results, (tensor) => tensor), text };
    return listed("compile", results)[1];
  });
  const call = (...inputs: Inputs): Result => {
    const outputs = runtime.internal.replay(plans, inputs);
    let next = 0;
    return mapTensors("compile", form?.results, () => outputs[next++]) as Result;
  };
  const dispose = () => plans.dispose();
  const profile = (...inputs: Inputs) => runtime.internal.profile(plans, inputs);
  // `tidy` finds the plans through the property.
  return Object.assign(call, { plans, profile, dispose, [Symbol.dispose]: dispose });
}
