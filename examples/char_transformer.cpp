// Teaches a small transformer a text, letter by letter, and exports it. Usage: char_transformer OUTPUT_FOLDER
#include <gradcast/gradcast.h>

#include <cstdio>

namespace gc = gradcast;
namespace nn = gradcast::nn;

static const std::string text =
    "the keeper climbs the stairs at dusk and lights the lamp. the lamp turns, and the ships far out count its "
    "flashes. one long and two short means rocks to the north, so they steer south and sleep well. at dawn the keeper "
    "puts out the lamp, wipes the salt from the glass, and writes down the wind. ";

constexpr int64_t ascii = 128, context = 32, width = 32;

struct CharTransformer : nn::Module<CharTransformer> {
  CharTransformer() {
    for (int i = 0; i < 2; ++i) {
      layers.push_back({width,
                        4,
                        {.dim_feedforward = 4 * width,
                         .dropout = 0,
                         .activation = nn::GELU(),
                         .batch_first = true,
                         .norm_first = true}});
    }
  }

  /// From codes of [batch, length] to the next letter's logits at each place. The length is at most `context`.
  gc::Tensor forward(const gc::Tensor& codes) const {
    gc::Tensor x = letters(codes) + places(gc::arange(codes.size(1)));
    for (const auto& layer : layers) x = layer(x, {.is_causal = true});
    return head(norm(x));
  }

  nn::Embedding letters{ascii, width}, places{context, width};
  std::vector<nn::TransformerEncoderLayer> layers;
  nn::LayerNorm norm{width};
  nn::Linear head{width, ascii};
  GC_MEMBERS(letters, places, layers, norm, head);
};

static gc::Tensor encode(const std::string& letters) {
  return gc::tensor(std::vector<int64_t>(letters.begin(), letters.end()));
}

static std::string continued(const CharTransformer& net, std::string letters, size_t length) {
  const gc::NoGrad no_grad;
  while (letters.size() < length) {
    const gc::Tensor logits = net(gc::slice(encode(letters), 0, -context).unsqueeze(0));
    letters += static_cast<char>(gc::argmax(logits[0][-1]).item<int>());
  }
  return letters;
}

int main(int argc, char** argv) try {
  if (argc != 2) throw gc::Error("usage: char_transformer OUTPUT_FOLDER");
  const std::filesystem::path out = argv[1];
  const gc::Tensor codes = encode(text), sample = codes.narrow(0, 0, context).unsqueeze(0);

  gc::manual_seed(1);
  const CharTransformer net;
  std::printf("%s\n", gc::summary(net, {sample}).c_str());
  constexpr int steps = 500;
  const gc::optim::AdamW adam(net.parameters(), {.lr = 1e-2});
  const gc::optim::CosineAnnealingLR schedule(adam, steps);
  for (int step = 1; step <= steps; ++step) {
    // Sixteen windows from random places; the text wraps round.
    const gc::Tensor places = gc::randint(0, text.size(), {16, 1}) + gc::arange(context);
    const gc::Tensor x = gc::index_select(codes, 0, places % text.size());
    const gc::Tensor y = gc::index_select(codes, 0, (places + 1) % text.size());
    adam.zero_grad();
    const gc::Tensor loss = gc::cross_entropy(net(x).flatten(0, 1), y.flatten());
    loss.backward();
    adam.step();
    schedule.step();
    if (step % 100 == 0) std::printf("step %d, loss %.3f\n", step, loss.item<double>());
  }

  net.eval();
  const std::string recited = continued(net, "the keeper climbs", 120);
  std::printf("%s\n", recited.c_str());
  if (!text.starts_with(recited)) throw gc::Error("the net has not learned the text");
  const gc::ExportOptions options{
      .input_names = {"codes"}, .output_names = {"logits"}, .dynamic_axes = {{"codes", {{1, "length"}}}}};
  std::printf("wrote %s\n", gc::export_to_onnx(net, {sample}, out / "char_transformer.onnx", options).c_str());
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
