#include "problem.h"

namespace testing {

using namespace optim;

namespace {

template <class Options>
OptimizerCase one_group(const std::string& python, const Options& options, double tolerance = 1e-9) {
  return {python, [=](const Tensors& p) { return OptimizerWith<Options>(p, options); }, tolerance};
}

/// The first and the last parameter have `options`, in groups of their own, and the middle one has `middle`.
template <class Options>
OptimizerCase three_groups(const std::string& name, const std::string& python, const Options& options,
                           const std::string& python_middle, const Options& middle, double tolerance = 1e-9) {
  return {name + "([dict(params=[w], " + python + "), dict(params=[b], " + python_middle + "), dict(params=[gain], " +
              python + ")])",
          [=](const Tensors& p) {
            OptimizerWith<Options> optimizer({p[0]}, options);
            optimizer.add_param_group({p[1]}, middle);
            optimizer.add_param_group({p[2]});
            return optimizer;
          },
          tolerance};
}

OptimizerCase lbfgs(const std::string& python, const LBFGSOptions& options, double tolerance = 1e-7) {
  return {python, [=](const Tensors& p) { return LBFGS(p, options); }, tolerance};
}

// PyTorch keeps NAdam's product of momenta in float32.
constexpr double nadam_tolerance = 1e-6;

}  // namespace

const std::vector<OptimizerCase>& optimizer_cases() {
  static const std::vector<OptimizerCase> cases{
      one_group("SGD(p)", SGDOptions{}),
      one_group("SGD(p, 0.05, 0.9, 0, 0.01, True)", SGDOptions{0.05, 0.9, 0, 0.01, true}),
      three_groups("SGD", "lr=0.05, momentum=0.8, dampening=0.3", SGDOptions{0.05, 0.8, 0.3}, "maximize=True",
                   {.maximize = true}),

      one_group("Adam(p)", AdamOptions{}),
      one_group("Adam(p, 0.05, (0.8, 0.7), 1e-3, 0.1, True)", AdamOptions{0.05, {0.8, 0.7}, 1e-3, 0.1, true}),
      three_groups("Adam", "lr=0.02, weight_decay=0.1", AdamOptions{.lr = 0.02, .weight_decay = 0.1}, "maximize=True",
                   {.maximize = true}),

      one_group("AdamW(p)", AdamWOptions{}),
      one_group("AdamW(p, 0.05, (0.8, 0.7), 1e-3, 0.1, True)", AdamWOptions{0.05, {0.8, 0.7}, 1e-3, 0.1, true}),
      three_groups("AdamW", "lr=0.02, weight_decay=0.3", AdamWOptions{.lr = 0.02, .weight_decay = 0.3},
                   "weight_decay=0, maximize=True", {.weight_decay = 0, .maximize = true}),

      one_group("NAdam(p)", NAdamOptions{}, nadam_tolerance),
      one_group("NAdam(p, 0.02, (0.8, 0.9), 1e-3, 0.1, 0.05, True)",
                NAdamOptions{0.02, {0.8, 0.9}, 1e-3, 0.1, 0.05, true}, nadam_tolerance),
      three_groups("NAdam", "weight_decay=0.1", NAdamOptions{.weight_decay = 0.1}, "maximize=True", {.maximize = true},
                   nadam_tolerance),

      one_group("RAdam(p)", RAdamOptions{}),
      one_group("RAdam(p, 0.05, (0.8, 0.9), 1e-3, 0.1, True)", RAdamOptions{0.05, {0.8, 0.9}, 1e-3, 0.1, true}),
      three_groups("RAdam", "weight_decay=0.1", RAdamOptions{.weight_decay = 0.1}, "betas=(0.5, 0.5), maximize=True",
                   {.betas = {0.5, 0.5}, .maximize = true}),

      one_group("RMSprop(p)", RMSpropOptions{}),
      one_group("RMSprop(p, 0.005, 0.9, 1e-3, 0.1, 0.5, True)", RMSpropOptions{0.005, 0.9, 1e-3, 0.1, 0.5, true}),
      three_groups("RMSprop", "momentum=0.5", RMSpropOptions{.momentum = 0.5}, "centered=True, maximize=True",
                   {.centered = true, .maximize = true}),

      one_group("Adagrad(p)", AdagradOptions{}),
      one_group("Adagrad(p, 0.1, 0.05, 0.1, 0.2, 1e-3)", AdagradOptions{0.1, 0.05, 0.1, 0.2, 1e-3}),
      three_groups("Adagrad", "lr=0.1", AdagradOptions{.lr = 0.1}, "maximize=True", {.maximize = true}),

      one_group("Adadelta(p)", AdadeltaOptions{}),
      one_group("Adadelta(p, 0.5, 0.8, 1e-3, 0.1)", AdadeltaOptions{0.5, 0.8, 1e-3, 0.1}),
      three_groups("Adadelta", "rho=0.5", AdadeltaOptions{.rho = 0.5}, "maximize=True", {.maximize = true}),

      one_group("Rprop(p)", RpropOptions{}),
      one_group("Rprop(p, 0.02, (0.4, 1.5), (1e-3, 0.05))", RpropOptions{0.02, {0.4, 1.5}, {1e-3, 0.05}}),
      three_groups("Rprop", "lr=0.003", RpropOptions{.lr = 0.003}, "step_sizes=(0, 0.02), maximize=True",
                   {.step_sizes = {0, 0.02}, .maximize = true}),

      one_group("LAMB(p)", LAMBOptions{}),
      one_group("LAMB(p, 0.02, (0.8, 0.9), 1e-3, 0.1)", LAMBOptions{0.02, {0.8, 0.9}, 1e-3, 0.1}),
      three_groups("LAMB", "weight_decay=0.1", LAMBOptions{.weight_decay = 0.1}, "lr=0.05", {.lr = 0.05}),

      one_group("AdaBound(p)", AdaBoundOptions{}),
      one_group("AdaBound(p, 0.01, (0.8, 0.9), 0.2, 0.1, 1e-3, 0.1)",
                AdaBoundOptions{0.01, {0.8, 0.9}, 0.2, 0.1, 1e-3, 0.1}),
      three_groups("AdaBound", "gamma=0.5", AdaBoundOptions{.gamma = 0.5}, "lr=0.1, gamma=0.2",
                   {.lr = 0.1, .gamma = 0.2}),

      {"Lookahead(Adam(p, 0.05))", [](const Tensors& p) { return Lookahead(Adam(p, {0.05})); }},
      {"Lookahead(Lookahead(SGD(p, 0.1, 0.9), 7, 0.8), 8, 0.3)",
       [](const Tensors& p) {
         return Lookahead(Lookahead(SGD(p, {0.1, 0.9}), {7, 0.8}), {8, 0.3});
       }},
  };
  return cases;
}

const std::vector<OptimizerCase>& lbfgs_cases() {
  constexpr LineSearch wolfe = LineSearch::StrongWolfe;
  static const std::vector<OptimizerCase> cases{
      lbfgs("LBFGS(p)", {}),
      lbfgs("LBFGS(p, 0.1, 1, history_size=4)", {.lr = 0.1, .max_iter = 1, .history_size = 4}),
      lbfgs("LBFGS(p, 0.2, 5, 3, 1e-3, 1e-6, 3)", {0.2, 5, 3, 1e-3, 1e-6, 3}),
      lbfgs("LBFGS(p, line_search_fn='strong_wolfe')", {.line_search_fn = wolfe}),
      // First guesses that are far too short and far too long make the search extend and zoom. These stop early, since
      // near the minimum rounding decides which points are tried.
      lbfgs("LBFGS(p, 1e-3, 1, 9, 5e-3, 1e-9, 2, 'strong_wolfe')", {1e-3, 1, 9, 5e-3, 1e-9, 2, wolfe}),
      lbfgs("LBFGS(p, 300, 2, 9, 1e-3, 1e-9, 2, 'strong_wolfe')", {300, 2, 9, 1e-3, 1e-9, 2, wolfe}),
      {"Lookahead(LBFGS(p, 0.1, 1), 4)",
       [](const Tensors& p) {
         return Lookahead(LBFGS(p, {0.1, 1}), {4});
       },
       1e-7},
  };
  return cases;
}

}  // namespace testing
