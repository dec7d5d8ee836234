#include "judges.h"

#include <gradcast/import/read.h>

#include <gradcast/cpu.h>

#include <cstdlib>
#include <nlohmann/json.hpp>

#include "autograd/value.h"

namespace testing {
namespace {

using nlohmann::json;

/// A claim on disk: NUMBER.json, which points into NUMBER.bin.
class ClaimFiles {
 public:
  json add(std::string_view bytes) {
    bytes_ += bytes;
    return {bytes_.size() - bytes.size(), bytes_.size()};
  }

  json add(const Tensor& tensor) {
    const Tensor elements = detail::host_copy(tensor, tensor.dtype());
    const detail::View& view = detail::value_of(elements).view;
    return {{"dtype", to_string(view.dtype)},
            {"shape", elements.shape().values()},
            {"requires_grad", tensor.requires_grad()},
            {"bytes", add(std::string_view(view.as<char>(), view.count() * element_size(view.dtype)))}};
  }

  json add_list(const Tensors& tensors) {
    json list = json::array();
    for (const Tensor& tensor : tensors) list.push_back(add(tensor));
    return list;
  }

  template <class Named>
  json add_named(const Named& tensors) {
    json object = json::object();
    for (const auto& [name, tensor] : tensors) object[name] = add(tensor);
    return object;
  }

  void write(json claim) const {
    static int count = 0;
    const char* folder = std::getenv("GRADCAST_CLAIMS");
    REQUIRE_MESSAGE(folder != nullptr, "judged cases run under pytest: see scripts/test");
    const std::string stem = detail::message(folder, "/", count++);
    claim["isa"] = cpu_instruction_set();
    write_bytes(stem + ".bin", bytes_);
    write_bytes(stem + ".json", claim.dump());
  }

 private:
  std::string bytes_;
};

}  // namespace

void claim(const TorchClaim& claim) {
  ClaimFiles files;
  files.write({{"judge", "torch"},
               {"name", claim.name},
               {"code", claim.code},
               {"variables", files.add_named(claim.variables)},
               {"state", files.add_named(claim.state)},
               {"expected", files.add_list(claim.expected)},
               {"tolerance", claim.tolerance}});
}

std::optional<OnnxRun> attempted_run(const TensorFunction& function, const Tensors& inputs) {
  try {
    return OnnxRun{inputs, function(inputs)};
  } catch (const Error& error) {
    const bool is_ambiguous = std::string_view(error.what()).ends_with("in place of -1 gives 0 elements");
    return is_ambiguous ? std::nullopt : std::optional(OnnxRun{inputs, {}, true});
  }
}

int from_environment(const char* name, int fallback) {
  const char* text = std::getenv(name);
  return text == nullptr ? fallback : std::stoi(text);
}

// The same runs as the judge makes. An output "NAME.next" is the next run's NAME.
static void check_loads_back(const OnnxClaim& claim) {
  INFO("loading back ", claim.name);
  const Model model = load_model_bytes(claim.model);
  constexpr std::string_view suffix = ".next";
  StateDict inputs;
  for (const OnnxRun& run : claim.runs) {
    for (size_t i = 0; i < run.inputs.size(); ++i) inputs[model.inputs().at(i).name] = run.inputs[i];
    const NoGrad no_grad;
    StateDict results;
    try {
      results = model.run(std::exchange(inputs, {}));
    } catch (const Error& error) {
      const bool is_guarded = run.allows_guards && std::string_view(error.what()).starts_with("node 'guard: ");
      if (!run.fails && !is_guarded) throw;
      continue;
    }
    // gradcast takes some sizes that ONNX Runtime refuses, so only that judges the runs that fail.
    if (run.fails) continue;
    size_t compared = 0;
    for (const ValueSpec& output : model.outputs()) {
      if (output.name.ends_with(suffix)) {
        inputs[output.name.substr(0, output.name.size() - suffix.size())] = results.at(output.name);
      } else {
        CHECK_CLOSE(results.at(output.name), run.outputs.at(compared++), claim.tolerance);
      }
    }
    CHECK(compared == run.outputs.size());
  }
}

void claim(const OnnxClaim& claim) {
  CHECK_NOTHROW_MESSAGE(check_loads_back(claim), claim.name);
  ClaimFiles files;
  json runs = json::array();
  for (const OnnxRun& run : claim.runs)
    runs.push_back({{"inputs", files.add_list(run.inputs)},
                    {"outputs", files.add_list(run.outputs)},
                    {"fails", run.fails},
                    {"allows_guards", run.allows_guards}});
  files.write({{"judge", "onnx"},
               {"name", claim.name},
               {"model", files.add(claim.model)},
               {"runs", runs},
               {"holds", claim.holds},
               {"tolerance", claim.tolerance}});
}

}  // namespace testing
