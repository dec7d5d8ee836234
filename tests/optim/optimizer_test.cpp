#include <cmath>

#include "autograd/graph.h"
#include "autograd/run_op.h"
#include "autograd/trace.h"
#include "problem.h"

using namespace testing;
using namespace gradcast::optim;

namespace {

// The optimizers that PyTorch lacks, from their formulas.
const std::string formulas = R"(
class WithMoments(Optimizer):
    def step(self, closure):
        loss = closure()
        for group in self.param_groups:
            for q in group["params"]:
                self.state[q]["t"] = self.state[q].get("t", 0) + 1
                q.data = self.next(q.data, q.grad, self.state[q], self.state[q]["t"], **group)
        return loss
    def moments(self, s, g, betas):
        s["m"] = betas[0] * s.get("m", 0) + (1 - betas[0]) * g
        s["v"] = betas[1] * s.get("v", 0) + (1 - betas[1]) * g * g
        return s["m"], s["v"]

class LAMB(WithMoments):
    def __init__(self, p, lr=1e-3, betas=(0.9, 0.999), eps=1e-6, weight_decay=0):
        super().__init__(p, dict(lr=lr, betas=betas, eps=eps, weight_decay=weight_decay))
    def next(self, q, g, s, t, lr, betas, eps, weight_decay, **_):
        m, v = self.moments(s, g, betas)
        r = m / (1 - betas[0] ** t) / ((v / (1 - betas[1] ** t)).sqrt() + eps) + weight_decay * q
        return q - lr * (q.norm() / r.norm() if q.norm() > 0 and r.norm() > 0 else 1) * r

class AdaBound(WithMoments):
    def __init__(self, p, lr=1e-3, betas=(0.9, 0.999), final_lr=0.1, gamma=1e-3, eps=1e-8, weight_decay=0):
        super().__init__(p, dict(lr=lr, betas=betas, final_lr=final_lr, gamma=gamma, eps=eps, weight_decay=weight_decay))
    def next(self, q, g, s, t, lr, betas, final_lr, gamma, eps, weight_decay, **_):
        m, v = self.moments(s, g + weight_decay * q, betas)
        rate = lr * (1 - betas[1] ** t) ** 0.5 / (1 - betas[0] ** t) / (v.sqrt() + eps)
        return q - rate.clamp(final_lr * (1 - 1 / (gamma * t + 1)), final_lr * (1 + 1 / (gamma * t))) * m

class Lookahead:
    def __init__(self, inner, k=5, alpha=0.5):
        self.inner, self.k, self.alpha, self.t = inner, k, alpha, 0
        self.slow = [q.detach().clone() for q in p]
    def step(self, closure):
        loss = self.inner.step(closure)
        self.t += 1
        if self.t % self.k == 0:
            for q, slow in zip(p, self.slow):
                slow += self.alpha * (q.data - slow)
                q.data.copy_(slow)
        return loss
)";

std::vector<OptimizerCase> all_cases() {
  std::vector<OptimizerCase> cases = optimizer_cases();
  cases.insert(cases.end(), lbfgs_cases().begin(), lbfgs_cases().end());
  return cases;
}

/// Traces `function` once, and returns what runs its ops on the slots' present values and commits its writes.
std::function<void()> traced(const std::function<void()>& function) {
  using namespace detail;
  testing::Tensors slots, new_values;
  {
    const Trace trace;
    function();
    for (const Trace::Write& write : trace.writes()) {
      slots.push_back(write.slot);
      new_values.push_back(write.value);
    }
  }
  return [slots, graph = build_graph(new_values, std::nullopt)] {
    testing::Tensors values(graph.values.size());
    for (const Graph::Weight& weight : graph.weights) values[weight.value] = snapshot(weight.tensor);
    for (const Graph::Op& op : graph.ops) {
      testing::Tensors inputs;
      for (ValueId input : op.inputs) inputs.push_back(values[input]);
      Shape sizes;
      for (const Dim& size : op.sizes) sizes.push_back(size);
      const Outputs outputs = run_op({op.kind, op.attributes, inputs, sizes});
      for (int i = 0; i < outputs.size(); ++i) values[op.outputs[i]] = outputs[i];
    }
    for (size_t i = 0; i < slots.size(); ++i) slots[i].assign(values[graph.outputs[i]]);
  };
}

struct SignOptions {
  double lr = 0.25;
};

UpdateRule update_rule(const SignOptions& options) {
  return {[](const Tensor& parameter, const Tensor& grad, const Slots& /*state*/, const Slots& hyperparameters) {
            parameter.assign(parameter - hyperparameters.at("lr") * sign(grad));
          },
          {{"lr", options.lr}}};
}

}  // namespace

JUDGED_CASE("each optimizer follows PyTorch, or its formula, for 50 steps") {
  for (const OptimizerCase& test : all_cases()) {
    const Problem problem;
    const Optimizer optimizer = test.make(problem.parameters());
    std::vector<double> losses(50);
    for (double& loss : losses) loss = optimizer.step([&] { return problem.evaluate(); }).item<double>();
    problem.claim_reached_by(test.python,
                             formulas + "optimizer = " + test.python +
                                 "\nresults = torch.stack([optimizer.step(evaluate) for _ in range(50)])",
                             {tensor(losses)}, test.tolerance);
  }
}

TEST_CASE("each optimizer does in float32 what it does in float64") {
  for (const OptimizerCase& test : optimizer_cases()) {
    CAPTURE(test.python);
    const Problem narrow(float32);
    Problem wide;
    wide.x = narrow.x.to(float64);
    wide.y = narrow.y.to(float64);
    wide.copy_parameters(narrow);
    narrow.train(test.make(narrow.parameters()), 7);
    wide.train(test.make(wide.parameters()), 7);
    CHECK_CLOSE(tensor(narrow.values()), tensor(wide.values()));
  }
}

TEST_CASE("an optimizer that is saved and loaded in the middle of a run gives the same bits") {
  for (const OptimizerCase& test : all_cases()) {
    CAPTURE(test.python);
    const Problem unbroken(float32), resumed(float32);
    const Optimizer first = test.make(unbroken.parameters()), second = test.make(resumed.parameters());
    first.set_lr(first.lr() / 2);
    unbroken.train(first, 6);
    const StateDict saved = first.state_dict();
    resumed.copy_parameters(unbroken);
    unbroken.train(first, 4);
    second.load_state_dict(saved);
    resumed.train(second, 4);
    CHECK(resumed.values() == unbroken.values());
    CHECK(same_state(second.state_dict(), first.state_dict()));
  }
}

TEST_CASE("a step that is traced once replays as eager steps, and sees a new learning rate") {
  for (const OptimizerCase& test : optimizer_cases()) {
    CAPTURE(test.python);
    const Problem eager(float32), replayed(float32);
    const Optimizer first = test.make(eager.parameters()), second = test.make(replayed.parameters());
    const auto step = [](const Problem& problem, const Optimizer& optimizer) {
      clip_grad_norm_(problem.parameters(), 0.3);
      clip_grad_value_(problem.parameters(), 0.1);
      optimizer.step();
    };
    replayed.evaluate();
    const std::function<void()> replay = traced([&] { step(replayed, second); });
    CHECK(same_state(second.state_dict(), first.state_dict()));
    for (int i = 0; i < 8; ++i) {
      for (const Optimizer* optimizer : {&first, &second}) optimizer->set_lr(0.01 * (i + 1));
      eager.evaluate();
      step(eager, first);
      replayed.evaluate();
      replay();
    }
    CHECK(replayed.values() == eager.values());
    CHECK(same_state(second.state_dict(), first.state_dict()));
  }
}

TEST_CASE("no optimizer moves a parameter that has no gradient") {
  for (const OptimizerCase& test : all_cases()) {
    CAPTURE(test.python);
    Problem problem;
    const Problem start;
    const Optimizer optimizer = test.make(problem.parameters());
    problem.w.requires_grad_(false);
    problem.train(optimizer, 7);
    CHECK_SAME(problem.w, start.w);
    CHECK(problem.values() != start.values());
  }
}

TEST_CASE("a state dict that does not fit an optimizer lists every mismatch and changes nothing") {
  const Problem problem;
  const SGD sgd(problem.parameters(), {.lr = 0.1, .momentum = 0.9});
  StateDict state = SGD(problem.parameters(), {.lr = 0.5, .momentum = 0.5, .nesterov = true}).state_dict();
  problem.train(sgd, 2);
  const StateDict before = sgd.state_dict();
  state.erase("state.2.step");
  state["state.1.momentum_buffer"] = zeros({3});
  CHECK_ERROR(
      "optimizer, which is unchanged\n  missing: state.2.step\n  unexpected: param_groups.0.nesterov\n"
      "  wrong shape: state.1.momentum_buffer (found [3], expected [2])",
      sgd.load_state_dict(state));
  CHECK(same_state(sgd.state_dict(), before));
  CHECK_ERROR("missing: param_groups.0.decoupled_weight_decay",
              AdamW(problem.parameters()).load_state_dict(Adam(problem.parameters()).state_dict()));
}

TEST_CASE("copies of an optimizer share groups that are added later, and a rejected group leaves no trace") {
  const Problem problem;
  const Adam adam({problem.w}, {.lr = 0.5});
  const Optimizer copy = adam;  // NOLINT(performance-unnecessary-copy-initialization)
  CHECK_ERROR("parameter 'w' is listed twice", adam.add_param_group({problem.b, problem.w}));
  adam.add_param_group({problem.b});
  REQUIRE(copy.groups().size() == 2);
  CHECK(copy.state_dict().at("param_groups.1.lr").item<double>() == adam.defaults().lr);
}

TEST_CASE("a closure runs with gradients on") {
  const Problem problem;
  const std::vector<Optimizer> optimizers{SGD(problem.parameters()), Lookahead(SGD(problem.parameters())),
                                          LBFGS(problem.parameters())};
  const NoGrad no_grad;
  for (const Optimizer& optimizer : optimizers) {
    const std::vector<double> before = problem.values();
    problem.train(optimizer, 1);
    CHECK(problem.values() != before);
    CHECK_FALSE(is_grad_enabled());
  }
}

TEST_CASE("an update rule of one's own makes an optimizer") {
  const Parameter w(ones({2}));
  w.set_grad(tensor({3.0, -3.0}));
  OptimizerWith<SignOptions>({w}).step();
  CHECK_SAME(w, tensor({0.75, 1.25}));
}

TEST_CASE("Lookahead starts from weights that are loaded after it is made") {
  const Parameter w(zeros({1}));
  const Lookahead lookahead(SGD({w}, {.lr = 1}), {.k = 2});
  w.assign(tensor({10.0}));
  w.set_grad(ones({1}));
  lookahead.step();
  CHECK_SAME(w, tensor({9.0}));
  lookahead.step();
  CHECK_SAME(w, tensor({9.0}));
}

TEST_CASE("AdaBound's final rate follows the learning rate") {
  const Parameter w(zeros({1}));
  const AdaBound adabound({w}, {.lr = 1e-3, .betas = {0, 0}, .final_lr = 0.2, .gamma = 0.25});
  adabound.set_lr(5e-4);
  w.set_grad(ones({1}));
  adabound.step();
  CHECK_CLOSE(w, tensor({-0.1 * (1 - 1 / 1.25)}));
}

TEST_CASE("centered RMSprop stays finite under a steady gradient") {
  const Parameter w(zeros({16}));
  const RMSprop rmsprop({w}, {.alpha = 0.3, .centered = true});
  w.set_grad(rand({16}, {.generator = Generator(1)}));
  for (int step = 0; step < 30; ++step) rmsprop.step();
  CHECK(std::isfinite(sum(w).item<double>()));
}

TEST_CASE("L-BFGS with a line search backs away from where the loss is NaN") {
  const Parameter w(scalar(3, float64));
  const LBFGS lbfgs({w}, {.lr = 50, .max_iter = 50, .max_eval = 200, .line_search_fn = LineSearch::StrongWolfe});
  lbfgs.step([&] {
    lbfgs.zero_grad();
    Tensor loss = w - log(w);
    loss.backward();
    return loss;
  });
  CHECK_CLOSE(w, scalar(1, float64), 1e-4);
}

TEST_CASE("bad options and misuse of optimizers are named") {
  const Problem problem;
  const Tensors p = problem.parameters();
  CHECK_ERROR("found lr = -1, expected at least 0", SGD(p, {.lr = -1}));
  CHECK_ERROR("found lr = inf, expected a finite number", SGD(p).set_lr(INFINITY));
  CHECK_ERROR("found weight_decay = nan", RMSprop(p, {.weight_decay = NAN}));
  CHECK_ERROR("found momentum = 0, expected more than 0 with nesterov", SGD(p, {.nesterov = true}));
  CHECK_ERROR("found dampening = 0.5", SGD(p, {.momentum = 0.9, .dampening = 0.5, .nesterov = true}));
  CHECK_ERROR("AdamW: found beta1 = 1", AdamW(p, {.betas = {1, 0.9}}));
  CHECK_ERROR("RAdam: found beta2 = -0.5", RAdam(p, {.betas = {0.9, -0.5}}));
  CHECK_ERROR("found momentum_decay = -1", NAdam(p, {.momentum_decay = -1}));
  CHECK_ERROR("found eps = -1", LAMB(p, {.eps = -1}));
  CHECK_ERROR("AdaBound: found gamma = 0", AdaBound(p, {.gamma = 0}));
  CHECK_ERROR("AdaBound: found lr = 0", AdaBound(p, {.lr = 0}));
  CHECK_ERROR("RMSprop: found alpha = 2", RMSprop(p, {.alpha = 2}));
  CHECK_ERROR("found initial_accumulator_value = -1", Adagrad(p, {.initial_accumulator_value = -1}));
  CHECK_ERROR("Adadelta: found rho = 2", Adadelta(p, {.rho = 2}));
  CHECK_ERROR("Rprop: found etas.second = 1", Rprop(p, {.etas = {0.5, 1}}));
  CHECK_ERROR("found step_sizes.second = 1, expected at least 2", Rprop(p, {.step_sizes = {2, 1}}));
  CHECK_ERROR("Lookahead: found k = 0", Lookahead(SGD(p), {.k = 0}));
  CHECK_ERROR("Lookahead: found alpha = 2", Lookahead(SGD(p), {.alpha = 2}));
  CHECK_ERROR("LBFGS: found history_size = 0", LBFGS(p, {.history_size = 0}));
  CHECK_ERROR("LBFGS: found max_iter = 0", LBFGS(p, {.max_iter = 0}));
  CHECK_ERROR("expected step(closure)", LBFGS(p).step());
  CHECK_ERROR("the closure returned an undefined tensor", LBFGS(p).step([] { return Tensor(); }));

  const LBFGS lbfgs(p);
  CHECK_ERROR("cannot be traced", traced([&] { problem.train(lbfgs, 1); }));
  const SGD sgd({problem.w});
  const Lookahead lookahead(sgd);
  sgd.add_param_group({problem.b});
  CHECK_ERROR("Lookahead: found 2 parameter groups, expected the 1", lookahead.step());
}
