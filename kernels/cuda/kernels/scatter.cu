#include "index.cuh"
#include "sort.cuh"

// Each element of the result looks for the updates that name it, and takes them in the order of the indices. That
// needs no atomics, and gives the CPU's bits. Long lines of indices are sorted first, to be searched by halving.
namespace gradcast::detail::gpu {
namespace {

constexpr int64_t most_unsorted_indices = 32;

struct TakeUpdates {
  enum Array { Result, Input, Place, Indices, Updates, ArrayCount };

  __device__ Bits updated(Bits value, int64_t offset) const {
    const Bits update = updates[offset];
    if (indexed.op == OpKind::Scatter) return update;
    if (dtype == DType::Float32) return to_bits(from_bits<float>(value) + from_bits<float>(update));
    return dtype == DType::Float64 ? to_bits(from_bits<double>(value) + from_bits<double>(update)) : value + update;
  }

  __device__ void operator()(int64_t i) const {
    const auto at = offsets(i);
    const bool checks_its_line = at[Place] == 0;
    Bits value = x[at[Input]];
    if (sorted == nullptr) {
      for (int64_t k = 0; k < length; ++k) {
        const int64_t index = indices[at[Indices] + k * index_step];
        if (checks_its_line) indexed.accepts(index);
        if (index == at[Place]) value = updated(value, at[Updates] + k * update_step);
      }
    } else {
      const Keyed* line = sorted + at[Indices];
      if (checks_its_line && indexed.accepts(from_bits<int64_t>(line[0].key ^ key_of_zero)))
        indexed.accepts(from_bits<int64_t>(line[length - 1].key ^ key_of_zero));
      const uint64_t key = key_of_zero + at[Place];
      for (int64_t k = count_before(line, length, {key, 0}); k < length && line[k].key == key; ++k)
        value = updated(value, at[Updates] + line[k].position * update_step);
    }
    y.set(at[Result], value);
  }

  IndexedAxis indexed;
  DType dtype;
  Elements y, x, updates;
  Offsets<ArrayCount> offsets;
  const int64_t* indices;
  const Keyed* sorted;
  int64_t length, index_step, update_step;
};

/// `indices` and `updates` have the same sizes.
void take_updates(OpKind op, const KernelCall& call, View indices, const View& updates) {
  const IndexedAxis indexed(op, call);
  const int axis = indexed.axis;
  const View &x = call.in[0], &y = call.out[0];
  Sizes reached = updates.sizes;
  reached[axis] = indexed.size;
  if (reached != y.sizes || updates.count() == 0) copy(y, x);
  if (updates.count() == 0) return;

  const int64_t length = indices.sizes[axis];
  const Keyed* sorted = nullptr;
  if (length > most_unsorted_indices) {
    for (int other = 0; other < indices.rank(); ++other) {
      if (other != axis && indices.strides[other] == 0) indices.sizes[other] = 1;  // A repeated line is sorted once.
    }
    sorted = sort_lines(indices, axis, false);
    indices.strides = dense_strides(indices.sizes, order_with_last(indices.rank(), axis));
  }
  const Offsets<TakeUpdates::ArrayCount> offsets(
      reached, memory_order(y),
      {y.strides, x.strides, index_along(axis, y.rank()), ignoring_axis(broadcast_strides(indices, reached), axis),
       ignoring_axis(updates.strides, axis)});
  for_each_index(offsets.count(),
                 TakeUpdates{indexed, y.dtype, Elements(y), Elements(x), Elements(updates), offsets,
                             indices.as<int64_t>(), sorted, length, indices.strides[axis], updates.strides[axis]});
}

/// `view` with other sizes, copied only if it must be.
View with_sizes(const View& view, const Sizes& sizes) {
  if (const std::optional<Sizes> strides = reshaped_strides(view, sizes))
    return {view.data, view.dtype, sizes, *strides};
  return {const_cast<void*>(row_major<void>(view)), view.dtype, sizes, row_major_strides(sizes)};
}

}  // namespace

void scatter_elements(const KernelCall& call) { take_updates(OpKind::Scatter, call, call.in[1], call.in[2]); }
void scatter_add_elements(const KernelCall& call) { take_updates(OpKind::ScatterAdd, call, call.in[1], call.in[2]); }

void add_slices(const KernelCall& call) {
  const int axis = call.get<AlongAxis>().axis;
  Sizes sizes = call.in[0].sizes, strides = Sizes::filled(sizes.size(), 0);
  sizes[axis] = call.in[1].count();
  const View line = with_sizes(call.in[1], {sizes[axis]});
  strides[axis] = line.strides[0];
  take_updates(OpKind::IndexAdd, call, {line.data, int64, sizes, strides}, with_sizes(call.in[2], sizes));
}

}  // namespace gradcast::detail::gpu
