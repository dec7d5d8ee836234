#include "recurrent_cell.h"

namespace gradcast::detail::importing::layers {
namespace {

struct ActivationKind {
  std::string_view name;
  int parameters;
  double alpha, beta;
  Tensor (*apply)(const Tensor& x, double alpha, double beta);
};

constexpr ActivationKind activation_kinds[] = {
    {"relu", 0, 0, 0, [](const Tensor& x, double, double) { return relu(x); }},
    {"tanh", 0, 0, 0, [](const Tensor& x, double, double) { return tanh(x); }},
    {"sigmoid", 0, 0, 0, [](const Tensor& x, double, double) { return sigmoid(x); }},
    {"softsign", 0, 0, 0, [](const Tensor& x, double, double) { return x / (abs(x) + 1); }},
    {"softplus", 0, 0, 0, [](const Tensor& x, double, double) { return softplus(x); }},
    {"leakyrelu", 1, 0.01, 0, [](const Tensor& x, double alpha, double) { return leaky_relu(x, alpha); }},
    {"thresholdedrelu", 1, 1, 0, [](const Tensor& x, double alpha, double) { return where(x > alpha, x, 0); }},
    {"elu", 1, 1, 0, [](const Tensor& x, double alpha, double) { return elu(x, alpha); }},
    {"affine", 2, 1, 0, [](const Tensor& x, double alpha, double beta) { return x * alpha + beta; }},
    {"scaledtanh", 2, 1, 1, [](const Tensor& x, double alpha, double beta) { return tanh(x * beta) * alpha; }},
    {"hardsigmoid", 2, 0.2, 0.5,
     [](const Tensor& x, double alpha, double beta) { return clamp(x * alpha + beta, 0, 1); }},
};

Names usual_activations(int gates) {
  return gates == 4 ? Names{"sigmoid", "tanh", "tanh"} : gates == 3 ? Names{"sigmoid", "tanh"} : Names{"tanh"};
}

// Only the functions that have an alpha or a beta take one from those lists.
std::vector<Activation> listed_activations(const Settings& settings, const Names& names) {
  const std::vector<float> none, alphas = settings.reals("activation_alpha", none),
                                 betas = settings.reals("activation_beta", none);
  auto alpha = alphas.begin(), beta = betas.begin();
  std::vector<Activation> activations;
  for (const std::string& given : names) {
    std::string name;
    for (const char letter : given) name += letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
    const auto* kind = std::find_if(std::begin(activation_kinds), std::end(activation_kinds),
                                    [&](const ActivationKind& known) { return known.name == name; });
    if (kind == std::end(activation_kinds)) fail("the activation '", given, "'");
    activations.push_back({name, kind->parameters > 0 && alpha != alphas.end() ? *alpha++ : kind->alpha,
                           kind->parameters > 1 && beta != betas.end() ? *beta++ : kind->beta, kind->apply});
  }
  return activations;
}

}  // namespace

RecurrentCell::RecurrentCell(const Settings& settings, int direction)
    : gates_(settings.node.op_type == "LSTM"  ? 4
             : settings.node.op_type == "GRU" ? 3
                                              : 1),
      clip_(settings.has("clip") ? std::optional(settings.real("clip")) : std::nullopt),
      linear_before_reset_(settings.flag("linear_before_reset")),
      input_forget_(settings.flag("input_forget")) {
  const Names usual = usual_activations(gates_), named = settings.texts("activations", Names());
  const std::vector<Activation> all = listed_activations(settings, named.empty() ? usual : named);
  const int64_t first = named.empty() ? 0 : direction * std::ssize(usual), end = first + std::ssize(usual);
  if (std::ssize(all) < end) fail("found the activations ", named, ", expected ", usual.size(), " for each direction");
  activations_.assign(all.begin() + first, all.begin() + end);
}

std::optional<Cell> RecurrentCell::fused() const {
  Names names;
  for (const Activation& activation : activations_) names.push_back(activation.name);
  if (clip_ || input_forget_ || (gates_ == 3 && !linear_before_reset_)) return std::nullopt;
  if (names == Names{"relu"}) return Cell::ReLU;
  if (names != usual_activations(gates_)) return std::nullopt;
  return gates_ == 4 ? Cell::LSTM : gates_ == 3 ? Cell::GRU : Cell::Tanh;
}

Tensor RecurrentCell::activated(int function, const Tensor& x, bool clipped) const {
  const Activation& activation = activations_[function];
  return activation.apply(clip_ && clipped ? clamp(x, -*clip_, *clip_) : x, activation.alpha, activation.beta);
}

Tensors RecurrentCell::step(const Tensor& from_input, const Tensors& state, const Tensor& weight, const Tensor& bias,
                            const Tensor& peepholes) const {
  const Tensor& h = state[0];
  const Dim hidden = h.size(1);
  const auto part = [&](const Tensor& x, int axis, int first, int count = 1) {
    return x.narrow(axis, hidden * first, hidden * count);
  };
  if (gates_ == 1) return {activated(0, from_input + linear(h, weight, bias))};
  if (gates_ == 3) {
    const auto from_hidden = [&](const Tensor& x, int first, int count) {
      return linear(x, part(weight, 0, first, count), part(bias, 0, first, count));
    };
    const Tensor gates = activated(0, part(from_input, 1, 0, 2) + from_hidden(h, 0, 2)), reset = part(gates, 1, 1);
    const Tensor remembered = linear_before_reset_ ? reset * from_hidden(h, 2, 1) : from_hidden(reset * h, 2, 1);
    return {lerp(activated(1, part(from_input, 1, 2) + remembered), h, part(gates, 1, 0))};
  }
  const Tensor sums = from_input + linear(h, weight, bias);
  const auto gate = [&](int index, const Tensor& c) {
    return activated(0,
                     peepholes.defined() ? part(sums, 1, index) + part(peepholes, 0, index) * c : part(sums, 1, index));
  };
  const Tensor admit = gate(0, state[1]), keep = input_forget_ ? 1 - admit : gate(2, state[1]);
  const Tensor c = keep * state[1] + admit * activated(1, part(sums, 1, 3));
  return {gate(1, c) * activated(2, c, false), c};
}

}  // namespace gradcast::detail::importing::layers
