#include <gradcast/compile.h>

#include "problem.h"

using namespace testing;
using namespace gradcast::optim;

namespace {

/// Parameters that start at the same values, which float16 holds exactly, in any type.
Tensors parameters_in(DType dtype) {
  Tensors parameters;
  for (const Tensor& start : Problem(float16).parameters()) parameters.push_back(Parameter(start.detach().to(dtype)));
  return parameters;
}

/// Gradients that float16 holds exactly, but whose squares it does not. Every third step they are zero.
void set_small_gradients(const Tensors& parameters, int step) {
  const RandomOptions random{.generator = Generator(step)};
  const double size = step % 3 == 2 ? 0 : 1e-4;
  for (const Tensor& parameter : parameters) parameter.set_grad((size * randn(parameter.shape(), random)).to(float16));
}

void check_rounded(const Tensors& narrow, const Tensors& wide) {
  for (size_t i = 0; i < narrow.size(); ++i) CHECK_SAME(narrow[i], wide[i].to(float16));
}

/// `optimizer.step()`, as it is or compiled.
std::function<void()> step_of(const Optimizer& optimizer, bool compiled) {
  const auto step = [optimizer](const Tensor& unused) {
    optimizer.step();
    return unused;
  };
  if (!compiled) return [step] { step(zeros({1})); };
  return [plan = compile(step)]() mutable { plan(zeros({1})); };
}

}  // namespace

TEST_CASE("Adam on a float16 weight survives small gradients that stop") {
  const Parameter narrow(full({1}, 0.25, float16)), wide(full({1}, 0.25));
  const Adam adam({narrow, wide}, {.lr = 0.01});
  for (const double gradient : {-0x1p-10, 0.0}) {
    narrow.set_grad(full({1}, gradient));
    wide.set_grad(full({1}, gradient));
    adam.step();
  }
  CHECK_CLOSE(wide, tensor({0.2667}), 1e-5);
  CHECK_SAME(narrow, wide.to(float16));
}

TEST_CASE("each optimizer gives float16 weights the rounding of what it gives float32 ones") {
  for (const OptimizerCase& test : optimizer_cases()) {
    for (const bool compiled : {false, true}) {
      CAPTURE(test.python);
      CAPTURE(compiled);
      const Tensors narrow = parameters_in(float16), wide = parameters_in(float32);
      const Optimizer first = test.make(narrow), second = test.make(wide);
      const std::function<void()> narrow_step = step_of(first, compiled), wide_step = step_of(second, compiled);
      for (int step = 0; step < 9; ++step) {
        set_small_gradients(narrow, step);
        set_small_gradients(wide, step);
        narrow_step();
        wide_step();
      }
      check_rounded(narrow, wide);
      const StateDict state = first.state_dict();
      for (const auto& [name, value] : second.state_dict()) CHECK_SAME(state.at(name), value);
      CHECK_SAME(state.at("state.0.float32_master"), wide[0]);
    }
  }
}

TEST_CASE("L-BFGS adds up moves that are too small for float16") {
  const Parameter w(ones({2}, float16));
  const LBFGS lbfgs({w}, {.lr = 0x1p-13, .max_iter = 1});
  for (int step = 0; step < 16; ++step) {
    lbfgs.step([&] {
      w.set_grad(tensor({0.5, -0.5}));
      return scalar(1.0);
    });
  }
  CHECK_SAME(w, tensor({1 - 0x1p-10, 1 + 0x1p-10}).to(float16));
}

TEST_CASE("L-BFGS finds the minimum of a float16 weight whose gradient's square overflows") {
  const Parameter w(tensor({3.0, -2.0}).to(float16));
  const LBFGS lbfgs({w}, {.line_search_fn = LineSearch::StrongWolfe});
  lbfgs.step([&] {
    lbfgs.zero_grad();
    Tensor loss = sum(tensor({500.0, 100.0}) * square(w.to(float32) - 1));
    loss.backward();
    return loss;
  });
  CHECK_CLOSE(w, ones({2}, float16), 1e-3);
}

TEST_CASE("an element that is assigned between steps wins over its master weight, and the others keep theirs") {
  for (const bool compiled : {false, true}) {
    const Parameter w(ones({2}, float16));
    const SGD sgd({w}, {.lr = 0x1p-13});
    const std::function<void()> step = step_of(sgd, compiled);
    w.set_grad(ones({2}));
    step();
    w.assign(tensor({1.0, 5.0}));
    step();
    CHECK_SAME(sgd.state_dict().at("state.0.float32_master"), tensor({1 - 0x1p-12, 5 - 0x1p-13}));
    CHECK_SAME(w, tensor({1.0, 5.0}).to(float16));
  }
}

TEST_CASE("Lookahead and L-BFGS start from a float16 weight that was assigned") {
  const Parameter w(zeros({1}, float16));
  const std::vector<Optimizer> optimizers{Lookahead(SGD({w}, {.lr = 2}), {.k = 1}), LBFGS({w}, {.max_iter = 1})};
  for (const Optimizer& optimizer : optimizers) {
    w.assign(tensor({10.0}));
    w.set_grad(ones({1}));
    optimizer.step([] { return scalar(1.0); });
    CHECK_SAME(w, full({1}, 9, float16));
  }
}

TEST_CASE("float16 training resumes to the same bits, whether the weights or the optimizer load first") {
  for (const auto* cases : {&optimizer_cases(), &lbfgs_cases()}) {
    for (const OptimizerCase& test : *cases) {
      CAPTURE(test.python);
      const Problem unbroken(float16), early(float16), late(float16);
      const Optimizer first = test.make(unbroken.parameters());
      const Optimizer second = test.make(early.parameters()), third = test.make(late.parameters());
      unbroken.train(first, 2);
      early.copy_parameters(unbroken);
      second.load_state_dict(first.state_dict());
      third.load_state_dict(first.state_dict());
      late.copy_parameters(unbroken);
      unbroken.train(first, 2);
      early.train(second, 2);
      late.train(third, 2);
      CHECK(same_state(second.state_dict(), first.state_dict()));
      CHECK(same_state(third.state_dict(), first.state_dict()));
      check_rounded(late.parameters(), unbroken.parameters());
    }
  }
}

TEST_CASE("an optimizer follows a net to float16 and back") {
  struct One : nn::Module<One> {
    Parameter w{ones({1})};
    GC_MEMBERS(w);
  };
  for (const bool compiled : {false, true}) {
    const One net;
    const SGD sgd(net.parameters(), {.lr = 0x1p-13});
    const std::function<void()> step = step_of(sgd, compiled);
    net.w.set_grad(ones({1}));
    step();
    net.to(float16);
    for (int i = 0; i < 4; ++i) step();
    CHECK_SAME(net.w, full({1}, 1 - 0x1p-11, float16));
    net.to(float32);
    step();
    CHECK_SAME(net.w, full({1}, 1 - 0x1p-11 - 0x1p-13));
    CHECK_FALSE(sgd.state_dict().contains("state.0.float32_master"));
  }
}

TEST_CASE("an optimizer's state loads between float16 and float32 parameters") {
  const Problem narrow(float16), wide(float32);
  const Adam first(narrow.parameters()), second(wide.parameters());
  narrow.train(first, 1);
  second.load_state_dict(first.state_dict());
  CHECK_SAME(second.state_dict().at("state.0.exp_avg"), first.state_dict().at("state.0.exp_avg"));
  wide.train(second, 1);
  first.load_state_dict(second.state_dict());
  CHECK_SAME(first.state_dict().at("state.0.exp_avg"), second.state_dict().at("state.0.exp_avg"));
}

TEST_CASE("float16 gradients are clipped by a norm and a factor that float16 cannot hold") {
  const Parameter w(zeros({4}, float16));
  w.set_grad(full({4}, 0x1p15));
  CHECK_SAME(clip_grad_norm_({w}, 0x1p-10), scalar(0x1p16));
  CHECK_SAME(w.grad(), full({4}, 0x1p-11, float16));
}
