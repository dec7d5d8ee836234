#include <algorithm>

#include "arguments.h"

// Operators that read or write at indices.
namespace gradcast::detail::importing {
namespace {

Tensor as_int64_indices(const Tensor& index) {
  if (index.dtype() != int64 && index.dtype() != int32)
    fail("found ", index.dtype(), " indices, expected int64 or int32");
  return index.to(int64);
}

// An index before the front stays as it is, or an exported Gather would count it from the end a second time.
Tensor counted_from_front(const Tensor& index, const Dim& size) {
  return index + where((index < 0) & (index >= -size), size, 0);
}

/// Of input 1, which holds indices.
bool may_count_from_end(const Call& call) {
  if (is_small_constant(call[1])) {
    const std::vector<double> numbers = call.numbers(1);
    return std::any_of(numbers.begin(), numbers.end(), [](double number) { return number < 0; });
  }
  const OpKind maker = node_of(call[1]).kind;
  return maker != OpKind::Arange && maker != OpKind::ArgSort && maker != OpKind::ArgMax && maker != OpKind::ArgMin;
}

/// Input 1 as indices into an axis of `size` entries.
Tensor indices_into(const Call& call, const Dim& size) {
  const Tensor index = as_int64_indices(call[1]);
  return may_count_from_end(call) ? counted_from_front(index, size) : index;
}

Tensors translate_gather(const Call& call) {
  const Tensor& x = call[0];
  const int axis = axis_of(call.integer("axis", 0), x.dim());
  if (call[1].dim() == 0 && is_small_constant(call[1])) return {x.select(axis, call.dim(1))};
  return {index_select(x, axis, indices_into(call, x.size(axis)))};
}

Tensors translate_gather_elements(const Call& call) {
  const int axis = axis_of(call.integer("axis", 0), call[0].dim());
  return {gather(call[0], axis, indices_into(call, call[0].size(axis)))};
}

/// The first axes of a tensor as one, and where along it the tuples of indices point.
struct IndexedRows {
  Tensor rows, places;
};

IndexedRows rows_named_by_tuples(const Call& call, int64_t batch_axes) {
  const Tensor &x = call[0], tuples = as_int64_indices(call[1]);
  const int64_t length = tuples.dim() == 0 ? 0 : pin(tuples.size(-1), "the length of its tuples of indices");
  if (batch_axes < 0 || batch_axes >= tuples.dim() || length > x.dim() - batch_axes) {
    fail("found indices of shape ", tuples.shape(), " with ", batch_axes, " batch axes for a tensor of shape ",
         x.shape());
  }
  const int first = static_cast<int>(batch_axes), end = first + static_cast<int>(length);
  const Shape shape = x.shape(), listed = part_of(tuples.shape(), 0, tuples.dim() - 1);
  if (!require_equal(OpKind::Gather, part_of(shape, 0, first), part_of(listed, 0, first)))
    fail("the batch axes of ", shape, " and ", tuples.shape(), " differ");
  const Tensor rows = with_shape(x, joined({part_of(shape, 0, end).numel()}, part_of(shape, end, x.dim())));
  if (first == 0 && end == 1) return {rows, indices_into(call, shape[0]).reshape(listed)};
  const bool from_end = may_count_from_end(call);
  Tensor places = zeros(listed, int64);
  for (int axis = 0; axis < end; ++axis) {
    const Tensor offsets = arange(shape[axis]) * part_of(shape, axis + 1, end).numel();
    if (axis < first) {
      places += along_axis(offsets, axis, listed.size());
      continue;
    }
    const Tensor index = tuples.select(-1, axis - first);
    // Looking an offset up checks the index, which a product would not.
    places += index_select(offsets, 0, from_end ? counted_from_front(index, shape[axis]) : index);
  }
  return {rows, places};
}

Tensors translate_gather_nd(const Call& call) {
  const IndexedRows found = rows_named_by_tuples(call, call.integer("batch_dims", 0));
  return {index_select(found.rows, 0, found.places)};
}

// For each entry of the vector `unwritten`, the last of `values` whose place it is.
Tensor last_written(const Tensor& unwritten, const Tensor& places, const Tensor& values) {
  const Tensor writers = scatter(arange(unwritten.size(0)), 0, places, arange(values.size(0)) + unwritten.size(0));
  return index_select(cat({unwritten, values}), 0, writers);
}

// Each value times all those before it that have the same place. `places` is sorted.
Tensor products_within_runs(const Tensor& places, Tensor values) {
  const int64_t count = pinned_size(values.size(0), "a scatter of products");
  for (int64_t reach = 1; reach < count; reach *= 2) {
    const Tensor in_run = places.narrow(0, reach, count - reach) == places.narrow(0, 0, count - reach);
    values *= cat({ones({reach}, values.dtype()), where(in_run, values.narrow(0, 0, count - reach), 1)});
  }
  return values;
}

Tensor scattered_with(const std::string& reduction, const Tensor& x, int axis, const Tensor& index,
                      const Tensor& updates) {
  if (!require_equal(OpKind::Scatter, updates.shape(), index.shape()) || updates.dtype() != x.dtype())
    fail("the updates are ", updates.dtype(), " ", updates.shape(), ", expected ", x.dtype(), " ", index.shape());
  if (reduction == "none") return scatter(x, axis, index, updates);
  if (reduction == "add") return scatter_add(x, axis, index, updates);
  const Tensor flat = x.flatten(), values = updates.flatten();
  const Tensor places = gather(arange(x.numel()).reshape(x.shape()), axis, index).flatten();
  const Tensor order = reduction == "mul" ? argsort(places) : argsort(values, 0, reduction == "min");
  const Tensor sorted_places = index_select(places, 0, order), sorted_values = index_select(values, 0, order);
  if (reduction == "mul")
    return x * last_written(ones_like(flat), sorted_places, products_within_runs(sorted_places, sorted_values))
                   .reshape(x.shape());
  const Tensor best = last_written(flat, sorted_places, sorted_values).reshape(x.shape());
  return reduction == "max" ? maximum(x, best) : minimum(x, best);
}

std::string unknown_scatter_reduction(const Settings& settings) {
  const std::string name = settings.text("reduction", "none");
  const bool known = name == "none" || name == "add" || name == "mul" || name == "max" || name == "min";
  return known ? "" : message("the reduction '", name, "'");
}

Tensors translate_scatter_elements(const Call& call) {
  const Tensor& x = call[0];
  const int axis = axis_of(call.integer("axis", 0), x.dim());
  return {scattered_with(call.text("reduction", "none"), x, axis, indices_into(call, x.size(axis)), call[2])};
}

Tensors translate_scatter_nd(const Call& call) {
  const IndexedRows found = rows_named_by_tuples(call, 0);
  const Shape row = part_of(found.rows.shape(), 1, found.rows.dim()), expected = joined(found.places.shape(), row);
  if (!require_equal(OpKind::Scatter, call[2].shape(), expected))
    fail("the updates have shape ", call[2].shape(), ", expected ", expected);
  const Tensor updates = with_shape(call[2], joined({found.places.numel()}, row));
  const Tensor index = along_axis(found.places.flatten(), 0, updates.dim()).expand(updates.shape());
  return {with_shape(scattered_with(call.text("reduction", "none"), found.rows, 0, index, updates), call[0].shape())};
}

/// A vector with one entry for each item of the batch, shaped to broadcast against `x`.
Tensor for_each_item(const Call& call, size_t input, const Tensor& x, int batch_axis) {
  if (!require_equal(OpKind::Gather, call[input].shape(), {x.size(batch_axis)}))
    fail("input ", input, " has shape ", call[input].shape(), ", expected [", x.size(batch_axis), "]");
  return along_axis(as_int64_indices(call[input]), batch_axis, x.dim());
}

Tensors translate_tensor_scatter(const Call& call) {
  const Tensor &cache = call[0], &update = call[1];
  const int axis = axis_of(call.integer("axis", -2), cache.dim());
  const std::string mode = call.text("mode", "linear");
  if (mode != "linear" && mode != "circular") fail("found the mode '", mode, "', expected 'linear' or 'circular'");
  if (axis == 0 || update.dim() != cache.dim() ||
      !require_equal(OpKind::Scatter, with_size(update.shape(), axis, 0), with_size(cache.shape(), axis, 0)))
    fail("cannot write ", update.shape(), " into ", cache.shape(), " along axis ", axis);
  Tensor index = along_axis(arange(update.size(axis)), axis, update.dim());
  if (call.has_input(2)) index += for_each_item(call, 2, update, 0);
  return {scatter(cache, axis, (mode == "circular" ? index % cache.size(axis) : index).expand(update.shape()), update)};
}

Tensors translate_reverse_sequence(const Call& call) {
  const Tensor& x = call[0];
  const int batch_axis = axis_of(call.integer("batch_axis", 1), x.dim());
  const int time_axis = axis_of(call.integer("time_axis", 0), x.dim());
  if (batch_axis == time_axis) fail("axis ", time_axis, " is both the batch and the time");
  const Tensor time = along_axis(arange(x.size(time_axis)), time_axis, x.dim());
  const Tensor lengths = for_each_item(call, 1, x, batch_axis);
  return {gather(x, time_axis, where(time < lengths, lengths - 1 - time, time).expand(x.shape()))};
}

Tensors translate_one_hot(const Call& call) {
  if (!require_equal(OpKind::Slice, call[2].numel(), 2))
    fail("the values have shape ", call[2].shape(), ", expected two elements");
  const std::vector<Dim> depth = call.known.dims(scalar_input(call, 1).to(int64));
  if (!require(at_least(depth[0], 0), "the depth")) fail("found the depth ", depth[0], ", expected at least 0");
  const int rank = call[0].dim() + 1, axis = axis_of(call.integer("axis", -1), rank);
  const Tensor given = call[0].to(int64), index = call.opset < 11 ? given : counted_from_front(given, depth[0]);
  const Tensor values = call[2].flatten();
  return {where(index.unsqueeze(axis) == along_axis(arange(depth[0]), axis, rank), values[1], values[0])};
}

constexpr Operator indexing_table[] = {
    {"Gather", translate_gather, 0, inputs(1)},
    {"GatherElements", translate_gather_elements, 0, inputs(1)},
    {"GatherND", translate_gather_nd, 0, inputs(1)},
    {"OneHot", translate_one_hot, inputs(1), inputs(0, 2)},
    {"ReverseSequence", translate_reverse_sequence, 0, inputs(1)},
    {"Scatter", translate_scatter_elements, 0, inputs(1), unknown_scatter_reduction},
    {"ScatterElements", translate_scatter_elements, 0, inputs(1), unknown_scatter_reduction},
    {"ScatterND", translate_scatter_nd, 0, inputs(1), unknown_scatter_reduction},
    {"TensorScatter", translate_tensor_scatter, 0, inputs(2)},
};

}  // namespace

Operators indexing_operators() { return indexing_table; }

}  // namespace gradcast::detail::importing
