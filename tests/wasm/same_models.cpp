// Writes the models that same_models.js writes, into the folder that is its argument.
#include <gradcast/gradcast.h>

using namespace gradcast;

namespace {

struct Tagger : nn::Module<Tagger> {
  nn::Embedding words{11, 8, {.padding_idx = 0}};
  nn::LSTM lstm{8, 6, {.batch_first = true, .bidirectional = true}};
  std::vector<nn::TransformerEncoderLayer> blocks{
      nn::TransformerEncoderLayer(12, 2, {.dim_feedforward = 16, .batch_first = true})};
  Buffer scale{full({12}, 0.1)};
  GC_MEMBERS(words, lstm, blocks, scale);

  std::tuple<Tensor, Tensor> forward(const Tensor& tokens) {
    const Tensor h = blocks[0](std::get<0>(lstm(words(tokens))) * scale, {.is_causal = true});
    return {h.reshape({h.size(0), -1}), softmax(h.mean(1), -1)};
  }
};

template <class Net>
void write(const std::string& stem, const Net& net, const Tensor& sample, const ExportOptions& options = {}) {
  save_weights(net, stem + ".safetensors");
  for (const char* extension : {".onnx", ".json"}) export_to_onnx(net, {sample}, stem + extension, options);
}

}  // namespace

int main(int /*count*/, char** arguments) {
  const std::string folder = arguments[1];
  manual_seed(1);
  write(folder + "/mlp", nn::Sequential(nn::Linear(2, 16), nn::Tanh(), nn::Linear(16, 1)), zeros({4, 2}));

  const nn::Sequential cnn(nn::Sequential(nn::Conv2d(1, 4, 3, {.padding = 1}), nn::BatchNorm2d(4), nn::Conv2d(4, 4, 3)),
                           nn::GELU(), nn::MaxPool2d(2), nn::Flatten(), nn::Dropout(0.1), nn::Linear(36, 3));
  write(folder + "/cnn", cnn, zeros({2, 1, 8, 8}));
  write(folder + "/optimized", cnn, zeros({2, 1, 8, 8}),
        {.opset = 21, .optimize = true, .float16_weights = true, .metadata = {{"größe", "\"1\"\n"}}});

  const Tagger tagger;
  write(folder + "/tagger", tagger, zeros({2, 5}, int64), {.output_names = {"all", "pooled"}});
}
