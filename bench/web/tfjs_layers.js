// The layers in TensorFlow.js, channels last, in two ways.
/** @import { Layer, Tensor } from "./tfjs.js" */
/** @import { Dense } from "./workloads.js" */
import { filterGradient, tf } from "./tfjs.js";

/**
 * `isFirst` says that the input needs no gradient. `track` takes a batch's mean and variance.
 * @typedef {object} Layers
 * @property {(activation: Dense["activation"], isFirst: boolean) => Layer} dense
 * @property {(track: (mean: Tensor, variance: Tensor) => void, isFirst: boolean) => Layer} block
 */

const epsilon = 1e-5;

/** @type {(x: Tensor, weights: Tensor, bias: Tensor, activation: Dense["activation"]) => Tensor} */
function dense(x, weights, bias, activation) {
  const y = tf.fused.matMul({ a: x, b: weights, bias, activation: activation === "relu" ? "relu" : "linear" });
  return activation === "tanh" ? tf.tanh(y) : y;
}

/**
 * Its ops with their own gradients. A fused op computes its input's gradient even if nothing needs it, so the first
 * layer is not fused.
 * @type {Layers}
 */
export const stock = {
  dense: (activation, isFirst) => (x, weights, bias) =>
    isFirst && activation ? tf[activation](tf.add(tf.matMul(x, weights), bias)) : dense(x, weights, bias, activation),
  block: (track, isFirst) => (x, filter, bias, scale, offset) => {
    const z = isFirst
      ? tf.add(tf.conv2d(x, filter, 1, "same"), bias)
      : tf.fused.conv2d({ x, filter, bias, strides: 1, pad: "same" });
    const { mean, variance } = tf.moments(z, [0, 1, 2]);
    track(mean, variance);
    return tf.maxPool(tf.relu(tf.batchNorm(z, mean, variance, offset, scale, epsilon)), 2, 2, "valid");
  },
};

/**
 * `forward` gives the value, the tensors that `backward` needs, and `backward`, which gives the parameters' gradients
 * and a function for the input's.
 * @typedef {(dy: Tensor, saved: Tensor[]) => [() => Tensor, ...Tensor[]]} Backward
 * @type {(isFirst: boolean, forward: (...inputs: Tensor[]) => [Tensor, Tensor[], Backward]) => Layer}
 */
function withGradient(isFirst, forward) {
  return (x, ...parameters) =>
    tf.customGrad((/** @type {Tensor[]} */ ...inputs) => {
      const [value, needed, backward] = forward(x, ...parameters);
      const save = inputs[inputs.length - 1];
      save(needed);
      /** @type {(dy: Tensor, saved: Tensor[]) => Tensor[]} */
      const gradFunc = (dy, saved) => {
        const [ofInput, ...others] = backward(dy, saved);
        return isFirst ? others : [ofInput(), ...others];
      };
      return { value, gradFunc };
    })(...(isFirst ? parameters : [x, ...parameters]));
}

/** @type {(images: Tensor) => Tensor} */
const channelMeans = (images) => tf.mean(tf.avgPool(images, images.shape.slice(1, 3), 1, "valid"), [0, 1, 2]);

/** Through a 2x2 max pool, whose result is `pooled`. @type {(x: Tensor, pooled: Tensor, dy: Tensor) => Tensor} */
function unpool(x, pooled, dy) {
  const [, , width, channels] = pooled.shape;
  const outer = [-1, 1, width, 1, channels];
  const gap = tf.sub(tf.reshape(pooled, outer), tf.reshape(x, [-1, 2, width, 2, channels]));
  return tf.reshape(tf.mul(tf.sub(1, tf.step(gap)), tf.reshape(dy, outer)), x.shape);
}

/**
 * The backend's transposed matrix products, batch norm and gradients of convolutions and pools are slow. These
 * gradients are composed from its faster kernels instead.
 * @type {Layers}
 */
export const tuned = {
  dense: (activation, isFirst) =>
    withGradient(isFirst, (x, weights, bias) => {
      const y = dense(x, weights, bias, activation);
      /** @type {Backward} */
      const backward = (dy, [x, y]) => {
        const dz = activation ? tf.mul(dy, activation === "relu" ? tf.step(y) : tf.sub(1, tf.square(y))) : dy;
        return [() => tf.matMul(dz, tf.transpose(weights)), tf.matMul(tf.transpose(x), dz), tf.sum(dz, 0)];
      };
      return [y, [x, y], backward];
    }),

  block: (track, isFirst) =>
    withGradient(isFirst, (x, filter, bias, scale, offset) => {
      const z = tf.fused.conv2d({ x, filter, bias, strides: 1, pad: "same" });
      const mean = channelMeans(z);
      const centred = tf.sub(z, mean);
      const variance = channelMeans(tf.square(centred));
      track(mean, variance);
      const inverse = tf.rsqrt(tf.add(variance, epsilon));
      const scaled = tf.mul(centred, tf.mul(scale, inverse));
      // The offset and ReLU keep the order, so they can follow the pool, on a quarter of the elements.
      const pooled = tf.maxPool(scaled, 2, 2, "valid");
      const y = tf.relu(tf.add(pooled, offset));
      /** @type {Backward} */
      const backward = (dy, [x, centred, inverse, scaled, pooled, y]) => {
        const count = centred.size / bias.size;
        const dScaled = unpool(scaled, pooled, tf.mul(dy, tf.step(y)));
        const dOffset = channelMeans(dScaled);
        const dScale = tf.mul(channelMeans(tf.mul(dScaled, centred)), inverse);
        const rest = tf.sub(tf.sub(dScaled, dOffset), tf.mul(centred, tf.mul(dScale, inverse)));
        const dz = tf.mul(rest, tf.mul(scale, inverse));
        return [
          () => tf.conv2d(dz, tf.transpose(tf.reverse(filter, [0, 1]), [0, 1, 3, 2]), 1, "same"),
          filterGradient(x, dz),
          ...[channelMeans(dz), dScale, dOffset].map((gradient) => tf.mul(gradient, count)),
        ];
      };
      return [y, [x, centred, inverse, scaled, pooled, y], backward];
    }),
};
