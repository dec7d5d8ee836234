// Three nets of bench/workloads.py, as descriptions that both sides build from.

/**
 * @typedef {{ kind: "dense", from: number, to: number, activation?: "relu" | "tanh" }} Dense
 * @typedef {{ kind: "block", from: number, to: number }} Block A padded 3x3 convolution, batch norm, ReLU and max pool.
 * @typedef {{ layers: (Dense | Block)[], input: number[], loss: "mse" | "crossEntropy" }} Workload
 *
 * @typedef {{ values: Float32Array, shape: number[] }} Values In PyTorch's layout.
 * @typedef {{ weights: Values[][], batches: Values[][] }} Start Each layer's parameters, and each input and target.
 * @typedef {{ step(index: number): void, stepWithLoss(index: number): number }} Trainer
 */

export const learningRate = 1e-3;

/** @type {(from: number, to: number, activation?: Dense["activation"]) => Dense} */
const dense = (from, to, activation) => ({ kind: "dense", from, to, activation });

/** @type {(from: number, to: number) => Block} */
const block = (from, to) => ({ kind: "block", from, to });

/** @type {Record<string, Workload>} */
export const workloads = {
  tiny: { layers: [dense(16, 64, "tanh"), dense(64, 64, "tanh"), dense(64, 4)], input: [32, 16], loss: "mse" },
  mlp: {
    layers: [dense(784, 256, "relu"), dense(256, 128, "relu"), dense(128, 10)],
    input: [128, 784],
    loss: "crossEntropy",
  },
  cnn: {
    layers: [block(1, 16), block(16, 32), dense(32 * 7 * 7, 128, "relu"), dense(128, 10)],
    input: [64, 1, 28, 28],
    loss: "crossEntropy",
  },
};
