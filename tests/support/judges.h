#pragma once

#include <gradcast/nn/module.h>

#include "testing.h"

// Claims for PyTorch and ONNX Runtime to judge. A test case in the suite "judged" writes them to the folder that
// GRADCAST_CLAIMS names; tests/judges runs those cases and checks each claim.
namespace testing {

struct TorchClaim {
  std::string name;
  /// Python statements; the last is an expression whose tensors must equal `expected`. See judges/torch_claims.py for
  /// the names in scope.
  std::string code;
  NamedTensors variables{};
  Tensors expected{};
  StateDict state{};  ///< What `loaded(module)` loads.
  double tolerance = 1e-4;
};

struct OnnxRun {
  Tensors inputs, outputs;
  bool fails = false;  ///< The program refuses these inputs, and so must the file.
  /// Whether the file may fail at a guard that it lists, if the guard's statement is false for these inputs.
  bool allows_guards = false;
};

struct OnnxClaim {
  std::string name{};
  std::string model{};  ///< Protobuf bytes or JSON.
  std::vector<OnnxRun> runs{};
  /// A Python expression that must hold, over `model`, `ops`, `initializers`, `inputs` and `outputs`.
  std::string holds = "True";
  double tolerance = 1e-4;
};

/// A run of `function`, which may fail. There is none where it refuses to infer a size of an empty tensor, since a file
/// need not refuse that.
std::optional<OnnxRun> attempted_run(const TensorFunction& function, const Tensors& inputs);

/// The number in an environment variable, or `fallback` if it is not set.
int from_environment(const char* name, int fallback);

void claim(const TorchClaim& claim);
/// This also checks at once that gradcast loads the model back and gives the same outputs.
void claim(const OnnxClaim& claim);

}  // namespace testing

#define JUDGED_CASE(name) TEST_CASE(name* doctest::test_suite("judged"))
