import wasmUrl from "onnxruntime-web/ort-wasm-simd-threaded.wasm?url";

export interface Comparison {
  largestDifference: number;
  agrees: boolean;
}

/** Of the largest prediction. Two float32 runtimes add in different orders. */
const tolerance = 1e-4;

/** Runs an ONNX file on `inputs` in onnxruntime-web, which is large and so is only fetched here. */
export async function compareWithOnnxRuntime(
  file: Blob,
  inputs: Float32Array,
  shape: number[],
  expected: Float32Array,
): Promise<Comparison> {
  const ort = await import("onnxruntime-web/wasm");
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmPaths = { wasm: wasmUrl };
  const session = await ort.InferenceSession.create(await file.arrayBuffer(), { executionProviders: ["wasm"] });
  try {
    const outputs = await session.run({ [session.inputNames[0]]: new ort.Tensor(inputs, shape) });
    const actual = outputs[session.outputNames[0]].data as Float32Array;
    if (actual.length !== expected.length)
      throw new Error(`it gave ${actual.length} numbers instead of ${expected.length}`);
    const largest = (values: Float32Array) => values.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    const largestDifference = largest(actual.map((value, index) => value - expected[index]));
    return { largestDifference, agrees: largestDifference <= tolerance * largest(expected) };
  } finally {
    await session.release();
  }
}
