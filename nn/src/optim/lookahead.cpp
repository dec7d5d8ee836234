#include <gradcast/autograd.h>
#include <gradcast/optim/lookahead.h>

#include "master_weights.h"
#include "support.h"

namespace gradcast::optim {

using namespace detail;

namespace {

struct LookaheadStep {
  Tensor operator()(const Closure& closure) const {
    require_group_count("Lookahead", inner.groups(), group_count);
    const NoGrad no_grad;
    // Each round starts from the parameters as they are, so weights that were loaded since construction count.
    const Tensor starts_round = position == 0;
    for_each_weight([&](const Tensor& parameter, const Slots& state, const Tensor& slow) {
      keep_on(parameter.device(), slow);
      slow.assign(where(starts_round, precise_value(parameter, state), slow));
    });
    Tensor loss = inner.step(closure);
    const Tensor ends_round = position + 1 >= k;
    for_each_weight([&](const Tensor& parameter, const Slots& state, const Tensor& slow) {
      const Tensor fast = precise_value(parameter, state);
      assign_precisely(parameter, state, where(ends_round, slow + alpha * (fast - slow), fast));
    });
    position.assign(where(ends_round, 0, position + 1));
    return loss;
  }

  template <class Visit>
  void for_each_weight(const Visit& visit) const {
    auto slow = slow_weights.begin();
    for (const ParamGroup& group : inner.groups()) {
      for (size_t i = 0; i < group.parameters.size(); ++i) visit(group.parameters[i], group.states[i], *slow++);
    }
  }

  Optimizer inner;
  size_t group_count;
  Tensor k, alpha, position;
  std::vector<Tensor> slow_weights{};
};

}  // namespace

Lookahead::Lookahead(const Optimizer& inner, const LookaheadOptions& options) : Optimizer(inner) {
  require_option("Lookahead", "k", options.k, options.k >= 1, "at least 1");
  require_option("Lookahead", "alpha", options.alpha, options.alpha >= 0 && options.alpha <= 1, "0 to 1");
  LookaheadStep step{inner, groups().size(), number_slot("k", options.k), number_slot("alpha", options.alpha),
                     number_slot("position", 0)};
  Slots slots{{"k", step.k}, {"alpha", step.alpha}, {"position", step.position}};
  for (const ParamGroup& group : groups()) {
    for (const Tensor& parameter : group.parameters) {
      const Buffer slow(zeros_like(widen_float16(parameter)), "slow");
      slots[message("slow.", step.slow_weights.size())] = slow;
      step.slow_weights.push_back(slow);
    }
  }
  replace_step(std::move(step), "lookahead", slots);
}

}  // namespace gradcast::optim
