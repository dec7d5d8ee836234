// Trains a small CNN on Fashion-MNIST and exports it. Usage: fashion_mnist DATA_FOLDER OUTPUT_FOLDER
#include <gradcast/gradcast.h>

#include <cstdio>

namespace gc = gradcast;
namespace nn = gradcast::nn;

static gc::data::Batch read(const std::filesystem::path& folder, const std::string& part) {
  return {gc::data::read_idx(folder / (part + "-images-idx3-ubyte.gz")).unsqueeze(1) / 255.0F,
          gc::data::read_idx(folder / (part + "-labels-idx1-ubyte.gz")).to(gc::int64)};
}

int main(int argc, char** argv) try {
  if (argc != 3) throw gc::Error("usage: fashion_mnist DATA_FOLDER OUTPUT_FOLDER");
  const std::filesystem::path data = argv[1], out = argv[2];
  const auto [images, labels] = read(data, "t10k");

  gc::manual_seed(1);
  nn::Sequential net(nn::Conv2d(1, 16, 3, {.padding = 1}), nn::BatchNorm2d(16), nn::ReLU(), nn::MaxPool2d(2),
                     nn::Conv2d(16, 32, 3, {.padding = 1}), nn::BatchNorm2d(32), nn::ReLU(), nn::MaxPool2d(2),
                     nn::Flatten(), nn::Linear(32 * 7 * 7, 128), nn::ReLU(), nn::Dropout(0.2), nn::Linear(128, 10));
  gc::optim::Adam adam(net.parameters(), {.lr = 1e-3});
  gc::data::Loader loader(read(data, "train"), {.batch_size = 64, .shuffle = true});

  auto step = gc::compile([&](const gc::Tensor& x, const gc::Tensor& y) {
    adam.zero_grad();
    gc::Tensor loss = gc::cross_entropy(net(x), y);
    loss.backward();
    adam.step();
    return loss;
  });

  for (int epoch = 1; epoch <= 6; ++epoch) {
    if (epoch == 5) adam.set_lr(2e-4);
    gc::ProgressBar bar("epoch " + std::to_string(epoch), loader.size());
    for (auto [x, y] : loader) bar.step({{"loss", step(x, y).item<double>()}});
  }

  const gc::NoGrad no_grad;
  net.eval();
  std::printf("test accuracy %.4f\n", (net(images).argmax(1) == labels).to(gc::float32).mean().item<double>());
  for (const char* name : {"fashion.onnx", "fashion.json"}) {
    std::printf("wrote %s\n", gc::export_to_onnx(net, {images}, out / name).c_str());
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
