// Compiled against the installed package, and then run.
import { init, Module, type Tensor } from "gradcast";

const gc = await init();

class Policy extends Module {
  body = gc.nn.linear(2, 4);
  forward(x: Tensor): [Tensor, Tensor] {
    const h = this.body.forward(x).tanh();
    return [h.softmax(1), h.sum(1, true)];
  }
}

{
  using net = new Policy();
  using x = gc.ones([3, 2]);
  using run = gc.compile(net);
  const rows: number = gc.tidy(() => run(x)[1].size(0));
  const file: Uint8Array = gc.exportToOnnx(net, [x], { opset: 18 });
  console.log(rows, file.length > 0);
}
console.log(gc.memory().objects);

export function mistakes(x: Tensor): void {
  // @ts-expect-error The axis is needed.
  x.softmax();
  // @ts-expect-error The option is lr.
  gc.optim.adam([x], { learningRate: 1 });
  // @ts-expect-error There is no such type.
  x.to("float");
}
