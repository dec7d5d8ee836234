import { Plans } from "./compile.js";
import type { Core, Entry } from "./core.js";
import * as modules from "./module.js";
import { Optimizer, Schedule } from "./optim.js";
import { openScope, Resource } from "./resource.js";
import { DynamicSize, Generator, Tensor } from "./tensor.js";
import { bytesOf, describe, isPlainObject } from "./values.js";

type Callable = (...args: unknown[]) => unknown;
type Namespaces = Record<"gc" | "nn" | "init" | "optim" | "internal", Record<string, Callable>>;

const classes = { ...modules, Tensor, DynamicSize, Generator, Optimizer, Schedule, Plans } as unknown as Record<
  string,
  typeof Resource | undefined
>;

class Failure {
  constructor(readonly error: unknown) {}
}

/** What ../src/bridge.h calls. None of these throws, since an exception must not pass through C++. */
const services = {
  openScope,
  closeScope: Resource.closeScope,
  pointerOf: Resource.pointerOf,
  membersOf: modules.membersOf,
  bytesOf,
  describe,
  wrapperOf: (name: string) => Resource.adopt.bind(classes[name]),
  entriesOf: (value: unknown) => (isPlainObject(value) ? Object.entries(value) : undefined),
  failure: (error: unknown) => new Failure(error),
  attempt(fn: Callable, args: unknown[]): [boolean, unknown] {
    try {
      return [true, fn(...args)];
    } catch (error) {
      return [false, error];
    }
  },
};

function defineMethod(owner: { prototype: object }, entry: Entry, call: Callable): void {
  function method(this: unknown, ...args: unknown[]): unknown {
    return call(this, ...args);
  }
  const [kind = "", property] = entry.name.split(" ");
  const descriptor = property ? { [kind]: method } : { value: method, writable: true };
  Object.defineProperty(owner.prototype, property ?? kind, { ...descriptor, configurable: true });
}

/** Gives the classes their methods, and returns the other functions of the core's table. */
export function connect(core: Core): Namespaces {
  core.connect(services);
  const namespaces: Namespaces = { gc: {}, nn: {}, init: {}, optim: {}, internal: {} };
  core.entries(false).forEach((entry, index) => {
    const call: Callable = (...args) => {
      while (args.length > 0 && args.at(-1) === undefined) args.pop();
      const result = core.call(index, args);
      if (result instanceof Failure) throw result.error;
      return result;
    };
    const owner = classes[entry.owner];
    if (owner) return defineMethod(owner, entry, call);
    namespaces[entry.owner as keyof Namespaces][entry.name] = call;
    if (entry.owner === "gc" && ["x", "a", "input"].includes(entry.parameters[0] ?? ""))
      defineMethod(Tensor, entry, call);
  });
  return namespaces;
}
