/** @import { Layer, Tensor } from "./tfjs.js" */
/** @import { Layers } from "./tfjs_layers.js" */
/** @import { Start, Trainer, Values, Workload } from "./workloads.js" */
import { tf } from "./tfjs.js";
import { learningRate } from "./workloads.js";

/** @type {(array: Values) => Tensor} */
const tensorOf = ({ values, shape }) => tf.tensor(values, shape);

/** @type {(x: Tensor) => Tensor} */
const channelsLast = (x) => (x.rank === 4 ? tf.transpose(x, [0, 2, 3, 1]) : x);

/** In TensorFlow's layout. `channels` are those of the images that a dense layer takes flattened, or else 1. */
function parameterOf(/** @type {Values} */ array, /** @type {number} */ channels) {
  const x = tensorOf(array);
  if (x.rank !== 2) return x.rank === 4 ? tf.transpose(x, [2, 3, 1, 0]) : x;
  const [outputs] = x.shape;
  return tf.reshape(tf.transpose(tf.reshape(x, [outputs, channels, -1])), [-1, outputs]);
}

/** Keeps a batch norm's running statistics. @type {(channels: number) => (...statistics: Tensor[]) => void} */
function tracker(channels) {
  const running = [tf.zeros([channels]), tf.ones([channels])].map((x) => tf.variable(x, false));
  return (...statistics) => running.forEach((x, i) => x.assign(tf.movingAverage(x, statistics[i], 0.9, 0, false)));
}

/** @type {(workload: Workload, start: Start, kinds: Layers) => Trainer} */
export function tfjsTrainer({ layers, loss }, start, kinds) {
  const parameters = start.weights.map((arrays, i) => {
    const channels = layers[i - 1]?.kind === "block" ? layers[i - 1].to : 1;
    return arrays.map((array) => tf.tidy(() => tf.variable(parameterOf(array, channels))));
  });
  /** @type {Layer[]} */
  const steps = layers.map((layer, i) => {
    if (layer.kind === "block") return kinds.block(tracker(layer.to), i === 0);
    const dense = kinds.dense(layer.activation, i === 0);
    return (x, ...rest) => dense(x.rank === 2 ? x : tf.reshape(x, [-1, layer.from]), ...rest);
  });
  /** @type {(y: Tensor) => Tensor} */
  const targetOf = (y) =>
    loss === "mse" ? y : tf.cast(tf.oneHot(tf.cast(y, "int32"), layers[layers.length - 1].to), "float32");
  const batches = start.batches.map(([x, y]) => tf.tidy(() => [channelsLast(tensorOf(x)), targetOf(tensorOf(y))]));
  const lossOf = loss === "mse" ? tf.losses.meanSquaredError : tf.losses.softmaxCrossEntropy;
  const adam = tf.train.adam(learningRate, 0.9, 0.999, 1e-8);
  const variables = parameters.flat();

  /** @type {(index: number, returnLoss: boolean) => Tensor} */
  const train = (index, returnLoss) => {
    const [input, target] = batches[index % batches.length];
    const forward = () => steps.reduce((x, step, i) => step(x, ...parameters[i]), input);
    return adam.minimize(() => lossOf(target, forward()), returnLoss, variables);
  };
  return {
    step: (index) => tf.tidy(() => void train(index, false)),
    stepWithLoss: (index) => tf.tidy(() => train(index, true).dataSync()[0]),
  };
}
