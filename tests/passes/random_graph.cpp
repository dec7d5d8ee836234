#include "random_graph.h"

#include <algorithm>
#include <random>

#include "autograd/graph.h"
#include "autograd/trace.h"
#include "autograd/value.h"
#include "random_steps.h"

namespace testing {
namespace {

using detail::is_dynamic, detail::sample;

// Steps are tried at a batch size that few other axes have.
constexpr int64_t trial_batch = 7;
constexpr int64_t most_elements = 1500;
constexpr float largest_value = 16;
constexpr int most_attempts = 400;

/// The engine's numbers are the same in every standard library, unlike those of its distributions.
class Dice {
 public:
  explicit Dice(uint64_t seed) : engine_(seed) {}
  int below(size_t count) { return static_cast<int>(engine_() % count); }

 private:
  std::mt19937_64 engine_;
};

/// A step, and which of the earlier values it reads. Without a `y`, that is a weight.
struct Instruction {
  const Step* step;
  Choices choices;
  int x;
  std::optional<int> y;
};

struct Program {
  std::shared_ptr<WeightStore> store;
  std::vector<Instruction> instructions{};

  Tensor apply(const Instruction& instruction, const Tensors& values) const {
    const GradMode gradients(true);
    Operands operands{instruction.choices, values[instruction.x], {}, store.get()};
    operands.y = instruction.y ? values[*instruction.y] : operands.weight({operands.size(-1)});
    Tensor result = instruction.step->apply(operands).to(float32);
    while (result.dim() < 2) result = result.unsqueeze(-1);
    return result;
  }

  /// The inputs, and then each step's result.
  Tensors all_values(Tensors values) const {
    for (const Instruction& instruction : instructions) values.push_back(apply(instruction, values));
    return values;
  }

  /// The results that no step reads, and the first, so that an output has other readers too.
  Tensors outputs_among(const Tensors& values) const {
    std::vector<bool> is_read(values.size());
    for (const Instruction& instruction : instructions) is_read[instruction.x] = true;
    const size_t first = values.size() - instructions.size();
    Tensors outputs;
    for (size_t i = first; i < values.size(); ++i) {
      if (!is_read[i] || (i == first && instructions[0].choices.flag)) outputs.push_back(values[i]);
    }
    return outputs;
  }
};

bool broadcasts_to(const Shape& from, const Shape& to) {
  if (from.size() > to.size()) return false;
  for (int back = 1; back <= from.size(); ++back) {
    const Dim &size = from[from.size() - back], &target = to[to.size() - back];
    const bool fits = is_dynamic(size) ? detail::always_equal(size, target)
                                       : sample(size) == 1 || (!is_dynamic(target) && sample(size) == sample(target));
    if (!fits) return false;
  }
  return true;
}

bool is_usable(const Tensor& result) {
  for (int axis = 1; axis < result.dim(); ++axis) {
    if (is_dynamic(result.size(axis))) return false;
  }
  return result.dim() <= 4 && sample(result.numel()) > 0 && sample(result.numel()) <= most_elements;
}

/// Grows a program by trial: a step stays if it runs, leaves the batch dynamic and gives small values.
class ProgramBuilder {
 public:
  ProgramBuilder(uint64_t seed, Dice& dice, const Tensors& inputs)
      : dice_(dice), program_{std::make_shared<WeightStore>(seed)}, input_count_(inputs.size()), values_(inputs) {
    is_exact_.assign(inputs.size(), true);
    shapes_ = trace().value().shapes;
  }

  const Program& program() const { return program_; }
  int op_count() const { return op_count_; }

  bool try_to_add(const Step& step) {
    const std::optional<Instruction> instruction = draw(step);
    if (!instruction) return false;
    program_.instructions.push_back(*instruction);
    const std::optional<Traced> traced = trace();
    const Tensor value = traced ? program_.apply(*instruction, values_) : Tensor();
    if (!traced || !(max(abs(value)).item<float>() <= largest_value)) {
      program_.instructions.pop_back();
      return false;
    }
    shapes_ = traced->shapes;
    op_count_ = traced->op_count;
    values_.push_back(detail::snapshot(value));
    is_exact_.push_back((step.accuracy == Accuracy::Exact || step.accuracy == Accuracy::Decides) &&
                        is_exact_[instruction->x] && (!instruction->y || is_exact_[*instruction->y]));
    return true;
  }

 private:
  struct Traced {
    std::vector<Shape> shapes;
    int op_count;
  };

  std::optional<Instruction> draw(const Step& step) {
    const bool needs_exact = step.accuracy == Accuracy::Decides || step.accuracy == Accuracy::Jumps;
    const auto choose = [&](const auto& suits) -> std::optional<int> {
      std::vector<int> suitable;
      for (int i = 0; i < std::ssize(shapes_); ++i) {
        if ((is_exact_[i] || !needs_exact) && suits(i)) suitable.push_back(i);
      }
      if (suitable.empty()) return std::nullopt;
      // The latest value makes a chain longer; an earlier one starts a branch.
      return dice_.below(2) == 0 ? suitable.back() : suitable[dice_.below(suitable.size())];
    };
    const std::optional<int> x = choose([&](int i) { return step.rank == 0 || shapes_[i].size() == step.rank; });
    if (!x) return std::nullopt;
    std::optional<int> y = choose([&](int i) { return i != *x && broadcasts_to(shapes_[i], shapes_[*x]); });
    if (dice_.below(4) == 0) y.reset();
    const int rank = shapes_[*x].size();
    const Choices choices{dice_.below(rank),   1 + dice_.below(rank - 1),
                          dice_.below(2) == 0, 1 + dice_.below(3),
                          dice_.below(4),      dice_.below(2)};
    return Instruction{&step, choices, *x, y};
  }

  // Each trial has new symbols, as an export has, since a pin cannot be undone.
  std::optional<Traced> trace() const {
    const detail::Trace trace;
    detail::InputSymbols symbols;
    Tensors inputs;
    for (size_t i = 0; i < input_count_; ++i) {
      const Shape shape = symbols.shape_for("input", detail::sizes_of(values_[i]), {}, detail::AxisKind::Dynamic);
      inputs.push_back(detail::placeholder("input", {float32, shape}));
    }
    Tensors values;
    try {
      values = program_.all_values(inputs);
    } catch (const Error&) {
      return std::nullopt;
    }
    if (!is_dynamic(inputs[0].size(0)) || !is_usable(values.back())) return std::nullopt;
    Traced traced{{}, static_cast<int>(detail::build_graph(program_.outputs_among(values), inputs).ops.size())};
    if (traced.op_count > RandomGraph::most_ops) return std::nullopt;
    for (const Tensor& value : values) traced.shapes.push_back(value.shape());
    return traced;
  }

  Dice& dice_;
  Program program_;
  size_t input_count_;
  int op_count_ = 0;
  Tensors values_;  ///< At the trial batch.
  std::vector<Shape> shapes_;
  std::vector<bool> is_exact_;
};

}  // namespace

RandomGraph::RandomGraph(uint64_t seed) : seed_(seed) {
  Dice dice(seed);
  const int channels = 2 + dice.below(3), height = 3 + dice.below(2), width = 3 + dice.below(3);
  item_shapes_ = {
      {channels, height, width}, {height, width}, dice.below(2) == 0 ? Shape{channels, 1, width} : Shape{width}};
  ProgramBuilder builder(seed, dice, inputs(trial_batch));

  // The seed names the first two steps, so that few graphs are sure to hold them all.
  const std::vector<Step>& steps = random_steps();
  for (const uint64_t index : {2 * seed, 2 * seed + 1}) {
    for (int attempt = 0; attempt < most_attempts && !builder.try_to_add(steps[index % steps.size()]);) ++attempt;
  }
  const int wanted = fewest_ops + dice.below(most_ops - fewest_ops + 1);
  for (int attempt = 0; attempt < most_attempts && builder.op_count() < wanted; ++attempt)
    builder.try_to_add(steps[dice.below(steps.size())]);

  function_ = [program = builder.program()](const Tensors& inputs) {
    return program.outputs_among(program.all_values(inputs));
  };
  for (const Instruction& instruction : builder.program().instructions) {
    description_ += detail::message(instruction.step->name, " of ", instruction.x,
                                    instruction.y ? detail::message(" and ", *instruction.y) : "", "\n");
  }
}

Tensors RandomGraph::inputs(int64_t batch) const {
  const Generator generator(~seed_);
  Tensors inputs;
  for (Shape shape : item_shapes_) {
    shape.insert(0, batch);
    inputs.push_back(rand(shape, {.generator = generator}) * 4 - 2);
  }
  return inputs;
}

}  // namespace testing
