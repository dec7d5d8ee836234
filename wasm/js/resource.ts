/// <reference lib="esnext.disposable" preserve="true" />
import type { Core } from "./core.js";
import type { Internal } from "./table.js";

// Compilers that turn `using` into older JavaScript look for this symbol where the engine has none.
(Symbol as { dispose?: symbol }).dispose ??= Symbol.for("Symbol.dispose");

/** @internal Filled in by `init`. */
export const runtime = { objects: 0 } as { objects: number; core: Core; internal: Internal };

const scopes: Resource[][] = [];
/** The object that the constructor being run is to own. Subclasses choose their own arguments, so it cannot be one. */
let adopted = 0;

/** Something that lives in WebAssembly's memory, until `dispose`, `using` or a `tidy` scope frees it. */
export abstract class Resource {
  #pointer: number;
  #kept = false;

  protected constructor() {
    this.#pointer = adopted;
    adopted = 0;
    this.#pointer ||= this.create();
    runtime.objects++;
    scopes.at(-1)?.push(this);
  }

  get disposed(): boolean {
    return this.#pointer === 0;
  }

  /** Using it afterwards is an error; disposing it again is not. */
  dispose(): void {
    this.#release();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }

  #release(): void {
    if (this.#pointer === 0) return;
    runtime.core.release(this.#pointer);
    this.#pointer = 0;
    runtime.objects--;
  }

  /** @internal The object of an instance that `new` makes. */
  protected create(): number {
    throw new TypeError(
      `a ${this.constructor.name} is made by a function, such as gc.tensor or gc.nn.linear, not by new`,
    );
  }

  /** @internal */
  static adopt(this: unknown, pointer: number): Resource {
    adopted = pointer;
    return new (this as new () => Resource)();
  }

  /** @internal 0 for anything but a live resource. */
  static pointerOf(this: void, value: unknown): number {
    return typeof value === "object" && value !== null && #pointer in value ? value.#pointer : 0;
  }

  /** @internal */
  static keep(resource: Resource): void {
    resource.#kept = true;
  }

  /** @internal Frees the innermost scope's resources. Those in `result` move to the scope around it. */
  static closeScope(this: void, result?: unknown): void {
    const returned = resourcesIn(result);
    for (const resource of scopes.pop() ?? []) {
      if (returned.has(resource)) scopes.at(-1)?.push(resource);
      else if (!resource.#kept) resource.#release();
    }
  }
}

/** @internal */
export function openScope(): void {
  scopes.push([]);
}

/** Those that properties, elements and entries lead to, however deep. */
function resourcesIn(value: unknown): Set<unknown> {
  const reached = new Set([value]);
  for (const item of reached) {
    if (Object(item) !== item || ArrayBuffer.isView(item)) continue;
    const inner: Iterable<unknown> =
      item instanceof Map || item instanceof Set ? item.values() : Object.values(item as object);
    for (const part of inner) if (Object(part) === part) reached.add(part);
  }
  return new Set([...reached].filter((item) => item instanceof Resource));
}

/** @internal */
export function requireSynchronous<T>(caller: string, result: T): T {
  if (result instanceof Promise)
    throw new TypeError(`${caller}: the function returned a promise, but it must be done when it returns`);
  return result;
}

/** Runs `fn`, and frees whatever it made that it does not return. */
export function tidy<T>(fn: () => T): T {
  let result: T | undefined;
  openScope();
  try {
    return (result = requireSynchronous("tidy", fn()));
  } finally {
    Resource.closeScope(result);
  }
}

/** Exempts a resource, or all those in an array or object, from `tidy`. */
export function keep<T>(value: T): T {
  for (const resource of resourcesIn(value)) Resource.keep(resource as Resource);
  return value;
}

export interface MemoryUse {
  /** Resources that have not been disposed. */
  objects: number;
  /** With the buffers that are kept for reuse. */
  allocatedBytes: number;
  /** The size of WebAssembly's memory, which never shrinks. */
  heapBytes: number;
}

export function memory(): MemoryUse {
  return {
    objects: runtime.objects,
    allocatedBytes: runtime.core.allocatedBytes(),
    heapBytes: runtime.core.heapBytes(),
  };
}
