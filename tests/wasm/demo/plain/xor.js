import { init } from "../gradcast/index.js";

const gc = await init();
gc.manualSeed(1);
const net = gc.nn.sequential(gc.nn.linear(2, 16), gc.nn.tanh(), gc.nn.linear(16, 1));
const adam = gc.optim.adam(net.parameters(), { lr: 0.05 });
const x = gc.tensor([0, 0, 0, 1, 1, 0, 1, 1], [4, 2]);
const y = gc.tensor([0, 1, 1, 0], [4, 1]);
for (let step = 0; step < 300; step++) {
  gc.tidy(() => {
    adam.zeroGrad();
    gc.mseLoss(net.forward(x), y).backward();
    adam.step();
  });
}
document.querySelector("output").textContent = JSON.stringify([...net.forward(x).data()]);
