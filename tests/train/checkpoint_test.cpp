#include <gradcast/data/safetensors.h>

#include "judges.h"
#include "samples.h"

using namespace testing;

namespace {

struct Tied : nn::Module<Tied> {
  Tied() { second.weight = first.weight; }
  nn::Linear first{3, 3}, second{3, 3};
  GC_MEMBERS(first, second);
};

/// A loop without a Trainer.
struct Run {
  explicit Run(uint64_t seed) : net((manual_seed(seed), sample_net())) {}

  CheckpointParts parts() {
    return {{"model", net},     {"optimizer", adam}, {"schedule", schedule},
            {"loader", loader}, {"steps", steps},    {"noise", noise}};
  }

  void train_until(
      int64_t last_step, const std::function<void()>& after_last = [] {}) {
    while (true) {
      for (auto [x, y] : loader) {
        adam.zero_grad();
        cross_entropy(net(x + randn(x.shape(), {noise})), y).backward();
        adam.step();
        schedule.step();
        steps.assign(steps + 1);
        if (steps.item<int64_t>() == last_step) return after_last();
      }
    }
  }

  StateDict whole_state() {
    StateDict all{{"generator", default_generator().state() + 0}};
    for (const auto& [name, part] : parts()) {
      for (const auto& [key, value] : part.state_dict()) all[name + key] = value;
    }
    return all;
  }

  nn::Sequential net;
  optim::Adam adam{net.parameters(), {.lr = 0.05}};
  optim::ExponentialLR schedule{adam, 0.9};
  data::Loader loader{sample_rows(16), {.batch_size = 4, .shuffle = true}};
  Buffer steps{scalar(0)};
  Generator noise{5};
};

Tensor file_as_tensor(const std::string& path) {
  const std::string bytes = read_bytes(path);
  return from_memory(bytes.data(), uint8, {bytes.size()});
}

nn::Sequential conv_net() {
  return nn::Sequential(nn::Conv2d(2, 3, 2), nn::BatchNorm2d(3), nn::Flatten(), nn::Linear(18, 2));
}

const std::string torch_conv_net =
    "net = nn.Sequential(nn.Conv2d(2, 3, 2), nn.BatchNorm2d(3), nn.Flatten(), nn.Linear(18, 2)).eval()\n";

}  // namespace

JUDGED_CASE("PyTorch loads saved weights and computes the same") {
  const TempFolder folder;
  const nn::Sequential net = conv_net();
  const Tensor x = randn({5, 2, 3, 4});
  net(x);
  net.eval();
  save_weights(net, folder / "weights");
  claim(TorchClaim{.name = "weights from gradcast",
                   .code = "from safetensors.torch import load\n" + torch_conv_net +
                           "net.load_state_dict(load(file.numpy().tobytes()))\n"
                           "net(x), net[1].num_batches_tracked",
                   .variables = {{"file", file_as_tensor(folder / "weights")}, {"x", x}},
                   .expected = {net(x), scalar(1)}});
}

JUDGED_CASE("weights as PyTorch saves them load, in bfloat16 and with one name of a tied weight") {
  const std::string header = R"({"first.bias":{"dtype":"BF16","shape":[3],"data_offsets":[0,6]},)"
                             R"("first.weight":{"dtype":"BF16","shape":[3,3],"data_offsets":[6,24]},)"
                             R"("second.bias":{"dtype":"BF16","shape":[3],"data_offsets":[24,30]}})";
  std::string padded = header + std::string(-header.size() % 8, ' ');
  std::string bytes = static_cast<char>(padded.size()) + std::string(7, '\0') + padded;
  for (char i = 0; i < 15; ++i) bytes += {static_cast<char>(i * 8), 0x3F};
  const TempFolder folder;
  write_bytes(folder / "weights", bytes);

  const Tied net;
  load_weights(net, folder / "weights");
  const Tensor x = randn({2, 3});
  // The first result shows that the bytes above are just what PyTorch writes.
  claim(TorchClaim{
      .name = "weights from PyTorch",
      .code = "from safetensors.torch import load, save\n"
              "w = load(file.numpy().tobytes())\n"
              "weight, first, second = (w[n].float() for n in ('first.weight', 'first.bias', 'second.bias'))\n"
              "torch.tensor(list(save(w)), dtype=torch.uint8), F.linear(F.linear(x, weight, first), weight, second)",
      .variables = {{"file", file_as_tensor(folder / "weights")}, {"x", x}},
      .expected = {file_as_tensor(folder / "weights"), net.second(net.first(x))}});
}

JUDGED_CASE("PyTorch reads the model in a checkpoint") {
  const TempFolder folder;
  const nn::Sequential net = conv_net().in_eval_mode();
  save_checkpoint({{"model", net}}, folder / "run");
  const Tensor x = randn({2, 2, 3, 4});
  claim(TorchClaim{.name = "a checkpoint is a safetensors file",
                   .code = "from safetensors.torch import load\n" + torch_conv_net +
                           "tensors = load(file.numpy().tobytes())\n"
                           "net.load_state_dict({k[6:]: v for k, v in tensors.items() if k.startswith('model/')})\n"
                           "net(x)",
                   .variables = {{"file", file_as_tensor(folder / "run")}, {"x", x}},
                   .expected = {net(x)}});
}

TEST_CASE("weights come back to the bit, and a tied one needs only one name") {
  const TempFolder folder;
  const Tied saved, loaded;
  save_weights(saved, folder / "weights");
  data::TensorFile file = data::read_safetensors(folder / "weights");
  CHECK(file.tensors.erase("first.weight") == 1);
  data::write_safetensors(folder / "weights", file);
  load_weights(loaded, folder / "weights");
  check_same_state(loaded.state_dict(), saved.state_dict());
}

TEST_CASE("weights that do not fit are listed and change nothing") {
  const TempFolder folder;
  save_weights(nn::Sequential(nn::Linear(4, 8), nn::ReLU(), nn::Linear(8, 8), nn::ReLU(), nn::Linear(8, 5)),
               folder / "weights");
  const nn::Sequential net = sample_net();
  const StateDict before = net.state_dict();
  for (const char* fragment :
       {"weights'", "missing: 1.weight", "unexpected: 2.bias", "4.bias (found [5], expected [3])"})
    CHECK_ERROR(fragment, load_weights(net, folder / "weights"));
  check_same_state(net.state_dict(), before);

  const nn::Sequential first_layer(nn::Linear(4, 8));
  CHECK(load_weights(first_layer, folder / "weights", {.strict = false}).unexpected.size() == 4);
}

TEST_CASE("a loop of one's own continues from a checkpoint to the same bits") {
  const TempFolder folder;
  Run unbroken(1);
  unbroken.train_until(11);
  const StateDict expected = unbroken.whole_state();

  for (const int64_t saved_step : {4, 6}) {  // The last batch of an epoch, and one in the middle.
    Run first(1);
    first.train_until(saved_step, [&] { save_checkpoint(first.parts(), folder / "run"); });
    Run second(2);
    load_checkpoint(second.parts(), folder / "run");
    second.train_until(11);
    check_same_state(second.whole_state(), expected);
  }
}

TEST_CASE("a checkpoint that cannot be loaded says why and changes nothing") {
  const TempFolder folder;
  const std::string path = folder / "run";
  Run saved(1);
  saved.train_until(2, [&] { save_checkpoint(saved.parts(), path); });
  const data::TensorFile good = data::read_safetensors(path);
  Run run(2);
  const StateDict before = run.whole_state();

  const auto check_refused = [&](const char* fragment, const std::function<void(data::TensorFile&)>& damage) {
    data::TensorFile file = good;
    damage(file);
    data::write_safetensors(path, file);
    CHECK_ERROR(fragment, load_checkpoint(run.parts(), path));
    check_same_state(run.whole_state(), before);
  };
  using File = data::TensorFile;
  check_refused("version 2, expected at most 1", [](File& file) { file.metadata["version"] = "2"; });
  check_refused("version '1x'", [](File& file) { file.metadata["version"] = "1x"; });
  check_refused("use load_weights", [](File& file) { file.metadata.clear(); });
  check_refused("'generator'", [](File& file) { file.tensors.erase("generator"); });
  check_refused("'stray/x' belongs to none", [](File& file) { file.tensors["stray/x"] = ones({1}); });
  check_refused("unexpected parts [more]", [](File& file) { file.metadata["parts"] += "/more"; });
  check_refused("the part 'model'", [](File& file) { file.tensors.erase("model/0.bias"); });
  // The last part: all the others have been loaded by then.
  check_refused("the part 'steps'", [](File& file) { file.tensors["steps/value"] = ones({2}); });

  write_bytes(path, read_bytes(path).substr(0, 300));
  CHECK_ERROR("run'", load_checkpoint(run.parts(), path));
  CHECK_ERROR("absent'", load_checkpoint(run.parts(), folder / "absent"));
}

TEST_CASE("some parts of a checkpoint load alone on request") {
  const TempFolder folder;
  Run saved(1), run(2);
  const nn::ReLU stateless;
  save_checkpoint({{"model", saved.net}, {"optimizer", saved.adam}, {"relu", stateless}}, folder / "run");
  const CheckpointParts parts{{"model", run.net}, {"relu", stateless}, {"steps", run.steps}};
  CHECK_ERROR("lacks the parts [steps]", load_checkpoint(parts, folder / "run"));
  const LoadResult result = load_checkpoint(parts, folder / "run", {.strict = false});
  CHECK(result.missing == std::vector<std::string>{"steps"});
  CHECK(result.unexpected == std::vector<std::string>{"optimizer"});
  check_same_state(run.net.state_dict(), saved.net.state_dict());

  CHECK_ERROR("use load_checkpoint", load_weights(run.net, folder / "run"));
  CHECK_ERROR("named 'a/b'", save_checkpoint({{"a/b", run.net}}, folder / "run"));
  CHECK_ERROR("plain tensor", Stateful(ones({1})));
}
