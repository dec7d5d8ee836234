import { Resource, runtime, tidy } from "./resource.js";
import { type DType, Tensor } from "./tensor.js";
import { describe, isPlainObject } from "./values.js";

/** @internal While a module is exported, calls of `forward` are noted, so that nodes are named after their modules. */
export const exporting = { depth: 0 };

type Forward = (...args: unknown[]) => unknown;

/**
 * The base of every layer and of your own modules. Its members are the modules, parameters and buffers in its
 * properties, and in arrays, maps, sets and plain objects there. Private fields (`#name`) cannot be seen.
 */
export class Module extends Resource {
  constructor() {
    super();
  }

  /** Disposes the members too. */
  override dispose(): void {
    if (this.disposed) return;
    super.dispose();
    for (const [, member] of membersOf(this)) member.dispose();
  }

  /** @internal */
  protected override create(): number {
    if (!runtime.internal) throw new Error("a module cannot be made before init() has finished");
    const { forward } = this as { forward?: Forward };
    const noted: Forward = (...args) => {
      const call = () => forward?.apply(this, args);
      return exporting.depth > 0 ? runtime.internal.runAsPartOf(this, call) : call();
    };
    if (forward) Object.defineProperty(this, "forward", { value: noted, writable: true, configurable: true });
    return runtime.internal.newModule(this);
  }
}

function entriesOf(holder: object): Iterable<[unknown, unknown]> {
  return holder instanceof Map ? holder : Object.entries(holder instanceof Set ? [...holder] : holder);
}

function isContainer(value: unknown): value is object {
  return Array.isArray(value) || value instanceof Map || value instanceof Set || isPlainObject(value);
}

/** @internal */
export function membersOf(module: Module): [string, Resource][] {
  const members: [string, Resource][] = [];
  const path = new Set<object>();
  const visit = (holder: object, prefix: string): void => {
    path.add(holder);
    for (const [key, value] of entriesOf(holder)) {
      // An object is no name, so what is kept under one, as in a cache, is no member.
      if (typeof key !== "string" && typeof key !== "number") continue;
      if (value instanceof Module || value instanceof Tensor) members.push([prefix + key, value]);
      else if (isContainer(value) && !path.has(value)) visit(value, `${prefix}${key}.`);
    }
    path.delete(holder);
  };
  visit(module, "");
  return members;
}

/** A module from one tensor to one tensor. */
export type Step = Module & { forward(x: Tensor): Tensor };

class Lambda extends Module {
  readonly #fn: (x: Tensor) => Tensor;

  constructor(fn: (x: Tensor) => Tensor) {
    super();
    this.#fn = fn;
  }

  forward(x: Tensor): Tensor {
    return this.#fn(x);
  }
}

/** Layers that run one after another. Their names are their positions. */
export class Sequential extends Module {
  [position: number]: Step;

  constructor(...layers: (Step | ((x: Tensor) => Tensor))[]) {
    const wrong = layers.findIndex(
      (layer) => typeof layer !== "function" && !(layer instanceof Module && "forward" in layer),
    );
    if (wrong >= 0)
      throw new TypeError(`sequential: layer ${wrong} is ${describe(layers[wrong])}, expected a module or a function`);
    super();
    for (const [i, layer] of layers.entries()) this[i] = typeof layer === "function" ? new Lambda(layer) : layer;
  }

  get length(): number {
    let count = 0;
    while (count in this) count++;
    return count;
  }

  /** Frees the values between the layers itself. */
  forward(x: Tensor): Tensor {
    if (this.disposed) throw new TypeError("forward: this is a disposed Sequential, expected a live Module");
    if (arguments.length > 1) throw new TypeError(`forward: found ${arguments.length} arguments, expected one tensor`);
    return tidy(() => Array.from(this).reduce((value, layer) => layer.forward(value), x));
  }
}

export interface ValueSpec {
  name: string;
  dtype: DType;
  /** A fixed size or a name for each axis. Null if even their number is open. */
  shape: (number | string)[] | null;
  /** Whether it is an input that has a default. */
  optional: boolean;
}

/** An ONNX model as a module. */
export class Model extends Module {
  /** For a model with one output; `run` takes and gives tensors by name. */
  forward(...inputs: Tensor[]): Tensor {
    const names = this.outputs.map((output) => output.name);
    if (names.length !== 1)
      throw new Error(`forward: the model has the outputs ${names.join(", ")}; use run() to get them`);
    return runtime.internal.forward(this, inputs)[0] as Tensor;
  }
}

/** A layer of the library's. Its parameters change through `assign`; they cannot be replaced. */
export class Layer extends Module {
  get weight(): Tensor | undefined {
    return tidy(() => this.namedParameters().weight);
  }

  get bias(): Tensor | undefined {
    return tidy(() => this.namedParameters().bias);
  }
}

export class RNN extends Module {}
export class GRU extends Module {}
export class LSTM extends Module {}
export class RNNCell extends Module {}
export class GRUCell extends Module {}
export class LSTMCell extends Module {}
export class MultiheadAttention extends Module {}
export class TransformerEncoderLayer extends Module {}
