#include <gradcast/autograd.h>
#include <gradcast/nn/summary.h>

#include <algorithm>
#include <array>

#include "autograd/trace.h"
#include "nn/call_observer.h"

namespace gradcast::detail {
namespace {

/// The output shapes of each module. One that runs several times has each different result once.
class OutputShapes final : public CallObserver {
 public:
  void enter(const nn::ModuleBase& module) override { open_calls_.push_back(ModuleAccess::identity(module)); }

  void leave(const std::vector<Tensor>& outputs) override {
    std::string text;
    for (const Tensor& output : outputs) text += message(text.empty() ? "" : ", ", output.shape());
    std::vector<std::string>& seen = results_[open_calls_.back()];
    if (std::find(seen.begin(), seen.end(), text) == seen.end()) seen.push_back(text);
    open_calls_.pop_back();
  }

  std::string of(const nn::ModuleBase& module) {
    std::string text;
    for (const std::string& result : results_[ModuleAccess::identity(module)])
      text += (text.empty() ? "" : "; ") + result;
    return text.empty() ? "-" : text;
  }

 private:
  std::vector<const void*> open_calls_;
  std::unordered_map<const void*, std::vector<std::string>> results_;
};

std::string with_commas(int64_t count) {
  std::string digits = std::to_string(count);
  for (size_t end = digits.size(); end > 3; end -= 3) digits.insert(end - 3, 1, ',');
  return digits;
}

/// The path of the innermost module above a parameter.
std::string owner_of(std::string path, const std::map<std::string, int64_t>& modules) {
  while (!modules.contains(path)) {
    const size_t dot = path.rfind('.');
    path.resize(dot == std::string::npos ? 0 : dot);
  }
  return path;
}

using Row = std::array<std::string, 4>;

/// The first row is the heading, and the last column holds numbers.
std::string table(const std::vector<Row>& rows) {
  std::array<size_t, 4> widths{};
  for (const Row& row : rows) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], row[i].size());
  }
  const std::string rule = std::string(widths[0] + widths[1] + widths[2] + widths[3] + 6, '-') + '\n';
  std::string text;
  for (const Row& row : rows) {
    for (size_t i = 0; i < 3; ++i) text += row[i] + std::string(widths[i] + 2 - row[i].size(), ' ');
    text += std::string(widths[3] - row[3].size(), ' ') + row[3] + '\n';
    if (&row == &rows.front() || &row == &rows.back()) text += rule;
  }
  return text;
}

}  // namespace

std::string summary_of(const nn::ModuleBase& net, const TensorFunction& call, const std::vector<Tensor>& samples) {
  OutputShapes shapes;
  {
    const Trace trace;
    const GradMode gradients(true);  // The module may compute some of its outputs as gradients.
    std::vector<Tensor> inputs;
    inputs.reserve(samples.size());
    for (const Tensor& input : samples)
      inputs.push_back(placeholder("input", {input.dtype(), snapshot(input).shape()}));
    call(inputs);
  }

  const nn::NamedModules modules = net.named_modules();
  std::map<std::string, int64_t> counts;
  for (const auto& [path, module] : modules) counts[path] = 0;
  int64_t trainable = 0, frozen = 0;
  for (const auto& [path, parameter] : net.named_parameters()) {
    const int64_t count = parameter.numel().value();
    counts[owner_of(path, counts)] += count;
    (parameter.requires_grad() ? trainable : frozen) += count;
  }

  std::vector<Row> rows{{"Module", "Type", "Output", "Parameters"}};
  for (const auto& [path, module] : modules)
    rows.push_back({path.empty() ? "(net)" : path, type_name(*module), shapes.of(*module), with_commas(counts[path])});
  return message(table(rows), "Parameters: ", with_commas(trainable + frozen), " (", with_commas(trainable),
                 " trainable, ", with_commas(frozen), " frozen)\n");
}

}  // namespace gradcast::detail
