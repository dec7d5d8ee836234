// What Emscripten builds from ../src/bridge.cpp.

export interface Entry {
  owner: string;
  name: string;
  parameters: string[];
}

export interface Core {
  connect(services: object): void;
  entries(withTypes: boolean): Entry[];
  call(index: number, args: unknown[]): unknown;
  release(pointer: number): void;
  allocatedBytes(): number;
  heapBytes(): number;
}

export default function createCore(options: {
  instantiateWasm(imports: WebAssembly.Imports, done: (instance: WebAssembly.Instance) => void): void;
}): Promise<Core>;
