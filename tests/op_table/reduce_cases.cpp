#include <gradcast/loss.h>

#include "op_table.h"

using namespace testing;
using X = const Tensor&;

static const OpCases reductions([] {
  op_case(
      "sum", {{B, 5, 19}},
      [](X x) {
        return std::tuple{sum(x), sum(x, 0), sum(x, 1), sum(x, -1, true), sum(x, {0, 2})};
      },
      "x.sum(), x.sum(0), x.sum(1), x.sum(-1, True), x.sum((0, 2))")
      .also_in_every_type();
  op_case(
      "sum, long axes", {{B, 700, 3}},
      [](X x) {
        return std::tuple{sum(x), sum(x, 1)};
      },
      "x.sum(), x.sum(1)");
  op_case(
      "sum, empty", {{B, 0}},
      [](X x) {
        return std::tuple{sum(x), sum(x, 1), sum(x, 0)};
      },
      "x.sum(), x.sum(1), x.sum(0)");
  op_case(
      "sum, 0-d", {no_axes}, [](X x) { return sum(x, 0); }, "x.sum(0)");
  op_case(
      "mean", {{B, 5, H, 3}},
      [](X x) {
        return std::tuple{mean(x), mean(x, {2, 3}), mean(x, {0, 2, 3}, true)};
      },
      "x.mean(), x.mean((2, 3)), x.mean((0, 2, 3), True)");
  op_case(
      "max", {{B, 5, 19}},
      [](X x) {
        return std::tuple{max(x), amax(x, {0, 2}, true), max(x, 1), max(x, -1, true)};
      },
      "x.max(), x.amax((0, 2), True), x.max(1), x.max(-1, True)")
      .also_in_every_type();
  op_case(
      "max, ties", {whole(0, 2, {B, 7})},
      [](X x) {
        return std::tuple{max(x), amax(x, 1), max(x, 1)};
      },
      "x.max(), x.amax(1), x.max(1)")
      .at_a_kink();
  op_case(
      "argmax", {whole(-3, 3, {B, 5, 4})},
      [](X x) {
        return std::tuple{argmax(x), argmax(x, 1), argmax(x, 0, true)};
      },
      "x.argmax(), x.argmax(1), x.argmax(0, True)")
      .also_in_integers();
  op_case(
      "softmax, middle axis", {{B, 3, 4}}, [](X x) { return softmax(x, 1); }, "torch.softmax(x, 1)");
  op_case(
      "softmax, large values", {between(900, 910, {B, 37})}, [](X x) { return softmax(x, -1); },
      "torch.softmax(x, -1)");
  op_case(
      "log_softmax", {between(-60, 60, {B, 37})},
      [](X x) {
        return std::tuple{log_softmax(x, 1), log_softmax(x, 0)};
      },
      "x.log_softmax(1), x.log_softmax(0)");
});

static const OpCases losses([] {
  op_case(
      "mse_loss", {{B, 5}, {B, 5}},
      [](X x, X y) {
        return std::tuple{mse_loss(x, y), mse_loss(x, y, {Reduction::Sum}), mse_loss(x, y, {Reduction::None})};
      },
      "[F.mse_loss(x, y, reduction=r) for r in ('mean', 'sum', 'none')]");
  op_case(
      "cross_entropy", {{B, 10}, indices(10, {B})}, [](X x, X y) { return cross_entropy(x, y); },
      "F.cross_entropy(x, y)");
  op_case(
      "cross_entropy, one item", {{5}, indices(5, no_axes)}, [](X x, X y) { return cross_entropy(x, y); },
      "F.cross_entropy(x, y)");
  op_case(
      "cross_entropy, every option", {{B, 4, H}, indices(4, {B, H})},
      [](X x, X y) {
        return cross_entropy(
            x, y, {.weight = tensor({1.0, 2.0, 0.5, 3.0}).to(x.dtype()), .ignore_index = 2, .label_smoothing = 0.2});
      },
      "F.cross_entropy(x, y, x.new_tensor([1, 2, 0.5, 3]), ignore_index=2, label_smoothing=0.2)");
  op_case(
      "cross_entropy, probabilities", {{B, 3}, between(0, 1, {B, 3})},
      [](X x, X y) {
        return cross_entropy(x, y, {.weight = tensor({1.0, 2.0, 0.5}).to(x.dtype()), .label_smoothing = 0.1});
      },
      "F.cross_entropy(x, y, x.new_tensor([1, 2, 0.5]), label_smoothing=0.1)");
  op_case(
      "nll_loss", {{B, 4}, indices(4, {B})},
      [](X x, X y) { return nll_loss(x, y, {.ignore_index = 1, .reduction = Reduction::None}); },
      "F.nll_loss(x, y, ignore_index=1, reduction='none')");
});
