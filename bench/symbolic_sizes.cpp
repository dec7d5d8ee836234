// Times the work on symbolic sizes for stacks of cropping layers, at depths from 25 to 400. It is linear if the times
// per layer stay level.
#include <gradcast/gradcast.h>

#include <chrono>
#include <cstdio>

namespace gc = gradcast;

namespace {

/// A WaveNet without padding: each layer crops its residual path to the length of its convolution.
struct CroppingNet : gc::nn::Module<CroppingNet> {
  explicit CroppingNet(int depth) {
    for (int i = 0; i < depth; ++i) layers.emplace_back(4, 4, 2, gc::nn::ConvOptions{.dilation = dilation_of(i)});
  }

  static int64_t dilation_of(size_t layer) { return int64_t{1} << layer % 5; }

  gc::Tensor forward(gc::Tensor x) const {
    for (size_t i = 0; i < layers.size(); ++i) {
      const gc::Tensor cropped = gc::slice(x, 2, dilation_of(i));
      x = cropped + gc::tanh(layers[i](x));
    }
    return x;
  }

  std::vector<gc::nn::Conv1d> layers;
  GC_MEMBERS(layers);
};

template <class Work>
double best_milliseconds(int rounds, const Work& work) {
  std::chrono::duration<double, std::milli> best = std::chrono::hours(1);
  for (int round = 0; round < rounds; ++round) {
    const auto start = std::chrono::steady_clock::now();
    work();
    best = std::min<decltype(best)>(best, std::chrono::steady_clock::now() - start);
  }
  return best.count();
}

}  // namespace

int main() try {
  constexpr int64_t length = 3000;
  const gc::Tensor sample = gc::zeros({1, 4, length});
  std::puts(
      "| Layers | Export, ms | Check the file, ms | Prepare a `Runner`, ms | Resize, µs | Resize, µs per layer |");
  std::puts("|---|---|---|---|---|---|");
  for (const int depth : {25, 50, 100, 200, 400}) {
    const CroppingNet net(depth);
    const auto exported = [&] { return gc::to_onnx({net, {sample}}, {.dynamic_axes = {{"input", {{2, "time"}}}}}); };
    const auto prepared = [&] { return gc::Runner(net, {{sample, {{2, "time"}}}}); };
    const gc::OnnxModel file = exported();
    gc::Runner runner = prepared();
    int64_t block = 0;
    const double resize = 1000 * best_milliseconds(200, [&] {
                            runner.resize("time", length - ++block);
                            runner.output_shape(0);
                          });
    const double check = best_milliseconds(5, [&] { return gc::Model(file).values({{"time", length}}); });
    std::printf("| %d | %.1f | %.1f | %.1f | %.1f | %.2f |\n", depth, best_milliseconds(5, exported), check,
                best_milliseconds(5, prepared), resize, resize / depth);
  }
} catch (const gc::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
