import assert from "node:assert/strict";
import { init } from "../../build-wasm/package/index.js";

export const gc = await init();

export function assertClose(found, expected, tolerance = 1e-5) {
  assert.deepEqual(found.shape, expected.shape);
  const error = gc.tidy(() => found.sub(expected).abs().amax().item());
  assert.ok(error <= tolerance, `${found} differs from ${expected} by ${error}`);
}

/** A small net with its data, its optimizer and a training step. */
export function problem() {
  gc.manualSeed(3);
  const { nn } = gc;
  const net = nn.sequential(nn.linear(3, 8), nn.batchNorm1d(8), nn.relu(), nn.dropout(0.1), nn.linear(8, 2));
  const optimizer = gc.optim.adamW(net.parameters(), { lr: 0.01, betas: [0.8, 0.99] });
  const x = gc.randn([16, 3]);
  const y = gc.tidy(() => x.select(1, 0).gt(0).to("int64"));
  const step = (inputs, labels) => {
    optimizer.zeroGrad();
    const loss = gc.crossEntropy(net.forward(inputs), labels);
    loss.backward();
    optimizer.step();
    return loss;
  };
  return { net, optimizer, x, y, step };
}
