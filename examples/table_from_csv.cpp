// Learns to predict one column of a CSV file from the others, and exports the net. Without a file it makes one up.
// Usage: table_from_csv OUTPUT_FOLDER [CSV_FILE [TARGET_COLUMN]]
#include <gradcast/gradcast.h>

#include <cmath>
#include <cstdio>
#include <fstream>

namespace gc = gradcast;
namespace nn = gradcast::nn;

/// Standardises its input itself, so the exported file takes the numbers just as the table has them.
struct TableNet : nn::Module<TableNet> {
  TableNet(const gc::Tensor& rows, int64_t classes)
      : mean(rows.mean(0)),
        scale(deviation(rows - mean)),
        layers(nn::Linear(rows.size(1).value(), 32), nn::ReLU(), nn::Linear(32, classes)) {}

  gc::Tensor forward(const gc::Tensor& x) const { return layers((x - mean) / scale); }

  static gc::Tensor deviation(const gc::Tensor& centred) {
    const gc::Tensor variance = (centred * centred).mean(0);
    return gc::where(variance > 1e-12, gc::sqrt(variance), 1);  // A column may be constant.
  }

  gc::Buffer mean, scale;
  nn::Sequential layers;
  GC_MEMBERS(mean, scale, layers);
};

/// Readings from a machine. The current has no bearing on its condition.
static std::filesystem::path write_sample(const std::filesystem::path& path) {
  std::filesystem::create_directories(path.parent_path());
  std::ofstream file(path);
  file << "temperature,speed,current,label\n";
  for (int row = 0; row < 1000; ++row) {
    const std::vector<double> draws = gc::rand({3}).to_vector<double>();
    const double temperature = 20 + 80 * draws[0], speed = 1000 + 2000 * draws[1], current = 5 * draws[2];
    const char* label = temperature > 75 ? "hot" : std::abs(speed - 2000) < 400 ? "resonant" : "normal";
    file << temperature << ',' << speed << ',' << current << ',' << label << '\n';
  }
  return path;
}

int main(int argc, char** argv) try {
  if (argc < 2 || argc > 4) throw gc::Error("usage: table_from_csv OUTPUT_FOLDER [CSV_FILE [TARGET_COLUMN]]");
  const std::filesystem::path out = argv[1];

  gc::manual_seed(1);
  const std::filesystem::path csv = argc > 2 ? argv[2] : write_sample(out / "machine.csv");
  const auto table = gc::data::read_csv(csv, {.target = argc > 3 ? argv[3] : "label", .target_dtype = gc::int64});
  const auto parts = gc::data::random_split(table.dataset(), {0.7, 0.15, 0.15});
  const gc::data::Loader training(parts[0], {.batch_size = 32, .shuffle = true});
  const gc::data::Loader validation(parts[1], {.batch_size = 256}), test(parts[2], {.batch_size = 256});

  const int64_t classes = gc::max(table.target).item<int64_t>() + 1;
  TableNet net(gc::index_select(table.input, 0, gc::tensor(parts[0].indices())), classes);
  const gc::optim::Adam adam(net.parameters(), {.lr = 1e-2});
  gc::Trainer trainer(net, adam, gc::cross_entropy,
                      {.epochs = 40,
                       .metrics = {{"accuracy", gc::accuracy}},
                       .patience = 8,
                       .restore_best = true,
                       .csv_log = out / "table_from_csv.log.csv"});
  trainer.fit(training, validation);

  const gc::Tensor test_labels = gc::index_select(table.target, 0, gc::tensor(parts[2].indices()));
  const auto guessing =
      gc::max((test_labels.unsqueeze(1) == gc::arange(classes)).to(gc::float64).mean(0)).item<double>();
  const double accuracy = trainer.evaluate(test).at("accuracy");
  std::printf("test accuracy %.4f, against %.4f for always naming the commonest class\n", accuracy, guessing);
  for (size_t i = 0; i < table.classes.size(); ++i) std::printf("class %zu is %s\n", i, table.classes[i].c_str());
  std::printf("wrote %s\n", gc::export_to_onnx(net, {table.input}, out / "table_from_csv.onnx").c_str());
  return accuracy > guessing ? 0 : 1;
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
