import assert from "node:assert/strict";
import { test } from "node:test";
import { assertClose, gc, problem } from "./support.js";

const { nn, optim } = gc;

test("a compiled step follows the eager one, with its schedule", () => {
  const losses = (prepare) => {
    const { optimizer, x, y, step } = problem();
    const schedule = optim.stepLR(optimizer, 5, { gamma: 0.5 });
    const run = prepare(step);
    const all = Array.from({ length: 20 }, () => [run(x, y), schedule.step()][0]);
    assert.equal(optimizer.lr, 0.01 / 16);
    return gc.stack(all);
  };
  assertClose(
    losses(gc.compile),
    losses((step) => step),
    1e-4,
  );
});

test("compile keeps the form of the results and traces once for each shape", () => {
  let traces = 0;
  const run = gc.compile((x) => (traces++, { pair: [x.add(1), x.neg()], none: null }));
  for (const values of [[1], [2], [3, 4]]) {
    const { pair, none } = run(gc.tensor(values));
    assert.deepEqual(
      [pair[0].toArray(), pair[1].toArray(), none],
      [values.map((v) => v + 1), values.map((v) => -v), null],
    );
  }
  assert.equal(traces, 2);
  assert.match(run.profile(gc.ones([1])), /neg/);
  assert.throws(() => gc.compile(() => 5)(), /compile: found 5, expected a tensor/);
  assert.throws(() => gc.compile((x) => x.add(x.item()))(gc.ones([1])), /item/);
  assert.throws(() => gc.compile((x) => gc.tensor(x.data()))(gc.ones([1])), /trace/);
});

test("what a callback throws comes back as it is, and the model is untouched", () => {
  const { net, x, y, step } = problem();
  const before = gc.saveWeights(net);
  const mine = new RangeError("mine");
  const failing = gc.compile((...inputs) => {
    step(...inputs);
    throw mine;
  });
  assert.throws(
    () => failing(x, y),
    (error) => error === mine,
  );
  assert.deepEqual(gc.saveWeights(net), before);
  assert.equal(step(x, y).requiresGrad, true);
});

test("every optimizer lowers a loss", () => {
  for (const name of [
    "sgd",
    "adam",
    "adamW",
    "nadam",
    "radam",
    "lamb",
    "adaBound",
    "rmsprop",
    "adagrad",
    "adadelta",
    "rprop",
    "lbfgs",
  ]) {
    const w = nn.parameter(gc.ones([3]));
    const optimizer = optim[name]([w]);
    const closure = () => {
      optimizer.zeroGrad();
      const loss = w.square().sum();
      loss.backward();
      return loss;
    };
    assert.equal(optimizer.step(closure).item(), 3, name);
    assert.ok(closure().item() < 3, name);
  }
});

test("weights and an optimizer's state resume a run to the bit", () => {
  const first = problem();
  first.step(first.x, first.y);
  const weights = gc.saveWeights(first.net);
  const state = gc.toSafetensors(first.optimizer.stateDict(), { epoch: "1" });
  const second = problem();
  assert.deepEqual(gc.loadWeights(second.net, weights.buffer), { missing: [], unexpected: [] });
  const { tensors, metadata } = gc.fromSafetensors(state);
  second.optimizer.loadStateDict(tensors);
  assert.deepEqual(metadata, { epoch: "1" });
  for (const { step, x, y } of [first, second]) {
    gc.manualSeed(9);
    step(x, y);
  }
  assert.deepEqual(gc.saveWeights(second.net), gc.saveWeights(first.net));
  assert.throws(() => gc.loadWeights(nn.linear(1, 1), weights), /missing: weight/);
  assert.throws(() => gc.loadWeights(first.net, weights.subarray(0, 99)), /from_safetensors_bytes/);
});

test("a module's members are its properties", () => {
  class Net extends nn.Module {
    constructor(width) {
      super();
      this.heads = { left: nn.linear(width, 1, { bias: false }), all: [nn.gru(width, 1, { bias: false })] };
      this.gain = nn.parameter(gc.ones([1]));
      this.mean = nn.buffer(gc.zeros([1]));
      this.constant = gc.ones([1]);
      this.heads.owner = this;
    }
  }
  const net = new Net(2);
  assert.deepEqual(Object.keys(net.namedParameters()), [
    "heads.left.weight",
    "heads.all.0.weight_ih_l0",
    "heads.all.0.weight_hh_l0",
    "gain",
  ]);
  assert.deepEqual(Object.keys(net.namedBuffers()), ["mean"]);
  net.eval();
  assert.equal(net.heads.left.training, false);
  net.gain.dispose();
  assert.throws(() => net.parameters(), /member 'gain' has been disposed/);
});

test("recurrent and attention layers take their states and masks", () => {
  const x = gc.randn([4, 2, 6]);
  for (const layer of [nn.rnn(6, 3), nn.gru(6, 3), nn.lstm(6, 3)]) {
    const [head, state] = layer.forward(x.narrow(0, 0, 1));
    assertClose(gc.cat([head, layer.forward(x.narrow(0, 1, 3), state)[0]]), layer.forward(x)[0]);
  }
  for (const cell of [nn.rnnCell(6, 3), nn.gruCell(6, 3), nn.lstmCell(6, 3)]) {
    const row = x.select(0, 0);
    assert.deepEqual([cell.forward(row, cell.forward(row))].flat()[0].shape, [2, 3]);
  }
  const attention = nn.multiheadAttention(6, 2);
  assert.deepEqual(attention.forward(x, x, x, { isCausal: true })[1].toArray()[0][0], [1, 0, 0, 0]);
  assert.equal(attention.forward(x, x, x, { needWeights: false })[1], null);
});

test("Adam's moments reach zero rather than staying denormal, which is slow", () => {
  const w = nn.parameter(gc.ones([5]));
  const adam = optim.adam([w]);
  w.grad = gc.full([5], 1e-15);
  adam.step();
  w.grad = gc.zeros([5]);
  for (let i = 0; i < 1000; i++) adam.step();
  assert.deepEqual(adam.stateDict()["state.0.exp_avg"].data(), new Float32Array(5));
});

test("layers in maps and sets are members", () => {
  const net = new nn.Module();
  net.heads = new Map([["left", nn.prelu()]]);
  net.rest = new Set([nn.prelu()]);
  assert.deepEqual(Object.keys(net.namedParameters()), ["heads.left.weight", "rest.0.weight"]);
  assert.throws(() => gc.compile(net), /has no forward method/);
});

test("a layer's weight is assigned, not replaced", () => {
  const layer = nn.linear(2, 1, { bias: false });
  layer.weight.assign(gc.ones([1, 2]));
  assert.equal(layer.forward(gc.tensor([[2, 3]])).item(), 5);
  assert.equal(layer.bias, undefined);
  assert.throws(() => (layer.weight = gc.zeros([1, 2])), TypeError);
});

test("a Sequential runs a layer that is added later, and takes one argument", () => {
  const net = nn.sequential(nn.relu());
  net[net.length] = nn.linear(3, 1);
  const x = gc.ones([2, 3]);
  assert.deepEqual(net.forward(x).shape, [2, 1]);
  assert.throws(() => net.forward(x, x), /found 2 arguments/);
});
