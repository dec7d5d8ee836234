#include <gradcast/loss.h>

#include <cmath>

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
        return cross_entropy(x, y,
                             {.weight = tensor({1.0, 2.0, 0.5, 3.0}).to(x.dtype()).to(x.device()),
                              .ignore_index = 2,
                              .label_smoothing = 0.2});
      },
      "F.cross_entropy(x, y, x.new_tensor([1, 2, 0.5, 3]), ignore_index=2, label_smoothing=0.2)");
  op_case(
      "cross_entropy, probabilities", {{B, 3}, between(0, 1, {B, 3})},
      [](X x, X y) {
        return cross_entropy(x, y,
                             {.weight = tensor({1.0, 2.0, 0.5}).to(x.dtype()).to(x.device()), .label_smoothing = 0.1});
      },
      "F.cross_entropy(x, y, x.new_tensor([1, 2, 0.5]), label_smoothing=0.1)");
  op_case(
      "nll_loss", {{B, 4}, indices(4, {B})},
      [](X x, X y) { return nll_loss(x, y, {.ignore_index = 1, .reduction = Reduction::None}); },
      "F.nll_loss(x, y, ignore_index=1, reduction='none')");
});

static const OpCases statistics([] {
  op_case(
      "min", {{B, 5, 4}},
      [](X x) {
        return std::tuple{min(x), amin(x, {0, 2}), min(x, 1), argmin(x), argmin(x, -1, true)};
      },
      "x.min(), x.amin((0, 2)), x.min(1), x.argmin(), x.argmin(-1, True)")
      .also_in_integers();
  op_case(
      "prod", {{B, 3, 2}},
      [](X x) {
        return Tensors{prod(x, 1), prod(x, -1, true)};
      },
      "x.prod(1), x.prod(-1, True)")
      .also_in_integers();
  op_case(
      "prod, zeros", {whole(0, 2, {H, 3})}, [](X x) { return prod(x, 1); }, "x.prod(1)")
      .at_a_kink();
  op_case(
      "any and all", {mask({H, 2})},
      [](X x) {
        return Tensors{any(x, 1), all(x, 1, true), all(x)};
      },
      "x.any(1), x.all(1, True), x.all()");
  op_case(
      "var and stddev", {{B, 4, H}},
      [](X x) {
        return Tensors{var(x), var(x, {0, 2}, {0, true}), stddev(x, 1)};
      },
      "x.var(), x.var((0, 2), correction=0, keepdim=True), x.std(1)");
  op_case(
      "norm", {{B, 5}},
      [](X x) {
        return Tensors{norm(x), norm(x, 1, 1), norm(x, 3, 0, true), norm(x, INFINITY, 1), normalize(x)};
      },
      "x.norm(), x.norm(1, 1), x.norm(3, 0, True), x.norm(torch.inf, 1), F.normalize(x)");
  op_case(
      "norm, at zero", {whole(0, 1, {H, 2})},
      [](X x) {
        return Tensors{norm(x, 2, 1), norm(x, 3, 1), magnitude(x)};
      },
      "x.norm(2, 1), x.norm(3, 1), torch.view_as_complex(x).abs()")
      .at_a_kink();
  op_case(
      "logsumexp", {between(80, 100, {B, 5, 3})},
      [](X x) {
        return Tensors{logsumexp(x, 1), logsumexp(x, {0, 2}, true)};
      },
      "x.logsumexp(1), x.logsumexp((0, 2), True)");
  op_case(
      "cumsum", {{B, H, 2}},
      [](X x) {
        return Tensors{cumsum(x, 1), cumsum(x, -1)};
      },
      "x.cumsum(1), x.cumsum(-1)")
      .also_in_every_type();
  op_case(
      "sort and topk", {{B, H}},
      [](X x) {
        return std::tuple{sort(x), sort(x, 0, true), topk(x, 3), topk(x, x.size(1) / 2, 1, false)};
      },
      "x.sort(), x.sort(0, True), x.topk(3), x.topk(x.shape[1] // 2, 1, False)");
  op_case(
      "sort, ties", {whole(0, 2, {B, 19})},
      [](X x) {
        return Tensors{argsort(x), argsort(x, 1, true)};
      },
      "x.argsort(stable=True), x.argsort(dim=1, descending=True, stable=True)")
      .also_in_every_type();
});
