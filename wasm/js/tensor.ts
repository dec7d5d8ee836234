import { requireSynchronous, Resource, runtime } from "./resource.js";
import { describe } from "./values.js";

// Typed arrays have no bool or float16.
const arrayTypes = {
  float32: Float32Array,
  float64: Float64Array,
  int8: Int8Array,
  int16: Int16Array,
  int32: Int32Array,
  int64: BigInt64Array,
  uint8: Uint8Array,
  uint16: Uint16Array,
  uint32: Uint32Array,
  uint64: BigUint64Array,
  bool: Uint8Array,
  float16: Float32Array,
};

export type DType = keyof typeof arrayTypes;
export type TypedArray =
  | Float32Array
  | Float64Array
  | Int8Array
  | Int16Array
  | Int32Array
  | BigInt64Array
  | Uint8Array
  | Uint16Array
  | Uint32Array
  | BigUint64Array;
export type Operand = Tensor | number | boolean | DynamicSize;
export type Nested<T> = T | readonly Nested<T>[];
type Element = number | bigint | boolean;

/** An n-dimensional array. Its value never changes, unless it is a parameter or a buffer and is assigned. */
export class Tensor extends Resource {
  /** A copy of the elements in row-major order. bool gives a Uint8Array, and float16 a Float32Array. */
  data(): TypedArray {
    const bytes = runtime.internal.data(this);
    return new arrayTypes[this.dtype](bytes.buffer);
  }

  /** The elements as nested arrays of numbers. */
  toArray(): Nested<number> {
    const { shape } = this;
    const elements = this.data();
    let next = 0;
    const take = (axis: number): Nested<number> =>
      axis === shape.length ? Number(elements[next++]) : Array.from({ length: shape[axis] ?? 0 }, () => take(axis + 1));
    return take(0);
  }

  /** @internal `JSON.stringify` would give "{}". */
  toJSON(): Nested<number> {
    return this.toArray();
  }

  /** @internal Operators would work on its text: `a < b` would compare letters, and `a * 2` be NaN. */
  override valueOf(): never {
    throw new TypeError("found a Tensor, expected a number; read it with item(), or use methods such as add and lt");
  }

  /** @internal */
  [Symbol.for("nodejs.util.inspect.custom")](): string {
    return this.disposed ? describe(this) : this.toString();
  }
}

/** The size of an axis, which an export leaves open. It can stand wherever a size is asked for. */
export class DynamicSize extends Resource {}

/** A stream of random numbers. */
export class Generator extends Resource {}

function flattened(values: Nested<Element>): { elements: Element[]; shape: number[] } {
  const shape: number[] = [];
  for (let first: unknown = values; Array.isArray(first) && shape.length <= 8; first = first[0])
    shape.push(first.length);
  const elements: Element[] = [];
  const take = (item: unknown, axis: number): void => {
    if (axis < shape.length) {
      if (!Array.isArray(item) || item.length !== shape[axis])
        throw new TypeError(
          `tensor: found ${describe(item)} on axis ${axis}, expected an array of length ${shape[axis]}`,
        );
      for (const inner of item) take(inner, axis + 1);
    } else if (typeof item === "number" || typeof item === "bigint" || typeof item === "boolean") {
      elements.push(item);
    } else {
      throw new TypeError(`tensor: found ${describe(item)} among the values, expected a number`);
    }
  };
  take(values, 0);
  return { elements, shape };
}

/** A typed array would wrap or round what does not fit. */
function typed(elements: Element[], dtype: DType): TypedArray {
  if (dtype === "bool") return Uint8Array.from(elements, (element) => (Number(element) === 0 ? 0 : 1));
  if (dtype.startsWith("float")) return new (dtype === "float32" ? Float32Array : Float64Array)(elements.map(Number));
  const array = new arrayTypes[dtype](elements.length);
  elements.forEach((element, i) => {
    const isWhole = typeof element !== "number" || Number.isInteger(element);
    if (isWhole) array[i] = dtype.endsWith("64") ? BigInt(element) : Number(element);
    if (!isWhole || array[i] != element) throw new RangeError(`tensor: found ${element}, which ${dtype} cannot hold`);
  });
  return array;
}

/** For a mixture, one that holds all the elements or refuses some. */
function defaultType(elements: Element[]): DType {
  const has = (type: string) => elements.some((element) => typeof element === type);
  return has("bigint") ? "int64" : has("boolean") && !has("number") ? "bool" : "float32";
}

function dtypeOf(array: ArrayBufferView): DType {
  const name = (array as TypedArray)[Symbol.toStringTag].replace("Clamped", "");
  const found = Object.entries(arrayTypes).find(([, type]) => type.name === name);
  if (!found) throw new TypeError(`tensor: found ${describe(array)}, expected numbers`);
  return found[0] as DType;
}

/**
 * A copy of the values. A typed array keeps its type; numbers become float32, bigints int64 and booleans bool.
 * Without `shape`, nested arrays give it.
 */
export function tensor(
  values: Nested<Element> | TypedArray | Uint8ClampedArray,
  shape?: readonly number[] | null,
  dtype?: DType,
): Tensor {
  if (dtype !== undefined && !Object.hasOwn(arrayTypes, dtype))
    throw new TypeError(`tensor: dtype is ${describe(dtype)}, expected one of ${Object.keys(arrayTypes).join(", ")}`);
  if (ArrayBuffer.isView(values)) {
    const stored = dtypeOf(values);
    return runtime.internal.tensor(values, stored, shape ?? [values.length], dtype ?? stored);
  }
  const flat = flattened(values);
  dtype ??= defaultType(flat.elements);
  return tensor(typed(flat.elements, dtype), shape ?? flat.shape, dtype);
}

/** Runs `fn` without preparing for a backward pass. */
export function noGrad<T>(fn: () => T): T {
  return requireSynchronous("noGrad", runtime.internal.withGradMode(false, fn) as T);
}
