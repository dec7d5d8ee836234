#include "support.h"

namespace gradcast::detail {
namespace {

Tensor as_index(const char* op, const Tensor& index) {
  if (index.dtype() != int64 && index.dtype() != int32)
    fail(op, ": found ", index.dtype(), " indices, expected int64 or int32");
  return index.to(int64);
}

void check_index_shape(const OpCall& call) {
  const Tensor &x = call.in[0], &index = call.in[1];
  bool fits = x.dim() == index.dim();
  for (int axis = 0; fits && axis < x.dim(); ++axis) {
    if (axis == call.get<AlongAxis>().axis) continue;
    const Dim used = index.size(axis), size = x.size(axis);
    const bool is_whole = constant_of(used) != 1 && try_to_unify(call.kind, used, size);
    fits = is_whole || require(at_most(used, size), call.kind);
  }
  if (!fits) {
    fail(call.kind, ": found indices of shape ", index.shape(), " for a tensor of shape ", x.shape(),
         ", expected as many axes, and none larger except axis ", call.get<AlongAxis>().axis);
  }
}

// The indices' own axes take the place of the indexed one.
Shape selected_shape(const OpCall& call) {
  const Shape shape = call.in[0].shape();
  const int axis = call.get<AlongAxis>().axis;
  return joined(joined(part_of(shape, 0, axis), call.in[1].shape()), part_of(shape, axis + 1, shape.size()));
}

// Every source element meets every place, and `where` keeps infinities out of the places that they do not name.
Tensor add_by_comparing(const Tensor& x, int axis, const Tensor& index, const Tensor& source) {
  const Tensor names_place = index.unsqueeze(axis + 1) == along_axis(arange(x.size(axis)), axis + 1, x.dim() + 1);
  Tensor sums = where(names_place, source.unsqueeze(axis + 1), 0).sum(axis).to(x.dtype());
  for (int other = 0; other < x.dim(); ++other) {
    const Dim missing = x.size(other) - sums.size(other);
    if (!always_equal(missing, 0)) sums = cat({sums, zeros(with_size(sums.shape(), other, missing), x.dtype())}, other);
  }
  return x + sums;
}

Tensor scatter_slices(const Tensor& x, int axis, const Tensor& index, const Tensor& source) {
  const Shape shape = with_size(x.shape(), axis, index.numel());
  return scatter_add(x, axis, along_axis(index.flatten(), axis, x.dim()).expand(shape), source.reshape(shape));
}

}  // namespace

// SliceGrad's size arguments are the slice's first index and the size of the whole axis.
ValueTypes infer(IndexOp op, const OpCall& call) {
  const Tensor& x = call.in[0];
  switch (op) {
    case IndexOp::SliceGrad: return {{x.dtype(), with_size(x.shape(), call.get<AlongAxis>().axis, call.sizes[1])}};
    case IndexOp::Gather: check_index_shape(call); return {{x.dtype(), call.in[1].shape()}};
    case IndexOp::Scatter:
    case IndexOp::ScatterAdd:
      check_index_shape(call);
      require_shape(call.kind, "the source", call.in[2], call.in[1].shape());
      return {type_of(x)};
    case IndexOp::IndexSelect: return {{x.dtype(), selected_shape(call)}};
    case IndexOp::IndexAdd:
      if (call.in[2].dtype() != x.dtype())
        fail("index_add: found ", x.dtype(), " and a source of ", call.in[2].dtype(), ", expected one type");
      require_shape(call.kind, "the source", call.in[2], selected_shape(call));
      return {type_of(x)};
  }
  unknown_op();
}

Tensors gradient(IndexOp op, const GradientCall& call) {
  const Tensor& grad = call.grad();
  const int axis = call.get<AlongAxis>().axis;
  switch (op) {
    case IndexOp::SliceGrad:
      return {run_op(OpKind::Slice, {grad}, call.attributes, {call.sizes[0], call.in[0].size(axis)})};
    case IndexOp::Gather: return {scatter_add(zeros_like(call.in[0]), axis, call.in[1], grad)};
    case IndexOp::ScatterAdd: return {grad, {}, call.when_needed(2, [&] { return gather(grad, axis, call.in[1]); })};
    case IndexOp::Scatter:
      return {call.when_needed(0, [&] { return scatter(grad, axis, call.in[1], 0); }), {}, call.when_needed(2, [&] {
                return gather(grad, axis, call.in[1]);
              })};
    case IndexOp::IndexSelect: return {index_add(zeros_like(call.in[0]), axis, call.in[1], grad)};
    case IndexOp::IndexAdd:
      return {grad, {}, call.when_needed(2, [&] { return index_select(grad, axis, call.in[1]); })};
  }
  unknown_op();
}

Outputs decompose(IndexOp op, const OpCall& call) {
  switch (op) {
    case IndexOp::Gather:
    case IndexOp::Scatter:
    case IndexOp::IndexSelect: return {};
    case IndexOp::ScatterAdd: return {add_by_comparing(call.in[0], call.get<AlongAxis>().axis, call.in[1], call.in[2])};
    case IndexOp::IndexAdd: return {scatter_slices(call.in[0], call.get<AlongAxis>().axis, call.in[1], call.in[2])};
    case IndexOp::SliceGrad: {
      const Tensor& grad = call.in[0];
      const auto [axis, step] = call.get<AlongAxis>();
      const Tensor index = arange(grad.size(axis)) * step + call.sizes[0];
      return {index_add(zeros(with_size(grad.shape(), axis, call.sizes[1]), grad.dtype()), axis, index, grad)};
    }
  }
  unknown_op();
}

}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Tensor gather(const Tensor& x, int axis, const Tensor& index) {
  axis = checked_axis("gather", axis, x.dim());
  return with_an_axis(as_index("gather", index), [&](const Tensor& indices) {
    return run_op(OpKind::Gather, {x.dim() == 0 ? x.reshape({1}) : x, indices}, AlongAxis{axis});
  });
}

static Tensor scattered(OpKind kind, const Tensor& x, int axis, const Tensor& index, const Tensor& source) {
  if (x.dim() == 0) return scattered(kind, x.flatten(), axis, index.flatten(), source.flatten()).reshape({});
  if (source.dtype() != x.dtype())
    fail(kind, ": found ", x.dtype(), " and a source of ", source.dtype(), ", expected one type");
  // As in PyTorch, the source may be larger than the indices.
  Tensor used = source;
  for (int other = 0; other < std::min(index.dim(), source.dim()); ++other) {
    const Dim count = index.size(other), size = source.size(other);
    if (!try_to_unify(kind, count, size) && require(at_most(count, size), kind)) used = used.narrow(other, 0, count);
  }
  return run_op(kind, {x, as_index("scatter", index), used}, AlongAxis{checked_axis("scatter", axis, x.dim())});
}

Tensor scatter_add(const Tensor& x, int axis, const Tensor& index, const Tensor& source) {
  return scattered(OpKind::ScatterAdd, x, axis, index, source);
}

Tensor scatter(const Tensor& x, int axis, const Tensor& index, const Operand& source) {
  const bool is_number = TensorAccess::is_number(source);
  return scattered(OpKind::Scatter, x, axis, index,
                   is_number ? full(index.shape(), source, x.dtype()) : TensorAccess::tensor(source));
}

Tensor index_select(const Tensor& x, int axis, const Tensor& index) {
  if (x.dim() == 0) fail("index_select: a 0-d tensor has no axis to select along");
  return run_op(OpKind::IndexSelect, {x, as_index("index_select", index)},
                AlongAxis{checked_axis("index_select", axis, x.dim())});
}

Tensor index_add(const Tensor& x, int axis, const Tensor& index, const Tensor& source) {
  if (x.dim() == 0) fail("index_add: a 0-d tensor has no axis to add along");
  return run_op(OpKind::IndexAdd, {x, as_index("index_add", index), source},
                AlongAxis{checked_axis("index_add", axis, x.dim())});
}

Tensor embedding(const Tensor& index, const Tensor& weight, std::optional<int64_t> padding_idx) {
  if (weight.dim() != 2) fail("embedding: the weight has shape ", weight.shape(), ", expected [count, features]");
  Tensor rows = index_select(weight, 0, as_index("embedding", index));
  if (!padding_idx || !rows.requires_grad()) return rows;
  const Dim count = weight.size(0);
  if (!require(at_least(*padding_idx, -count) && below(*padding_idx, count), "embedding"))
    fail("embedding: the padding index ", *padding_idx, " is out of range for ", count, " rows");
  return where((index == from_front(*padding_idx, count)).unsqueeze(-1), rows.detach(), rows);
}

Tensor one_hot(const Tensor& index, const Dim& num_classes) {
  const Tensor places = as_index("one_hot", index).unsqueeze(-1);
  return scatter(zeros(joined(index.shape(), {num_classes}), int64), -1, places, 1);
}

static Tensor diagonal_of_each(const char* op, const Tensor& x) {
  if (x.dim() < 2) fail(op, ": found shape ", x.shape(), ", expected at least 2 axes");
  return arange(x.size(-1)) - arange(x.size(-2)).unsqueeze(1);
}

Tensor triu(const Tensor& x, const Dim& diagonal) { return where(diagonal_of_each("triu", x) >= diagonal, x, false); }
Tensor tril(const Tensor& x, const Dim& diagonal) { return where(diagonal_of_each("tril", x) <= diagonal, x, false); }

}  // namespace gradcast
