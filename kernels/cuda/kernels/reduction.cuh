#pragma once

#include <bit>

#include "layout.cuh"

// How threads share a reduction over any axes. The order depends on the sizes and strides alone, so results repeat.
// A `Fold` has a plain `State`, and `start()`, `term(offset, position)`, `combine(a, b)` and
// `finish(state, offset of the result, offset of the line, line)`.
namespace gradcast::detail::gpu {

/// A block makes `block_threads / team` results. The rows of the grid each take a part of the terms.
template <class Fold>
struct ReduceInTeams {
  using State = typename Fold::State;

  __device__ void operator()() const {
    __shared__ State states[block_threads];
    const int thread = static_cast<int>(threadIdx.x), teams = block_threads / team;
    const int member = adjacent ? thread % team : thread / teams;
    const int64_t result = int64_t{blockIdx.x} * teams + (adjacent ? thread / team : thread % teams);
    const bool active = result < results.count();
    const auto at = results(active ? result : 0);

    State state = fold.start();
    const int64_t first = int64_t{blockIdx.y} * team + member, step = int64_t{gridDim.y} * team;
    if (active && finished_parts > 0) {
      for (int64_t i = first; i < finished_parts; i += step)
        state = fold.combine(state, parts[i * results.count() + result]);
    } else if (active) {
      for (int64_t i = first; i < line.count(); i += step)
        state = fold.combine(state, fold.term(at[0] + line(i)[0], i));
    }
    for (int half = team / 2; half > 0; half /= 2) {
      if (member >= half && member < 2 * half) states[thread] = state;
      __syncthreads();
      if (member < half) state = fold.combine(state, states[thread + (adjacent ? half : half * teams)]);
    }
    if (!active || member != 0) return;
    if (gridDim.y > 1) {
      parts[blockIdx.y * results.count() + result] = state;
    } else {
      fold.finish(state, at[1], at[0], line);
    }
  }

  /// Chooses the size of a team for this many terms, and returns the blocks that a row of the grid then needs.
  unsigned form_teams(int64_t terms) {
    const auto power_from = [](int64_t count) {
      return static_cast<int>(std::bit_ceil(static_cast<unsigned>(std::min<int64_t>(count, block_threads))));
    };
    // Teams that lie across the memory leave room for 8 neighbouring results, or for 32 where there are plenty.
    const bool plenty = results.count() >= 8192;
    const int teams = adjacent ? (plenty ? 8 : 1) : (plenty ? 32 : std::min(8, power_from(results.count())));
    team = std::min(power_from(divide_up(terms, 4)), block_threads / teams);
    return static_cast<unsigned>(divide_up(results.count(), block_threads / team));
  }

  Fold fold;
  Offsets<2> results;  ///< Of each line in the input, and of its result.
  Offsets<1> line;
  bool adjacent;  ///< Whether a team's threads are neighbours, as its terms are in memory.
  int team = 1;
  State* parts = nullptr;
  int64_t finished_parts = 0;
};

/// With `in_order`, positions count through the reduced axes as they are numbered, not as they are stored.
template <class Fold>
void reduce_axes(const KernelCall& call, const Fold& fold, bool in_order) {
  const View& x = call.in[0];
  const InlineVector<int>& axes = call.get<AxisList>().axes;
  AxisOrder kept, reduced;
  Sizes result_sizes = x.sizes;
  bool adjacent = true;
  for (const int axis : memory_order(x)) {
    const bool reduces = std::find(axes.begin(), axes.end(), axis) != axes.end();
    (reduces ? reduced : kept).push_back(axis);
    if (reduces) result_sizes[axis] = 1;
    if (x.sizes[axis] > 1 && x.strides[axis] != 0) adjacent = reduces;
  }
  ReduceInTeams<Fold> reduction{fold,
                                {x.sizes, kept, {x.strides, row_major_strides(result_sizes)}},
                                {x.sizes, in_order ? axes : reduced, {x.strides}},
                                adjacent};
  const unsigned blocks = reduction.form_teams(reduction.line.count());

  // A second launch pays only if a few blocks would each have much to do.
  constexpr int64_t enough_blocks = 512;
  const int64_t terms_each = reduction.line.count() / reduction.team;
  const int64_t parts = terms_each <= 32 ? 1 : std::min(terms_each / 8, enough_blocks / blocks);
  if (parts <= 1) return launch(blocks, block_threads, reduction);
  reduction.parts = scratch<typename Fold::State>(parts * reduction.results.count());
  launch(dim3(blocks, static_cast<unsigned>(parts)), block_threads, reduction);
  reduction.finished_parts = parts;
  const unsigned final_blocks = reduction.form_teams(parts);
  launch(final_blocks, block_threads, reduction);
}

}  // namespace gradcast::detail::gpu
