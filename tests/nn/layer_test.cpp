#include <limits>

#include "layer_table.h"

using namespace testing;
using namespace gradcast::nn;

namespace {

Tensor row_numbers(const Shape& shape) { return randint(0, 7, shape); }
Tensor probabilities(const Shape& shape) { return rand(shape) * 0.9 + 0.05; }

template <class Loss>
void loss_case(const std::string& torch, const Loss& loss, const LayerInput& target = {B, T, 3}) {
  const auto call = [&](const Tensors& in) { return Tensors{loss(in[0], in[1])}; };
  // Our losses keep their weights in their options, so there is no state to load.
  claim_layer("nn.Identity()", loss, call, {{B, T, 3}, target}, torch + "(x, y)");
}

}  // namespace

JUDGED_CASE("activations") {
  const LayerInput wide([](const Shape& shape) { return randn(shape) * 5; }, {B, 3, T});
  layer_case("nn.GELU()", GELU(), wide);
  layer_case("nn.GELU('tanh')", GELU(Approximate::Tanh), wide);
  layer_case("nn.SiLU()", SiLU(), wide);
  layer_case("nn.ELU()", ELU(), wide);
  layer_case("nn.ELU(0.3)", ELU(0.3), wide);
  layer_case("nn.LeakyReLU()", LeakyReLU(), wide);
  layer_case("nn.LeakyReLU(0.2)", LeakyReLU(0.2), wide);
  layer_case("nn.PReLU()", PReLU(), wide);
  layer_case("nn.PReLU(3)", PReLU(3), wide);
  layer_case("nn.Softplus()", Softplus(), wide);
  layer_case("nn.Softplus(2, 8)", Softplus(2, 8), wide);
  layer_case("nn.Hardswish()", Hardswish(), wide);
  layer_case("nn.Hardsigmoid()", Hardsigmoid(), wide);
  layer_case("nn.ReLU6()", ReLU6(), wide);
}

JUDGED_CASE("convolutions") {
  layer_case("nn.Conv1d(4, 4, 3, groups=4)", Conv1d(4, 4, 3, {.groups = 4}), {B, 4, T});
  layer_case("nn.Conv1d(2, 3, 4, padding='same', padding_mode='circular')",
             Conv1d(2, 3, 4, {.padding = same_padding, .padding_mode = PadMode::Circular}), {B, 2, T});
  layer_case("nn.Conv2d(2, 3, 3, 2, (2, 1), padding_mode='reflect')",
             Conv2d(2, 3, 3, {.stride = 2, .padding = {2, 1}, .padding_mode = PadMode::Reflect}), {B, 2, T, S});
  layer_case("nn.Conv3d(2, 3, (3, 2, 1), 2, 1)", Conv3d(2, 3, {3, 2, 1}, {2, 1}), {B, 2, T, S, 3});
  layer_case("nn.ConvTranspose1d(4, 6, 3, 2, 1, 1, 2, False, 3)", ConvTranspose1d(4, 6, 3, {2, 1, 1, 2, false, 3}),
             {B, 4, T});
  layer_case("nn.ConvTranspose2d(2, 3, (3, 2), 2)", ConvTranspose2d(2, 3, {3, 2}, {.stride = 2}), {B, 2, T, S});
  layer_case("nn.ConvTranspose3d(2, 3, 2)", ConvTranspose3d(2, 3, 2), {B, 2, T, S, 2});
}

JUDGED_CASE("pools, padding and resizing") {
  layer_case("nn.MaxPool3d(2)", MaxPool3d(2), {B, 2, T, S, 4});
  layer_case("nn.AvgPool3d(3, 2, 1)", AvgPool3d(3, {2, 1}), {B, 2, T, S, 4});
  layer_case("nn.AdaptiveAvgPool1d(3)", AdaptiveAvgPool1d(3), {B, 2, 5});
  layer_case("nn.AdaptiveAvgPool2d(1)", AdaptiveAvgPool2d(1), {B, 2, T, S});
  layer_case("nn.AdaptiveAvgPool3d((1, 2, 3))", AdaptiveAvgPool3d({1, 2, 3}), {B, 2, 3, 4, 5});
  layer_case("nn.AdaptiveMaxPool1d(1)", AdaptiveMaxPool1d(1), {B, 2, T});
  layer_case("nn.AdaptiveMaxPool2d((2, 3))", AdaptiveMaxPool2d({2, 3}), {B, 2, 4, 5});
  layer_case("nn.AdaptiveMaxPool3d(2)", AdaptiveMaxPool3d(2), {B, 2, 3, 4, 5});
  layer_case("nn.ConstantPad2d((1, 0, 2, 3), 0.5)", Pad({1, 0, 2, 3}, {.value = 0.5}), {B, 2, T, S});
  layer_case("nn.ReplicationPad1d((2, 1))", Pad({2, 1}, {PadMode::Replicate}), {B, 2, T});
  layer_case("nn.Upsample(scale_factor=2)", Upsample({.scale_factor = {2}}), {B, 2, T, S});
  layer_case("nn.Upsample((7, 3), mode='bilinear')", Upsample({.size = {7, 3}, .mode = Interpolation::Linear}),
             {B, 2, T, S});
}

JUDGED_CASE("norms and embeddings") {
  layer_case("nn.BatchNorm3d(3)", BatchNorm3d(3), {B, 3, T, S, 2});
  layer_case("nn.LayerNorm(5)", LayerNorm(5), {B, T, 5});
  layer_case("nn.LayerNorm((3, 5), 0.1, bias=False)", LayerNorm({3, 5}, {.eps = 0.1, .bias = false}), {B, 3, 5});
  layer_case("nn.LayerNorm(5, elementwise_affine=False)", LayerNorm(5, {.elementwise_affine = false}), {B, 5});
  layer_case("nn.RMSNorm(5)", RMSNorm(5), {B, T, 5});
  layer_case("nn.RMSNorm((3, 5), 0.1, False)", RMSNorm({3, 5}, {0.1, false}), {B, 3, 5});
  layer_case("nn.GroupNorm(2, 6)", GroupNorm(2, 6), {B, 6, T});
  layer_case("nn.GroupNorm(3, 6, 0.1, False)", GroupNorm(3, 6, {0.1, false}), {B, 6, T, S});
  layer_case("nn.InstanceNorm1d(3)", InstanceNorm1d(3), {B, 3, T});
  layer_case("nn.InstanceNorm1d(3, affine=True)", InstanceNorm1d(3, {.affine = true}), {3, T});
  layer_case("nn.InstanceNorm2d(3, 0.1, 0.3, True, True)", InstanceNorm2d(3, {0.1, 0.3, true, true}), {B, 3, T, S});
  layer_case("nn.InstanceNorm3d(3)", InstanceNorm3d(3), {B, 3, T, S, 2});
  layer_case("nn.Embedding(7, 3)", Embedding(7, 3), {row_numbers, {B, T}});
  layer_case("nn.Embedding(7, 3, -2)", Embedding(7, 3, {.padding_idx = -2}), {row_numbers, {B, T, S}});
}

JUDGED_CASE("losses") {
  const LayerInput soft(probabilities, {B, T, 3});
  loss_case("nn.L1Loss()", L1Loss());
  loss_case("nn.HuberLoss()", HuberLoss());
  loss_case("nn.HuberLoss('none', 2.5)", HuberLoss({Reduction::None, 2.5}));
  loss_case("nn.SmoothL1Loss()", SmoothL1Loss());
  loss_case("nn.SmoothL1Loss(reduction='sum', beta=2.5)", SmoothL1Loss({Reduction::Sum, 2.5}));
  loss_case("nn.SmoothL1Loss(beta=0)", SmoothL1Loss({.beta = 0}));
  loss_case("nn.BCEWithLogitsLoss()", BCEWithLogitsLoss(), soft);
  loss_case("nn.BCEWithLogitsLoss(torch.tensor([1, 2, 0.5]), reduction='none', pos_weight=torch.tensor([3, 0.25, 1]))",
            BCEWithLogitsLoss({tensor({1.0, 2.0, 0.5}), Reduction::None, tensor({3.0, 0.25, 1.0})}), soft);
  loss_case("nn.KLDivLoss(reduction='sum')", KLDivLoss({Reduction::Sum}), soft);
  loss_case("nn.KLDivLoss(reduction='batchmean')", KLDivLoss({.reduction = Reduction::BatchMean}), soft);
  loss_case("nn.KLDivLoss(reduction='none', log_target=True)", KLDivLoss({Reduction::None, true}));
}

TEST_CASE("losses are right at their awkward points") {
  const Tensor logits = tensor({0.0, 0.0, 200.0, -200.0}).requires_grad_();
  const Tensor losses =
      binary_cross_entropy_with_logits(logits, tensor({true, false, false, true}), {.reduction = Reduction::None});
  CHECK_CLOSE(losses, tensor({0.693147, 0.693147, 200.0, 200.0}));
  CHECK_CLOSE(grad(losses.sum(), logits), tensor({-0.5, 0.5, 1.0, -1.0}));
  CHECK_CLOSE(kl_div(tensor({-1.0, -2.0}), tensor({0.0, 1.0}), {Reduction::None}), tensor({0.0, 2.0}));

  const Tensor error = tensor({0.0, 1.0, -std::numeric_limits<double>::infinity()}).requires_grad_();
  CHECK_SAME(grad(l1_loss(error, zeros({3}), {Reduction::Sum}), error), tensor({0.0, 1.0, -1.0}));
  CHECK_SAME(grad(huber_loss(error, zeros({3}), {Reduction::Sum}), error), tensor({0.0, 1.0, -1.0}));
}

TEST_CASE("Dropout2d drops whole channels, in training only") {
  manual_seed(1);
  const Dropout2d drop(0.25);
  const Tensor x = ones({20, 50, 2, 2}), y = drop(x), first = y.narrow(2, 0, 1).narrow(3, 0, 1);
  CHECK_SAME(y, first.expand(x.shape()));
  CHECK_CLOSE((first == 0).to(float32).mean(), scalar(0.25), 0.03);
  CHECK_CLOSE(max(y), scalar(4.0 / 3));
  CHECK_SAME(drop.in_eval_mode()(x), x);
}

TEST_CASE("mistakes with layers and losses are named") {
  CHECK_ERROR("ConvTranspose2d: 3 input and 4 output channels cannot be split into 2",
              ConvTranspose2d(3, 4, 1, {.groups = 2}));
  CHECK_ERROR("Conv3d: found the kernel size [2, 2], expected 1 or 3", Conv3d(1, 1, {2, 2}));
  CHECK_ERROR("same_padding at stride 1",
              Conv1d(1, 1, 3, {2, same_padding, 1, 1, true, PadMode::Reflect})(ones({1, 1, 8})));
  CHECK_ERROR("5 channels cannot be split into 2 groups", GroupNorm(2, 5));
  CHECK_ERROR("InstanceNorm2d: found an input of shape [3, 4], expected 3 or 4 axes", InstanceNorm2d(3)(ones({3, 4})));
  CHECK_ERROR("Dropout2d: found an input of shape [3, 4]", Dropout2d()(ones({3, 4})));
  CHECK_ERROR("padding index 7, expected -7 to 6", Embedding(7, 2, {7}));
  CHECK_ERROR("found delta = 0", huber_loss(ones({2}), ones({2}), {.delta = 0}));
  CHECK_ERROR("found beta = -1", smooth_l1_loss(ones({2}), ones({2}), {.beta = -1}));
  CHECK_ERROR("pos_weight of shape [2, 1], expected it to broadcast to [2]",
              binary_cross_entropy_with_logits(ones({2}), ones({2}), {.pos_weight = ones({2, 1})}));
}
