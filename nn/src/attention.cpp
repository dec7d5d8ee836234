#include <gradcast/nn/attention.h>
#include <gradcast/nn/init.h>
#include <gradcast/ops.h>

#include <array>
#include <limits>

#include "autograd/node.h"

namespace gradcast::nn {

using namespace detail;

namespace {

/// Queries, keys and values.
using Triple = std::array<Tensor, 3>;

Parameter xavier_parameter(const char* name, const Shape& shape, void (*initialize)(const Tensor&, double)) {
  Parameter parameter(zeros(shape), name);
  initialize(parameter, 1);
  return parameter;
}

void check_inputs(const MultiheadAttention& layer, const Triple& inputs) {
  const auto& [query, key, value] = inputs;
  const int64_t width = layer.out_proj.weight.size(0).value();
  const Shape features{width, layer.options.kdim.value_or(width), layer.options.vdim.value_or(width)};
  const auto equal = [](const Dim& a, const Dim& b) { return require_equal(OpKind::MatMul, a, b); };
  const int rank = query.dim(), batch_axis = layer.options.batch_first ? 0 : 1;
  bool fits = rank == 2 || rank == 3;
  for (int i = 0; fits && i < 3; ++i) fits = inputs[i].dim() == rank && equal(inputs[i].size(-1), features[i]);
  for (int axis = 0; fits && axis < rank - 1; ++axis) fits = equal(key.size(axis), value.size(axis));
  if (!fits || (rank == 3 && !equal(query.size(batch_axis), key.size(batch_axis)))) {
    fail("MultiheadAttention: found a query, key and value of shapes ", query.shape(), ", ", key.shape(), " and ",
         value.shape(), ", expected [", batch_axis == 0 ? "batch, length" : "length, batch",
         ", features] or [length, features] with the features ", features, ", one batch size and a value for each key");
  }
}

Triple projected(const MultiheadAttention& layer, const Triple& inputs) {
  const Dim width = layer.out_proj.weight.size(0);
  const auto third = [&](const Tensor& packed, int axis, int index) {
    return packed.defined() ? packed.narrow(axis, index * width, width) : packed;
  };
  if (layer.in_proj_weight.defined() && same_tensor(inputs[0], inputs[1]) && same_tensor(inputs[1], inputs[2])) {
    const Tensor all = linear(inputs[0], layer.in_proj_weight, layer.in_proj_bias);
    return {third(all, -1, 0), third(all, -1, 1), third(all, -1, 2)};
  }
  const Triple separate{layer.q_proj_weight, layer.k_proj_weight, layer.v_proj_weight};
  Triple results;
  for (int i = 0; i < 3; ++i) {
    const Tensor weight = separate[i].defined() ? separate[i] : third(layer.in_proj_weight, 0, i);
    results[i] = linear(inputs[i], weight, third(layer.in_proj_bias, 0, i));
  }
  return results;
}

/// From an input's layout to [batch, heads, length, features per head].
Tensor split_heads(const MultiheadAttention& layer, const Tensor& x) {
  if (x.dim() == 2) return split_heads(layer, x.unsqueeze(layer.options.batch_first ? 0 : 1));
  const Tensor split = x.reshape({x.size(0), x.size(1), layer.num_heads, x.size(2) / layer.num_heads});
  return split.permute(layer.options.batch_first ? Axes{0, 2, 1, 3} : Axes{1, 2, 0, 3});
}

Tensor merge_heads(const MultiheadAttention& layer, const Tensor& x, const Shape& shape) {
  return x.permute(layer.options.batch_first ? Axes{0, 2, 1, 3} : Axes{2, 0, 1, 3}).reshape(shape);
}

/// Keys or values with those appended that the options ask for.
Tensor extended(const MultiheadAttention& layer, Tensor x, const Tensor& learned) {
  const Shape one_more{x.size(0), x.size(1), 1, x.size(3)};
  if (learned.defined()) x = cat({x, split_heads(layer, learned).expand(one_more)}, 2);
  return layer.options.add_zero_attn ? cat({x, zeros(one_more, x.dtype())}, 2) : x;
}

Tensor as_scores(const char* name, const Tensor& mask, const Shape& expected, DType dtype) {
  if ((mask.dtype() != boolean && !is_floating_point(mask.dtype())) ||
      !require_equal(OpKind::Add, mask.shape(), expected)) {
    fail("MultiheadAttention: found a ", mask.dtype(), " ", name, " of shape ", mask.shape(),
         ", expected a bool or floating-point one of shape ", expected);
  }
  if (mask.dtype() != boolean) return mask.to(dtype);
  return where(mask, -std::numeric_limits<double>::infinity(), scalar(0, dtype));
}

/// What the masks together add to the scores of [batch, heads, queries, keys]; undefined if there are none.
Tensor combined_mask(const AttentionArguments& arguments, const Tensor& query, const Dim& keys, bool batched,
                     bool causal) {
  const Dim batch = query.size(0), heads = query.size(1), queries = query.size(2);
  Tensor total;
  const auto add = [&](const char* name, const Tensor& mask, const Shape& expected, const Shape& aligned) {
    const Tensor scores = as_scores(name, mask, expected, query.dtype()).reshape(aligned);
    total = total.defined() ? total + scores : scores;
  };
  if (const Tensor& mask = arguments.key_padding_mask; mask.defined())
    add("key_padding_mask", mask, batched ? Shape{batch, keys} : Shape{keys}, {batch, 1, 1, keys});
  if (const Tensor& mask = arguments.attn_mask; mask.defined() && mask.dim() == 3) {
    add("attn_mask", mask, {batch * heads, queries, keys}, {batch, heads, queries, keys});
  } else if (mask.defined()) {
    add("attn_mask", mask, {queries, keys}, {queries, keys});
  }
  if (causal) add("causal mask", arange(keys) > arange(queries).unsqueeze(1), {queries, keys}, {queries, keys});
  return total;
}

}  // namespace

MultiheadAttention::MultiheadAttention(int64_t embed_dim, int64_t num_heads, const MultiheadAttentionOptions& options)
    : num_heads(num_heads), options(options), out_proj(embed_dim, embed_dim, {options.bias}) {
  if (embed_dim < 1 || num_heads < 1 || embed_dim % num_heads != 0)
    fail("MultiheadAttention: ", embed_dim, " features cannot be split into ", num_heads, " heads");
  if (!(options.dropout >= 0 && options.dropout <= 1))
    fail("MultiheadAttention: found the dropout probability ", options.dropout, ", expected 0 to 1");
  const int64_t kdim = options.kdim.value_or(embed_dim), vdim = options.vdim.value_or(embed_dim);
  if (kdim == embed_dim && vdim == embed_dim) {
    in_proj_weight = xavier_parameter("in_proj_weight", {3 * embed_dim, embed_dim}, init::xavier_uniform_);
  } else {
    q_proj_weight = xavier_parameter("q_proj_weight", {embed_dim, embed_dim}, init::xavier_uniform_);
    k_proj_weight = xavier_parameter("k_proj_weight", {embed_dim, kdim}, init::xavier_uniform_);
    v_proj_weight = xavier_parameter("v_proj_weight", {embed_dim, vdim}, init::xavier_uniform_);
  }
  if (options.bias) {
    in_proj_bias = Parameter(zeros({3 * embed_dim}), "in_proj_bias");
    init::zeros_(in_proj_bias);  // A Sequential redraws a layer only if it knows how to make each of its slots.
    init::zeros_(out_proj.bias);
  }
  if (options.add_bias_kv) {
    bias_k = xavier_parameter("bias_k", {1, 1, embed_dim}, init::xavier_normal_);
    bias_v = xavier_parameter("bias_v", {1, 1, embed_dim}, init::xavier_normal_);
  }
}

std::tuple<Tensor, Tensor> MultiheadAttention::forward(const Tensor& query, const Tensor& key, const Tensor& value,
                                                       const AttentionArguments& arguments) const {
  check_inputs(*this, {query, key, value});
  const bool batched = query.dim() == 3;
  Triple heads = projected(*this, {query, key, value});
  for (Tensor& part : heads) part = split_heads(*this, part);
  const Tensor &q = heads[0], k = extended(*this, heads[1], bias_k), v = extended(*this, heads[2], bias_v);

  // The op is causal by itself only where nothing else is masked. Appended keys are never hidden.
  const int appended = (bias_k.defined() ? 1 : 0) + (options.add_zero_attn ? 1 : 0);
  const bool plain = appended == 0 && !arguments.attn_mask.defined() && !arguments.key_padding_mask.defined();
  Tensor mask = combined_mask(arguments, q, heads[1].size(2), batched, arguments.is_causal && !plain);
  if (mask.defined() && appended > 0) mask = pad(mask, {0, appended});
  const AttentionOptions attention{mask, is_training() ? options.dropout : 0, arguments.is_causal && plain};

  Tensor weights = arguments.need_weights ? attention_weights(q, k, attention) : Tensor();
  const Tensor mixed = weights.defined() ? matmul(weights, v) : scaled_dot_product_attention(q, k, v, attention);
  if (weights.defined() && arguments.average_attn_weights) weights = weights.mean(1);
  if (weights.defined() && !batched) weights = weights.squeeze(0);
  return {out_proj(merge_heads(*this, mixed, query.shape())), weights};
}

}  // namespace gradcast::nn
