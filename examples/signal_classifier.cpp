// Tells noisy sine, square and sawtooth waves apart, and exports the net. Usage: signal_classifier OUTPUT_FOLDER
#include <gradcast/gradcast.h>

#include <cmath>
#include <cstdio>
#include <numbers>

namespace gc = gradcast;
namespace nn = gradcast::nn;

constexpr int length = 128, classes = 3;
enum Wave { Sine, Square, Sawtooth };

/// The wave's height at a phase from 0 to 1.
static double height(int wave, double phase) {
  if (wave == Sine) return std::sin(2 * std::numbers::pi * phase);
  return wave == Square ? (phase < 0.5 ? 1 : -1) : 2 * phase - 1;
}

/// Waves of 3 to 8 cycles, from any phase, with an amplitude from 0.5 to 1.5.
static gc::data::Batch make_signals(int count) {
  std::vector<float> samples;
  std::vector<int64_t> waves;
  for (int i = 0; i < count; ++i) {
    waves.push_back(i % classes);
    const double cycles = 3 + 5 * gc::rand({}).item<double>(), start = gc::rand({}).item<double>();
    for (int t = 0; t < length; ++t) samples.push_back(height(i % classes, std::fmod(start + cycles * t / length, 1)));
  }
  const gc::Tensor amplitudes = 0.5 + gc::rand({count, 1, 1}), noise = 0.1 * gc::randn({count, 1, length});
  return {amplitudes * gc::tensor(samples, {count, 1, length}) + noise, gc::tensor(waves)};
}

int main(int argc, char** argv) try {
  if (argc != 2) throw gc::Error("usage: signal_classifier OUTPUT_FOLDER");
  const std::filesystem::path out = argv[1];

  gc::manual_seed(1);
  const gc::data::Loader training(make_signals(900), {.batch_size = 30, .shuffle = true});
  const gc::data::Loader validation(make_signals(150), {.batch_size = 150});
  const gc::data::Batch test = make_signals(300);

  nn::Sequential net(
      nn::Conv1d(1, 16, 7, {.padding = 3}), nn::BatchNorm1d(16), nn::ReLU(), nn::MaxPool1d(2),
      nn::Conv1d(16, 32, 5, {.padding = 2}), nn::BatchNorm1d(32), nn::ReLU(),
      [](const gc::Tensor& x) { return x.mean(2); }, nn::Linear(32, classes));
  gc::optim::Adam adam(net.parameters(), {.lr = 1e-2});
  const int epochs = 8;
  const gc::optim::CosineAnnealingLR cosine(adam, epochs * training.size());
  gc::Trainer trainer(net, adam, gc::cross_entropy,
                      {.epochs = epochs,
                       .metrics = {{"accuracy", gc::accuracy}},
                       .schedule = &cosine,
                       .schedule_interval = gc::Interval::Step,
                       .restore_best = true,
                       .progress = stderr,
                       .svg_plot = out / "signal_classifier.svg"});
  trainer.fit(training, validation);

  const double accuracy = trainer.evaluate(gc::data::Loader(test, {.batch_size = 100})).at("accuracy");
  std::printf("test accuracy %.4f\n", accuracy);
  std::printf("wrote %s\n", gc::export_to_onnx(net, {test.input}, out / "signal_classifier.onnx").c_str());
  return accuracy >= 0.95 ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
