#include "random_program.h"

#include <gradcast/export.h>
#include <gradcast/import.h>

#include "kernels/message.h"
#include "running.h"

using namespace testing;

namespace {

constexpr int64_t swept_lengths[] = {0, 1, 2, 3, 4, 5, 7, 8, 9, 12, 16, 17, 23, 31, 40, 101};

/// Checks each seeded program, and that few are refused for needing one particular length.
template <class Check>
void for_each_program(int usual_count, const Check& check) {
  const int first = from_environment("GRADCAST_FIRST_SIZE_PROGRAM", 0);
  const int count = from_environment("GRADCAST_SIZE_PROGRAMS", usual_count);
  int pinned = 0;
  for (int seed = first; seed < first + count; ++seed) {
    const RandomProgram program(seed);
    INFO("seed ", seed, ", traced at ", program.traced_length(), ":\n", program.description());
    try {
      check(seed, program);
    } catch (const Error& error) {
      CHECK(error.what() == doctest::Contains("is dynamic, but was fixed at"));
      ++pinned;
    }
  }
  CHECK(pinned <= count / 10 + 1);
}

std::vector<OnnxRun> runs_of(const RandomProgram& program, int64_t longest) {
  std::vector<OnnxRun> runs{*attempted_run(tensor_function(program), {RandomProgram::input(program.traced_length())})};
  for (const int64_t length : swept_lengths) {
    if (length > longest) break;
    if (const auto run = attempted_run(tensor_function(program), {RandomProgram::input(length)}))
      runs.emplace_back(*run).allows_guards = length != program.traced_length();
  }
  return runs;
}

}  // namespace

TEST_CASE("runners of programs that compute with sizes give no wrong answer") {
  for_each_program(200, [](int /*seed*/, const RandomProgram& program) {
    const std::vector<RunnerInput> specs{{RandomProgram::input(program.traced_length()), {{2, "n"}}}};
    Runner runner(program, specs);
    for (const OnnxRun& run : runs_of(program, program.traced_length())) {
      INFO("run at ", run.inputs[0].size(2));
      check_runner(runner, specs, run, 1e-4);
    }
  });
}

JUDGED_CASE("files of programs that compute with sizes give no wrong answer") {
  for_each_program(150, [](int seed, const RandomProgram& program) {
    const ExportOptions options{.opset = min_opset + seed % (max_opset - min_opset + 1),
                                .dynamic_axes = {{"input", {{2, "n"}}}},
                                .dynamic_batch = false,
                                .optimize = seed % 2 == 0};
    const OnnxModel file =
        to_onnx({tensor_function(program), {RandomProgram::input(program.traced_length())}}, options);
    claim(OnnxClaim{.name = detail::message("size program ", seed, ": ", program.description()),
                    .model = file.bytes(),
                    .runs = runs_of(program, INT64_MAX)});
  });
}
