// TensorFlow.js on its WASM backend, with SIMD and one thread.
import { createRequire } from "node:module";

/**
 * It is loaded without its types, so that these files can be checked where it is not installed.
 * @typedef {any} Tensor
 * @typedef {(x: Tensor, ...parameters: Tensor[]) => Tensor} Layer
 */
const load = createRequire(import.meta.url);
export const tf = load("@tensorflow/tfjs");
load("@tensorflow/tfjs-backend-wasm");

tf.enableProdMode();
tf.env().set("WASM_HAS_MULTITHREAD_SUPPORT", false);
if (!(await tf.setBackend("wasm")) || !tf.env().get("WASM_HAS_SIMD_SUPPORT")) {
  throw new Error("TensorFlow.js could not start its WASM backend with SIMD");
}

/**
 * Of a padded 3x3 convolution. One channel is fastest as a product with its patches, and more as a convolution in
 * which the batch and the channels change places. Both beat the backend's Conv3DBackpropFilterV2.
 * @type {(x: Tensor, dy: Tensor) => Tensor}
 */
export function filterGradient(x, dy) {
  const [batch, height, width, channels] = x.shape;
  const filters = dy.shape[3];
  const [none, one] = [
    [0, 0],
    [1, 1],
  ];
  if (channels > 1) {
    const swapped = tf.conv2d(tf.transpose(x, [3, 1, 2, 0]), tf.transpose(dy, [1, 2, 0, 3]), 1, [none, one, one, none]);
    return tf.transpose(swapped, [1, 2, 0, 3]);
  }
  const padded = tf.pad(tf.reshape(x, [batch, height, width]), [none, one, one]);
  const patches = [0, 1, 2].flatMap((i) => [0, 1, 2].map((j) => tf.slice(padded, [0, i, j], [batch, height, width])));
  const product = tf.matMul(tf.reshape(tf.concat(patches), [9, -1]), tf.reshape(dy, [-1, filters]));
  return tf.reshape(product, [3, 3, 1, filters]);
}

// The backend lacks this kernel, so it cannot train a convolution as it comes.
tf.registerKernel({
  kernelName: "Conv2DBackpropFilter",
  backendName: "wasm",
  kernelFunc: (/** @type {{ inputs: Record<string, Tensor> }} */ { inputs }) => filterGradient(inputs.x, inputs.dy),
});
