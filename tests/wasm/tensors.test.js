import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { assertClose, gc } from "./support.js";

test("typed arrays go in and come out with their types", () => {
  const types = {
    float32: Float32Array,
    float64: Float64Array,
    int8: Int8Array,
    int16: Int16Array,
    int32: Int32Array,
    uint8: Uint8Array,
    uint16: Uint16Array,
    uint32: Uint32Array,
  };
  for (const [dtype, Type] of Object.entries(types)) {
    const x = gc.tensor(Type.of(0, 1, 2, 3, 4, 5, 6).subarray(1), [2, -1]);
    assert.equal(x.dtype, dtype);
    assert.deepEqual(x.t().data(), Type.of(1, 4, 2, 5, 3, 6));
  }
  assert.deepEqual(gc.tensor([2n ** 63n - 1n]).data(), BigInt64Array.of(2n ** 63n - 1n));
  assert.deepEqual(gc.tensor([2n ** 64n - 1n], null, "uint64").data(), BigUint64Array.of(2n ** 64n - 1n));
  assert.deepEqual(gc.tensor([true, false]).data(), Uint8Array.of(1, 0));
  assert.deepEqual(gc.tensor([0.1], null, "float16").data(), Float32Array.of(0.0999755859375));
  assert.deepEqual(gc.tensor(Uint8ClampedArray.of(255), [], "float32").data(), Float32Array.of(255));
});

test("nested arrays give the shape", () => {
  for (const values of [
    5,
    [],
    [[], []],
    [
      [1, 2, 3],
      [4, 5, 6],
    ],
  ])
    assert.deepEqual(gc.tensor(values).toArray(), values);
  assert.match(inspect(gc.tensor([1.5])), /1\.5/);
});

test("data is a copy that outlives the growth of memory", () => {
  const data = gc.tensor([1, 2]).data();
  gc.tidy(() => void gc.zeros([gc.memory().heapBytes / 4]).contiguous());
  assert.deepEqual(data, Float32Array.of(1, 2));
});

test("values that do not fit are refused", () => {
  assert.throws(() => gc.tensor([[1], [2, 3]]), /found an array of length 2 on axis 1, expected an array of length 1/);
  assert.throws(() => gc.tensor([1, "2"]), /found "2" among the values/);
  assert.throws(() => gc.tensor([1, 2, 3], [2, 2]), /\[3\].*\[2, 2\]/);
  assert.throws(() => gc.tensor([256], null, "uint8"), /256, which uint8 cannot hold/);
  assert.throws(() => gc.tensor([0.5], null, "int64"), /0.5, which int64 cannot hold/);
  assert.throws(() => gc.tensor([1], null, "float"), /dtype is "float"/);
});

test("ops are functions and methods, with C++'s defaults", () => {
  const x = gc.tensor([
    [1, -2],
    [3, 4],
  ]);
  assert.deepEqual(gc.sub(1, x).toArray(), [
    [0, 3],
    [-2, -3],
  ]);
  assert.equal(x.sum().item(), 6);
  assert.deepEqual(x.sum(undefined, true).shape, [1, 1]);
  assert.deepEqual(x.sum([0]).toArray(), x.sum(0).toArray());
  assertClose(
    x.leakyRelu(),
    gc.tensor([
      [1, -0.02],
      [3, 4],
    ]),
  );
  assert.deepEqual(x.clamp(null, 2).toArray(), [
    [1, -2],
    [2, 2],
  ]);
  assert.deepEqual(x.max(1).indices.toArray(), [0, 1]);
  assert.deepEqual(
    x.unbind(1).map((column) => column.toArray()),
    [
      [1, 3],
      [-2, 4],
    ],
  );
  assert.deepEqual(gc.arange(3).mul(2).data(), BigInt64Array.of(0n, 2n, 4n));
  assert.equal(gc.full([1], 1).dtype, "float32");
  assert.equal(gc.tensor(1).div(-0).item(), -Infinity);
  assert.deepEqual(gc.conv1d(gc.ones([1, 1, 3]), gc.ones([1, 1, 3]), null, { padding: 1 }).toArray(), [[[2, 3, 2]]]);
});

test("each named choice means what it says", () => {
  const x = gc.tensor([[[1, 2, 3]]]);
  const padded = (mode) => x.pad([1, 0], { mode }).data()[0];
  assert.deepEqual(["constant", "reflect", "replicate", "circular"].map(padded), [0, 2, 1, 3]);
  const loss = (reduction) => [...gc.l1Loss(gc.ones([2, 3]), gc.zeros([2, 3]), { reduction }).data()];
  assert.deepEqual(["mean", "sum", "batchmean", "none"].map(loss), [[1], [6], [3], [1, 1, 1, 1, 1, 1]]);
  assert.deepEqual(
    ["nearest", "linear"].map((mode) => x.interpolate({ size: [1], mode }).item()),
    [1, 2],
  );
  assert.deepEqual(
    ["none", "tanh"].map((form) => gc.tensor(1).gelu(form).item().toFixed(4)),
    ["0.8413", "0.8412"],
  );
  assert.deepEqual(
    ["tanh", "relu", "selu"].map((name) => gc.nn.init.calculateGain(name)),
    [5 / 3, Math.SQRT2, 0.75],
  );
});

test("errors are Errors with the C++ message", () => {
  const x = gc.ones([32, 784]);
  assert.throws(() => x.matmul(gc.ones([256, 10])), {
    name: "Error",
    message: "matmul: cannot multiply [32, 784] by [256, 10]: 784 and 256 must be equal",
  });
  const refuses = (call, message) => assert.throws(call, { name: "TypeError", message });
  refuses(() => gc.relu([1]), "relu: x is an array of length 1, expected a live Tensor");
  refuses(() => x.softmax(), "softmax: axis is undefined, expected an integer");
  refuses(() => x.softmax(0.5), "softmax: axis is 0.5, expected an integer");
  refuses(() => x.softmax(2 ** 40), /expected a smaller integer/);
  refuses(() => x.relu(1), /relu: found 2 arguments/);
  refuses(() => gc.nn.conv2d(1, 1, 3, { stride: [1, "2"] }), 'conv2d: options.stride[1] is "2", expected an integer');
  refuses(() => gc.optim.sgd([], { learningRate: 1 }), /unknown key 'learningRate', expected some of \[lr, /);
  refuses(() => x.gelu("fast"), 'gelu: approximate is "fast", expected "none" | "tanh"');
  refuses(() => gc.exportToOnnx(gc.nn.relu()), /found no samples/);
  refuses(() => new x.constructor(5), /not by new/);
});

test("a tensor beyond 32-bit memory is an error, and the program goes on", () => {
  for (const count of [2 ** 29, 2 ** 30, 2 ** 30 + 4, 2 ** 32 + 4])
    assert.throws(() => gc.randn([count]), /out of memory/);
  assert.equal(gc.ones([3]).sum().item(), 3);
});

test("gradients", () => {
  const x = gc.tensor([1, 2]);
  x.requiresGrad = true;
  assert.equal(x.grad, null);
  x.square().sum().backward();
  assert.deepEqual(x.grad.toArray(), [2, 4]);
  assert.equal(gc.noGrad(() => x.mul(2)).requiresGrad, false);
  const [first] = gc.grad([x.pow(3).sum()], [x], { createGraph: true });
  assert.deepEqual(gc.grad([first.sum()], [x])[0].toArray(), [6, 12]);
  const [rounded] = gc.customGradient([x], [x.round()], (inputs, outputs, grads) => grads);
  assert.deepEqual(gc.grad([rounded.sum()], [x])[0].toArray(), [1, 1]);
});

test("a mixture of values loses none", () => {
  assert.deepEqual(gc.tensor([true, 2.5]).toArray(), [1, 2.5]);
  assert.deepEqual(gc.tensor([1, 2n ** 60n + 1n]).data(), BigInt64Array.of(1n, 2n ** 60n + 1n));
  assert.deepEqual(gc.tensor([NaN, 0, 0n], null, "bool").toArray(), [1, 0, 0]);
});

test("JavaScript's operators refuse a tensor, and JSON has its elements", () => {
  const [a, b] = [gc.tensor(10), gc.tensor([9])];
  for (const misuse of [() => a < b, () => a * 2, () => 0 + a]) assert.throws(misuse, /read it with item/);
  assert.match(`${a}`, /10/);
  assert.equal(JSON.stringify({ a, b }), '{"a":10,"b":[9]}');
});
