/** @import { Step, Tensor } from "../../build-wasm/package/index.js" */
/** @import { Block, Dense, Start, Trainer, Values, Workload } from "./workloads.js" */
import { init } from "../../build-wasm/package/index.js";
import { learningRate } from "./workloads.js";

const gc = await init();
const { nn } = gc;

/** @type {(layer: Dense | Block, previous?: Dense | Block) => Step[]} */
function modulesOf(layer, previous) {
  const { from, to } = layer;
  if (layer.kind === "block") {
    return [nn.conv2d(from, to, 3, { padding: 1 }), nn.batchNorm2d(to), nn.relu(), nn.maxPool2d(2)];
  }
  return [
    ...(previous?.kind === "block" ? [nn.flatten()] : []),
    nn.linear(from, to),
    ...(layer.activation ? [nn[layer.activation]()] : []),
  ];
}

/** The same weights and eight batches at every call. @param {Workload} workload */
function create({ layers, input, loss }) {
  gc.manualSeed(0);
  const modules = layers.map((layer, index) => modulesOf(layer, layers[index - 1]));
  const [rows] = input;
  const columns = layers[layers.length - 1].to;
  const target = () => (loss === "mse" ? gc.randn([rows, columns]) : gc.randint(0, columns, [rows]));
  return { modules, batches: Array.from({ length: 8 }, () => [gc.randn(input), target()]) };
}

/** @type {(tensor: Tensor) => Values} */
const valuesOf = (tensor) => ({ values: Float32Array.from([...tensor.data()].map(Number)), shape: tensor.shape });

/** @type {(workload: Workload) => Start} */
export function startOf(workload) {
  const { modules, batches } = create(workload);
  return {
    weights: modules.map((layer) => layer.flatMap((module) => module.parameters()).map(valuesOf)),
    batches: batches.map((batch) => batch.map(valuesOf)),
  };
}

/** @type {(workload: Workload, compiled: boolean) => Trainer & { profile(): string }} */
export function gradcastTrainer(workload, compiled) {
  const { modules, batches } = create(workload);
  const net = nn.sequential(...modules.flat());
  const adam = gc.optim.adam(net.parameters(), { lr: learningRate });
  /** @type {(...batch: Tensor[]) => Tensor} */
  const eager = (x, y) => {
    adam.zeroGrad();
    const output = net.forward(x);
    const loss = workload.loss === "mse" ? gc.mseLoss(output, y) : gc.crossEntropy(output, y);
    loss.backward();
    adam.step();
    return loss;
  };
  const plan = gc.compile(eager);
  /** @param {number} index */
  const train = (index) => (compiled ? plan : eager)(...batches[index % batches.length]);
  return {
    step: (index) => gc.tidy(() => void train(index)),
    stepWithLoss: (index) => gc.tidy(() => train(index).item()),
    profile: () => plan.profile(...batches[0]),
  };
}
