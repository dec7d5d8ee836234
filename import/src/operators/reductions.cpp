#include <algorithm>
#include <cmath>
#include <limits>

#include "arguments.h"
#include "autograd/run_op.h"
#include "kernels/dispatch.h"

// Operators that combine the elements along axes.
namespace gradcast::detail::importing {
namespace {

using Reducer = Tensor (*)(const Tensor&, const Axes&, bool);

template <Reducer reducer>
Tensors reduce_as_set(const Call& call) {
  const Tensor& x = call[0];
  const Ints listed = listed_ints(call, "axes", 1);
  // Without a reduction, the squares, logarithms and so on are still taken.
  if (listed.empty() && call.flag("noop_with_empty_axes")) return {reducer(x.unsqueeze(0), 0, false).to(x.dtype())};
  return {reducer(x, distinct_axes(listed, x.dim()), call.flag("keepdims", true)).to(x.dtype())};
}

Tensor as_wide_reals(const Tensor& x) { return x.to(is_floating_point(x.dtype()) ? working_type(x.dtype()) : float64); }

Dim reduced_count(const Tensor& x, const Axes& axes) {
  Dim count = 1;
  for (const int axis : axes) count = count * x.size(axis);
  return count;
}

Tensor end_of_range(DType dtype, bool highest) {
  if (is_floating_point(dtype)) return scalar(highest ? INFINITY : -INFINITY, dtype);
  return visit_dtype(dtype, [&]<class T>(Type<T>) {
    const T end = highest ? std::numeric_limits<T>::max() : std::numeric_limits<T>::lowest();
    return from_memory(&end, {});
  });
}

// Of no elements, the largest is the lowest value of the type.
template <Reducer reducer, bool largest>
Tensor extreme_of(const Tensor& x, const Axes& axes, bool keep) {
  const auto has_entries = [&](int axis) {
    return decide(at_least(x.size(axis), 1), "a reduction, which gives a constant for no elements");
  };
  if (std::all_of(axes.begin(), axes.end(), has_entries))
    return reducer(x.dtype() == boolean ? x.to(int32) : x, axes, keep);
  return full(sum(x, axes, keep).shape(), end_of_range(x.dtype(), !largest));
}

Tensor mean_in_own_type(const Tensor& x, const Axes& axes, bool keep) {
  return is_floating_point(x.dtype()) ? mean(x, axes, keep) : trunc_divide(sum(x, axes, keep), reduced_count(x, axes));
}

Tensor sum_of_sizes(const Tensor& x, const Axes& axes, bool keep) { return sum(abs(x), axes, keep); }
Tensor sum_of_squares(const Tensor& x, const Axes& axes, bool keep) { return sum(x * x, axes, keep); }
Tensor root_of_squares(const Tensor& x, const Axes& axes, bool keep) { return norm(as_wide_reals(x), 2, axes, keep); }
Tensor log_of_sum(const Tensor& x, const Axes& axes, bool keep) { return log(sum(as_wide_reals(x), axes, keep)); }
Tensor log_of_powers(const Tensor& x, const Axes& axes, bool keep) { return logsumexp(as_wide_reals(x), axes, keep); }

template <bool largest>
Tensors position_of_extreme(const Call& call) {
  const int axis = axis_of(call.integer("axis", 0), call[0].dim());
  const bool last = call.flag("select_last_index"), keep = call.flag("keepdims", true);
  const Tensor x = last ? flip(call[0], axis) : call[0];
  const Tensor position = largest ? argmax(x, axis, keep) : argmin(x, axis, keep);
  return {last ? x.size(axis) - 1 - position : position};
}

Tensors translate_top_k(const Call& call) {
  const Dim count = call.has_input(1) ? call.dim(1) : call.integer("k");
  const ValuesAndIndices top =
      topk(call[0], count, axis_of(call.integer("axis", -1), call[0].dim()), call.flag("largest", true));
  return {top.values, top.indices};
}

// `x` moved `count` places along `axis`, with `filler` in the places that this frees.
Tensor moved_along(const Tensor& x, int axis, int64_t count, int filler) {
  const Tensor fill = full(with_size(x.shape(), axis, std::abs(count)), filler, x.dtype());
  return cat(count > 0 ? Tensors{fill, x} : Tensors{x, fill}, axis)
      .narrow(axis, std::max<int64_t>(-count, 0), x.size(axis));
}

template <bool multiplies>
Tensors running_total(const Call& call) {
  Tensor x = call[0];
  const int axis = axis_of(pin(call.dim(1), "its use as an axis"), x.dim());
  const int64_t step = call.flag("reverse") ? -1 : 1;
  if (call.flag("exclusive")) x = moved_along(x, axis, step, multiplies ? 1 : 0);
  if (!multiplies) {
    const Tensor terms = is_floating_point(x.dtype()) ? x : x.to(int64);
    return {run_op(OpKind::CumSum, {terms}, AlongAxis{axis, step}).to(x.dtype())};
  }
  // Each round doubles the number of factors that an entry has.
  const int64_t length = pinned_size(x.size(axis), "a running product");
  for (int64_t reach = 1; reach < length && !always_equal(x.numel(), 0); reach *= 2)
    x *= moved_along(x, axis, reach * step, 1);
  return {x};
}

Tensor one_at_largest(const Tensor& x, int axis) {
  if (decide(equal(x.size(axis), 0), "a maximum, of which an empty axis has none")) return x;
  return (argmax(x, axis, true) == along_axis(arange(x.size(axis)), axis, x.dim())).to(x.dtype());
}

// Before opset 13, these work on all the axes from `axis` on, as one.
template <Tensor (*function)(const Tensor&, int)>
Tensors normalised_along_axis(const Call& call) {
  const Tensor& x = call[0];
  const int axis = axis_of(call.integer("axis", call.opset < 13 ? 1 : -1), x.dim());
  if (call.opset >= 13 || axis == x.dim() - 1) return {function(x, axis)};
  return {function(x.flatten(axis), axis).reshape(x.shape())};
}

Tensors translate_einsum(const Call& call) {
  require_one_type(call);
  return {einsum(call.text("equation"), call.in).to(call[0].dtype())};
}

constexpr Operator reduction_table[] = {
    {"ArgMax", position_of_extreme<true>, 0, all_inputs},
    {"ArgMin", position_of_extreme<false>, 0, all_inputs},
    {"CumProd", running_total<true>, inputs(1)},
    {"CumSum", running_total<false>, inputs(1)},
    {"Einsum", translate_einsum},
    {"Hardmax", normalised_along_axis<one_at_largest>, 0, all_inputs},
    {"LogSoftmax", normalised_along_axis<log_softmax>},
    {"ReduceL1", reduce_as_set<sum_of_sizes>, inputs(1)},
    {"ReduceL2", reduce_as_set<root_of_squares>, inputs(1)},
    {"ReduceLogSum", reduce_as_set<log_of_sum>, inputs(1)},
    {"ReduceLogSumExp", reduce_as_set<extreme_of<log_of_powers, true>>, inputs(1)},
    {"ReduceMax", reduce_as_set<extreme_of<amax, true>>, inputs(1)},
    {"ReduceMean", reduce_as_set<mean_in_own_type>, inputs(1)},
    {"ReduceMin", reduce_as_set<extreme_of<amin, false>>, inputs(1)},
    {"ReduceProd", reduce_as_set<prod>, inputs(1)},
    {"ReduceSum", reduce_as_set<sum>, inputs(1)},
    {"ReduceSumSquare", reduce_as_set<sum_of_squares>, inputs(1)},
    {"Softmax", normalised_along_axis<softmax>},
    {"TopK", translate_top_k, inputs(1)},
};

}  // namespace

Operators reduction_operators() { return reduction_table; }

}  // namespace gradcast::detail::importing
