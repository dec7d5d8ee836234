#include "sort.cuh"

#include <utility>

// A merge sort in which each element finds its own place, by counting those that come before it. Lines of up to 256
// elements take one launch, and each further factor of 16 another.
namespace gradcast::detail::gpu {
namespace {

constexpr int64_t runs_per_merge = 16;

/// Sorts runs of `run` elements, as many to a block as fit.
struct SortRuns {
  __device__ void operator()() const {
    __shared__ uint64_t keys[block_threads];
    const int thread = static_cast<int>(threadIdx.x), own = thread % run, runs_per_block = block_threads / run;
    const int64_t index = int64_t{blockIdx.x} * runs_per_block + thread / run, runs_per_line = divide_up(length, run);
    const int64_t line = index / runs_per_line, first = index % runs_per_line * run;
    const int64_t place = line * length + first;
    const bool active = thread / run < runs_per_block && place < offsets.count() && first + own < length;
    const uint64_t key = active ? sort_key(x[offsets(place + own)[0]], dtype) ^ flip : 0;
    keys[thread] = key;
    __syncthreads();
    if (!active) return;
    const int count = length - first < run ? static_cast<int>(length - first) : run;
    const uint64_t* others = keys + (thread - own);
    int before = 0;
    for (int i = 0; i < count; ++i) before += others[i] < key || (others[i] == key && i < own) ? 1 : 0;
    sorted[place + before] = {key, first + own};
  }

  Elements x;
  DType dtype;
  Offsets<1> offsets;
  int64_t length;
  int run;
  uint64_t flip;
  Keyed* sorted;
};

void merge_runs(Keyed* to, const Keyed* from, int64_t count, int64_t length, int64_t run) {
  const int64_t merged = run * runs_per_merge;
  for_each_index(count, [=] __device__(int64_t i) {
    const int64_t own = i % length, line = i - own, begin = own - own % merged, end = std::min(begin + merged, length);
    const Keyed entry = from[i];
    int64_t place = begin;
    for (int64_t first = begin; first < end; first += run)
      place += count_before(from + line + first, std::min(run, end - first), entry);
    to[line + place] = entry;
  });
}

}  // namespace

const Keyed* sort_lines(const View& x, int axis, bool descending) {
  const int64_t count = x.count(), length = x.sizes[axis];
  const int first_run = static_cast<int>(std::min<int64_t>(length, block_threads));
  const int64_t blocks = divide_up(count / length * divide_up(length, first_run), block_threads / first_run);
  Keyed *sorted = scratch<Keyed>(count), *spare = length > first_run ? scratch<Keyed>(count) : nullptr;
  const Offsets<1> offsets(x.sizes, order_with_last(x.rank(), axis), {x.strides});
  launch(static_cast<unsigned>(blocks), block_threads,
         SortRuns{Elements(x), x.dtype, offsets, length, first_run, descending ? UINT64_MAX : 0, sorted});
  for (int64_t run = first_run; run < length; run *= runs_per_merge) {
    merge_runs(spare, sorted, count, length, run);
    std::swap(sorted, spare);
  }
  return sorted;
}

}  // namespace gradcast::detail::gpu
