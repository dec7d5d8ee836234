// Writes the models that same_models.cpp writes, into the folder that is its argument.
import { writeFileSync } from "node:fs";
import { gc } from "./support.js";

const { nn } = gc;

class Tagger extends nn.Module {
  words = nn.embedding(11, 8, { paddingIdx: 0 });
  lstm = nn.lstm(8, 6, { batchFirst: true, bidirectional: true });
  blocks = [nn.transformerEncoderLayer(12, 2, { dimFeedforward: 16, batchFirst: true })];
  scale = nn.buffer(gc.full([12], 0.1));

  forward(tokens) {
    const h = this.blocks[0].forward(this.lstm.forward(this.words.forward(tokens))[0].mul(this.scale), {
      isCausal: true,
    });
    return [h.reshape([h.dynamicSize(0), -1]), h.mean(1).softmax(-1)];
  }
}

function write(name, net, sample, options) {
  const stem = `${process.argv[2]}/${name}`;
  writeFileSync(`${stem}.safetensors`, gc.saveWeights(net));
  writeFileSync(`${stem}.onnx`, gc.exportToOnnx(net, [sample], options));
  writeFileSync(`${stem}.json`, gc.exportToJson(net, [sample], options));
}

gc.manualSeed(1);
write("mlp", nn.sequential(nn.linear(2, 16), nn.tanh(), nn.linear(16, 1)), gc.zeros([4, 2]));

const cnn = nn.sequential(
  nn.sequential(nn.conv2d(1, 4, 3, { padding: 1 }), nn.batchNorm2d(4), nn.conv2d(4, 4, 3)),
  nn.gelu(),
  nn.maxPool2d(2),
  nn.flatten(),
  nn.dropout(0.1),
  nn.linear(36, 3),
);
write("cnn", cnn, gc.zeros([2, 1, 8, 8]));
write("optimized", cnn, gc.zeros([2, 1, 8, 8]), {
  opset: 21,
  optimize: true,
  float16Weights: true,
  metadata: { größe: '"1"\n' },
});

write("tagger", new Tagger(), gc.zeros([2, 5], "int64"), { outputNames: ["all", "pooled"] });
