// Exports a model of 2.5 GiB and prints how much the peak memory grew. It also writes an input and the model's output
// for it, as input.npy and output.npy, to compare a runtime with.
#include <gradcast/data/npy.h>
#include <gradcast/export.h>
#include <gradcast/nn.h>
#include <sys/resource.h>

#include <chrono>
#include <cstdio>

namespace gc = gradcast;

namespace {

// Many small layers, so that what initialising one needs does not raise the peak enough to hide a copy.
constexpr int width = 2048, depth = 160;

struct Tower : gc::nn::Module<Tower> {
  Tower() {
    for (int i = 0; i < depth; ++i) layers.emplace_back(width, width);
  }

  gc::Tensor forward(gc::Tensor x) const {
    for (const gc::nn::Linear& layer : layers) x = x + 0.1F * gc::tanh(layer(x));
    return x;
  }

  std::vector<gc::nn::Linear> layers;
  GC_MEMBERS(layers);
};

double peak_mebibytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss / 1024.0;
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc != 2) {
    std::fputs("usage: large_export FOLDER\n", stderr);
    return 2;
  }
  const std::filesystem::path folder = argv[1];
  gc::manual_seed(1);
  const Tower net;
  const gc::Tensor input = gc::randn({3, width});

  const double before = peak_mebibytes();
  const auto start = std::chrono::steady_clock::now();
  gc::export_to_onnx(net, {input}, folder / "large.onnx");
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  const double after = peak_mebibytes(), extra = 100 * (after / before - 1);
  std::printf("wrote %.0f MiB of weights in %.1f s\n", file_size(folder / "large.onnx.data") / 1048576.0, time.count());
  std::printf("peak memory: %.1f MiB before, %.1f MiB after, %.2f%% extra\n", before, after, extra);

  gc::data::write_npy(folder / "input.npy", input);
  gc::data::write_npy(folder / "output.npy", net(input));
  return extra < 10 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
