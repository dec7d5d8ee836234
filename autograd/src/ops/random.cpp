#include <atomic>

#include "autograd/replicas.h"
#include "autograd/slots.h"
#include "autograd/trace.h"
#include "support.h"

namespace gradcast::detail {

ValueTypes infer(RandomOp op, const OpCall& call) {
  const ValueType state = type_of(call.in.back());
  switch (op) {
    case RandomOp::Uniform:
    case RandomOp::Normal:
      if (!is_floating_point(call.get<DType>()))
        fail(call.kind, ": found ", call.get<DType>(), ", expected a floating-point type");
      return {{call.get<DType>(), call.sizes}, state};
    case RandomOp::Dropout: require_floats(call, 1); return {type_of(call.in[0]), type_of(call.in[0]), state};
  }
  unknown_op();
}

// Dropout's second output is the factor by which it multiplied each element.
Tensors gradient(RandomOp op, const GradientCall& call) {
  switch (op) {
    case RandomOp::Uniform:
    case RandomOp::Normal: return {};
    case RandomOp::Dropout: return {call.grad() * call.out[1].detach()};
  }
  unknown_op();
}

Outputs decompose(RandomOp op, const OpCall& call) {
  switch (op) {
    case RandomOp::Uniform:
    case RandomOp::Normal: return {};
    case RandomOp::Dropout: {
      const Tensor& x = call.in[0];
      const double p = call.get<Probability>().value;
      const Outputs drawn = run_op_outputs(OpKind::Uniform, {call.in[1]}, float32, x.shape());
      const Tensor factor = (drawn[0] >= p).to(x.dtype()) * (p < 1 ? 1 / (1 - p) : 0);
      return {x * factor, factor, drawn[1]};
    }
  }
  unknown_op();
}

namespace {

std::atomic<uint64_t> last_seed = 0;
std::atomic<uint64_t> threads_since_seed = 0;

Tensor fresh_state(uint64_t seed) { return tensor(std::vector{static_cast<int64_t>(seed), int64_t{0}}); }

Generator& thread_generator() {
  thread_local Generator generator(last_seed + 0x9E3779B97F4A7C15 * threads_since_seed++);
  return generator;
}

// Each rank drops other elements, by drawing from far ahead in the same stream. An export is the same on all.
int64_t lead_of_rank(OpKind kind) {
  const bool exports = Trace::active() != nullptr && !Trace::active()->tracks_devices();
  const Ranks* all = kind == OpKind::Dropout && !exports ? watched_ranks() : nullptr;
  return all == nullptr ? 0 : int64_t{all->rank} << 40;
}

// The state stays on the CPU and moves on there, so that no device is ever waited for.
Tensor run_drawing(OpKind kind, const Tensor& state, Device device, const Tensor& operand, const Attributes& attributes,
                   const Shape& sizes) {
  const int64_t lead = lead_of_rank(kind);
  const Tensors inputs{operand, (lead == 0 ? state : state + arange(2) * lead).to(device)};
  const Outputs outputs = run_op({kind, attributes, std::span(inputs).last(operand.defined() ? 2 : 1), sizes});
  write_slot(state, outputs[0].device().is_cpu() && lead == 0 ? outputs.back() : state + arange(2));
  return outputs[0];
}

Tensor draw(OpKind kind, const Shape& shape, DType dtype, const RandomOptions& options) {
  const Tensor& state = (options.generator ? *options.generator : thread_generator()).state();
  return run_drawing(kind, state, options.device, {}, dtype, shape);
}

}  // namespace
}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Generator::Generator(uint64_t seed) : state_(make_slot(fresh_state(seed), Role::Generator, "generator")) {}
void Generator::manual_seed(uint64_t seed) const { state_.assign(fresh_state(seed)); }
Generator default_generator() { return thread_generator(); }

void manual_seed(uint64_t seed) {
  thread_generator().manual_seed(seed);
  last_seed = seed;
  threads_since_seed = 1;
}

Tensor rand(const Shape& shape, const RandomOptions& options) {
  return draw(OpKind::Uniform, shape, options.dtype.value_or(float32), options);
}
Tensor randn(const Shape& shape, const RandomOptions& options) {
  return draw(OpKind::Normal, shape, options.dtype.value_or(float32), options);
}

Tensor randint(int64_t low, int64_t high, const Shape& shape, const RandomOptions& options) {
  const uint64_t range = static_cast<uint64_t>(high) - static_cast<uint64_t>(low);
  if (high <= low || range > uint64_t{1} << 53)
    fail("randint: found the range [", low, ", ", high, "), expected 1 to 2^53 values in it");
  return ((draw(OpKind::Uniform, shape, float64, options) * range).to(int64) + low).to(options.dtype.value_or(int64));
}

Tensor randperm(int64_t count, const RandomOptions& options) {
  const std::vector<double> draws = draw(OpKind::Uniform, {count}, float64, {options.generator}).to_vector<double>();
  std::vector<int64_t> order(draws.size());
  for (size_t i = 0; i < order.size(); ++i) {
    order[i] = static_cast<int64_t>(i);
    std::swap(order[i], order[static_cast<size_t>(draws[i] * static_cast<double>(i + 1))]);
  }
  return tensor(order).to(options.dtype.value_or(int64)).to(options.device);
}

Tensor rand_like(const Tensor& other) {
  return rand(other.shape(), {.dtype = other.dtype(), .device = other.device()});
}
Tensor randn_like(const Tensor& other) {
  return randn(other.shape(), {.dtype = other.dtype(), .device = other.device()});
}

Tensor bernoulli(const Tensor& probabilities, const RandomOptions& options) {
  // In float16, a draw has too few digits for a small probability.
  const DType drawn = probabilities.dtype() == float16 ? float32 : probabilities.dtype();
  return (draw(OpKind::Uniform, probabilities.shape(), drawn, {options.generator, {}, probabilities.device()}) <
          probabilities.to(drawn))
      .to(options.dtype.value_or(probabilities.dtype()));
}

Tensor multinomial(const Tensor& weights, const Dim& count, bool replacement, const RandomOptions& options) {
  if (weights.dim() == 0) fail("multinomial: found a 0-d tensor, expected weights along the last axis");
  if (weights.dtype() == float16) return multinomial(weights.to(float32), count, replacement, options);
  if (has_elements(weights) && Trace::active() == nullptr && weights.device().is_cpu()) {
    const Tensor values = snapshot(weights);
    const Dim needed = replacement ? 1 : count;
    if (!all((values >= 0) & isfinite(values)).item<bool>())
      fail("multinomial: found a weight that is negative, infinite or NaN");
    if (any(sum(values > 0, -1) < needed).item<bool>())
      fail("multinomial: a row has fewer than ", needed, " weights above zero");
  }
  const auto uniform = [&](const Shape& shape) {
    return draw(OpKind::Uniform, shape, weights.dtype(), {options.generator, {}, weights.device()});
  };
  // Each entry gets an exponential waiting time at the rate of its weight, and the first to arrive are drawn.
  if (!replacement) return topk(where(weights > 0, weights / abs(log1p(-uniform(weights.shape()))), -1), count).indices;
  const Tensor bounds = cumsum(weights, -1), total = bounds.narrow(-1, -1, 1);
  const Tensor points = (1 - uniform(with_size(weights.shape(), weights.dim() - 1, count))) * total;
  return sum(bounds.unsqueeze(-2) < points.unsqueeze(-1), -1);
}

Tensor dropout(const Tensor& x, double p, bool training) {
  if (!(p >= 0 && p <= 1)) fail("dropout: found the probability ", p, ", expected 0 to 1");
  if (!training || p == 0) return x;
  return run_drawing(OpKind::Dropout, thread_generator().state(), x.device(), x, Probability{p}, {});
}

}  // namespace gradcast
