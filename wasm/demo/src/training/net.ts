import type { Gradcast, Tensor } from "gradcast";
import { columnOf, type Dataset } from "../data/dataset";
import type { Settings } from "./messages";

/** Each column's mean and standard deviation, which is taken as 1 for a constant column. */
function moments(values: Float32Array, width: number) {
  const average = (column: ArrayLike<number>) => Array.from(column).reduce((a, b) => a + b) / column.length;
  const columns = Array.from({ length: width }, (_, index) => columnOf(values, index, width));
  const mean = columns.map(average);
  const std = columns.map(
    (column, index) => Math.fround(Math.sqrt(average(Array.from(column, (value) => (value - mean[index]) ** 2)))) || 1,
  );
  return { mean, std };
}

/** A perceptron that standardises its own inputs, so that the exported file takes raw columns. */
export function makeNet(gc: Gradcast, data: Dataset, { layers, width, activation }: Settings) {
  const features = data.features.length;
  const buffer = (values: number[]) => gc.nn.buffer(gc.tensor(values, [values.length]));
  const input = moments(data.train.x, features);
  const hiddenLayer = (index: number) => [gc.nn.linear(index === 0 ? features : width, width), gc.nn[activation]()];

  abstract class Perceptron extends gc.nn.Module {
    mean = buffer(input.mean);
    std = buffer(input.std);
    body = gc.nn.sequential(
      ...Array.from({ length: layers }, (_, index) => hiddenLayer(index)).flat(),
      gc.nn.linear(width, data.classes?.length ?? 1),
    );
    scores(x: Tensor): Tensor {
      return this.body.forward(x.sub(this.mean).div(this.std));
    }
  }

  class Classifier extends Perceptron {
    forward(x: Tensor): Tensor {
      return this.scores(x).softmax(1);
    }
    loss(x: Tensor, y: Tensor): Tensor {
      return gc.crossEntropy(this.scores(x), y);
    }
  }
  if (data.classes) return new Classifier();

  const target = moments(data.train.y, 1);
  class Regressor extends Perceptron {
    offset = buffer(target.mean);
    scale = buffer(target.std);
    forward(x: Tensor): Tensor {
      return this.scores(x).mul(this.scale).add(this.offset);
    }
    loss(x: Tensor, y: Tensor): Tensor {
      return gc.mseLoss(this.scores(x), y.sub(this.offset).div(this.scale));
    }
  }
  return new Regressor();
}
