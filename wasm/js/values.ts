import { Resource } from "./resource.js";

export function isPlainObject(value: unknown): value is Record<string, unknown> {
  if (typeof value !== "object" || value === null) return false;
  // Test runners and frames have an Object of their own.
  const prototype: unknown = Object.getPrototypeOf(value);
  return prototype === null || Object.getPrototypeOf(prototype) === null;
}

/** For a message about an argument. */
export function describe(value: unknown): string {
  if (value instanceof Resource) return `a ${value.disposed ? "disposed " : ""}${value.constructor.name}`;
  if (typeof value === "string") return JSON.stringify(value.slice(0, 40));
  if (typeof value === "bigint") return `${value}n`;
  if (typeof value === "function") return "a function";
  if (Array.isArray(value)) return `an array of length ${value.length}`;
  if (typeof value !== "object" || value === null) return String(value);
  return isPlainObject(value) ? "a plain object" : `an instance of ${value.constructor.name}`;
}

export function bytesOf(value: unknown): Uint8Array | undefined {
  const isView = ArrayBuffer.isView(value);
  if (!isView && !(value instanceof ArrayBuffer)) return undefined;
  const buffer = isView ? value.buffer : value;
  // A buffer that was transferred to a worker is empty, and making a view of it throws.
  if (buffer.byteLength === 0) return new Uint8Array(0);
  return new Uint8Array(buffer, isView ? value.byteOffset : 0, value.byteLength);
}
