#include "winograd.h"

#include <gradcast/cpu.h>

#include <atomic>

#include "padded_image.h"
#include "product.h"
#include "thread_pool.h"
#include "tiles.h"
#include "winograd_transforms.h"

// Images are cut into tiles of 4x4 results. Once transformed, a tile has 36 points, and each point is a matrix product
// over the channels.
namespace gradcast::detail::cpu::winograd {
namespace {

constexpr int64_t side = 4, points = 36;

/// The tiles that cover a batch of results, numbered in row-major order.
struct Tiling {
  struct Corner {
    int64_t image, y, x;
  };

  Tiling(int64_t batch, const Triple& result)
      : down(divide_up(result[1], side)), across(divide_up(result[2], side)), count(batch * down * across) {}

  Corner corner(int64_t tile) const {
    return {tile / (down * across), tile / across % down * side, tile % across * side};
  }

  /// A border that lets every tile read `reach` cells each way.
  Padding padding(const Triple& source, const Triple& begin, int64_t reach) const {
    return {begin,
            {1, std::max(begin[1] + source[1], (down - 1) * side + reach),
             std::max(begin[2] + source[2], (across - 1) * side + reach)}};
  }

  int64_t down, across, count;
};

/// The size of the few points of a transformed tile that between them depend on each of its pixels.
template <class Transform>
FloatVec witness_of(const float* tile, int64_t step) {
  const auto size_at = [=](int y, int x) { return abs(load(tile + (y * 6 + x) * step, Whole{})); };
  if constexpr (std::is_same_v<Transform, FromResultGrad>) {
    return size_at(1, 1);
  } else {
    return (size_at(0, 0) + size_at(0, 5)) + (size_at(5, 0) + size_at(5, 5));
  }
}

/// A pixel of 1e13 takes a sum of witnesses past this, and ordinary data stays far below it.
constexpr float largest_witness = 1e11F;

/// Transformed tiles, stored as [tile, point, channel].
struct Block {
  Block(int64_t tiles, int64_t channels, Scratch& scratch)
      : channels(channels),
        // A step of many cache lines would put all points of a tile in one cache set.
        point_step(round_up(channels, width<float>) + (channels % 128 == 0 ? 16 : 0)),
        tile_step(points * point_step),
        data(scratch.take<float>(tiles * tile_step)) {}

  /// False if a pixel is huge or NaN.
  template <class Transform>
  [[gnu::flatten]] bool fill(PaddedImage<float>& images, const Padding& padding, const Tiling& tiling, int64_t begin,
                             int64_t end) const {
    const int64_t cell = channels, line = padding.sizes[2] * channels, step = point_step;
    FloatVec witnesses(0);
    for (int64_t tile = begin; tile < end; ++tile) {
      const Tiling::Corner corner = tiling.corner(tile);
      const float* from = images.get(corner.image) + corner.y * line + corner.x * cell;
      float* to = data + (tile - begin) * tile_step;
      for_each_vector<float>(cell, [=, &witnesses](int64_t c, auto count) {
        transform<Transform>([=](int y, int x) { return load(from + y * line + x * cell + c, count); },
                             [=](int y, int x, FloatVec value) { store(to + (y * 6 + x) * step + c, value, Whole{}); });
        witnesses = witnesses + witness_of<Transform>(to + c, step);
      });
    }
    return lane_sum(witnesses) < largest_witness;
  }

  int64_t channels, point_step, tile_step;
  float* data;
};

// As many tiles as stay in the second-level cache, but enough to pay for streaming the filters past them.
int64_t tiles_at_once(const Geometry& g, int64_t least) {
  constexpr int64_t cached_floats = 32768, register_rows = 6;
  const int64_t channels = g.in_channels + g.out_channels;
  return round_up(std::max({cached_floats / (points * channels), least, channels / 16}), register_rows);
}

int parts_of(const Geometry& g, const Tiling& tiling) {
  return parts_for(tiling.count, points * g.in_channels * g.out_channels / products_per_cost);
}

/// One `Panels` per point.
struct Filters {
  Panels<float> at(int64_t point) const {
    return {first.data + point * point_step, first.columns, first.row_step, first.panel_step};
  }

  Panels<float> first;
  int64_t point_step;
};

// `weight` is [source channel, 3, 3, result channel], with any strides.
Filters transformed_filters(const View& weight, bool flipped, Scratch& scratch) {
  const int64_t sources = weight.sizes[0], results = weight.sizes[3];
  const int64_t row_step = std::min(round_up(results, width<float>), panel_width<float>);
  const int64_t step = divide_up(results, panel_width<float>) * sources * row_step + 16;
  const Filters filters{{scratch.take<float>(points * step), results, row_step, sources * row_step}, step};
  parallel_for(sources, 2 * points * results, [&](int64_t begin, int64_t end) {
    Scratch local;
    const float* taps = row_major<float>(sliced(weight, 0, begin, end - begin), local);
    for_each_vector<float>(results, [&](int64_t j, auto count) {
      float* panel = filters.first.data + j / panel_width<float> * filters.first.panel_step + j % panel_width<float>;
      for (int64_t source = begin; source < end; ++source) {
        const float* from = taps + ((source - begin) * 9 + (flipped ? 8 : 0)) * results + j;
        const int64_t tap_step = flipped ? -results : results;
        float* to = panel + source * row_step;
        transform<FromFilter>([=](int y, int x) { return load(from + (y * 3 + x) * tap_step, count); },
                              [=](int y, int x, FloatVec value) { store(to + (y * 6 + x) * step, value, Whole{}); });
      }
    });
  });
  return filters;
}

[[gnu::flatten]] void write_tile(const KernelCall& call, const float* from, int64_t step, const float* bias,
                                 const Tiling::Corner& corner) {
  const View& result = call.out[0];
  const int64_t cell = result.sizes[1], height = result.sizes[result.rank() - 2], length = result.sizes.back();
  const int64_t line = length * cell, rows = std::min(side, height - corner.y),
                cells = std::min(side, length - corner.x);
  float* to = result.as<float>() + (corner.image * height + corner.y) * line + corner.x * cell;
  for_each_vector<float>(cell, [=](int64_t c, auto count) {
    const FloatVec offset = bias == nullptr ? FloatVec(0) : load(bias + c, count);
    transform<ToResult>([=](int y, int x) { return load(from + (y * 6 + x) * step + c, Whole{}); },
                        [=](int y, int x, FloatVec value) {
                          if (y < rows && x < cells) store(to + y * line + x * cell + c, value + offset, count);
                        });
  });
  for (int64_t y = 0; y < rows; ++y) finish(call, to + y * line, cells * cell);
}

bool try_convolve(const KernelCall& call, const Geometry& g, bool transposed) {
  Scratch scratch;
  const View& weight = call.in[1];
  const int source_axis = transposed ? 0 : 1, result_axis = 1 - source_axis;
  const int64_t sources = weight.sizes[source_axis], results = weight.sizes[result_axis];
  const Filters filters = transformed_filters({weight.data,
                                               float32,
                                               {sources, 3, 3, results},
                                               {weight.strides[source_axis], weight.strides[weight.rank() - 2],
                                                weight.strides.back(), weight.strides[result_axis]}},
                                              transposed, scratch);
  const float* bias = call.in.size() > 2 ? row_major<float>(call.in[2], scratch) : nullptr;
  const Tiling tiling(g.batch, transposed ? g.in : g.out);
  const Padding padding = transposed ? tiling.padding(g.out, {0, 2 - g.pad_begin[1], 2 - g.pad_begin[2]}, 6)
                                     : tiling.padding(g.in, g.pad_begin, 6);
  const int64_t most = tiles_at_once(g, 12);
  std::atomic<bool> met_outlier = false;
  run_parts(parts_of(g, tiling), tiling.count, [&](int, int64_t begin, int64_t end) {
    Scratch local;
    PaddedImage<float> images(call.in[0], padding, local);
    const Block in(most, sources, local), out(most, results, local);
    const auto a_rows = even_offsets(most, in.tile_step, local), c_rows = even_offsets(most, out.tile_step, local);
    for (int64_t first = begin; first < end; first += most) {
      const int64_t tiles = std::min(most, end - first);
      if (!in.fill<FromInput>(images, padding, tiling, first, first + tiles)) met_outlier = true;
      if (met_outlier) return;
      for (int64_t point = 0; point < points; ++point) {
        Panels<float> right = filters.at(point);
        right.columns = round_up(results, width<float>);
        Product<float>{in.data + point * in.point_step,   a_rows.first(tiles), single_segment, sources, 1, right,
                       out.data + point * out.point_step, c_rows.data()}
            .compute();
      }
      for (int64_t tile = 0; tile < tiles; ++tile)
        write_tile(call, out.data + tile * out.tile_step, out.point_step, bias, tiling.corner(first + tile));
    }
  });
  return !met_outlier;
}

}  // namespace

bool suits(const Geometry& g) {
  if (!is_winograd_enabled()) return false;
  constexpr Triple ones{1, 1, 1};
  if (g.kernel != Triple{1, 3, 3} || g.stride != ones || g.dilation != ones || g.groups != 1) return false;
  if (g.in[0] != 1 || g.out[0] != 1 || g.pad_begin[1] > 2 || g.pad_begin[2] > 2) return false;
  // In multiply-adds: the transforms cost about as much as 8 more channels on each side, and the filters' as 8 tiles.
  const auto tiles = static_cast<double>(Tiling(g.batch, g.out).count);
  const auto in = static_cast<double>(g.in_channels), out = static_cast<double>(g.out_channels);
  const auto pixels = static_cast<double>(g.batch * volume(g.out));
  return points * (tiles * (in + 8) * (out + 8) + 8 * in * out) < 0.8 * 9 * pixels * in * out;
}

bool try_conv(const KernelCall& call, const Geometry& g) { return try_convolve(call, g, false); }

bool try_conv_transpose(const KernelCall& call, const Geometry& g) { return try_convolve(call, g, true); }

bool try_conv_weight_grad(const KernelCall& call, const Geometry& g) {
  Scratch scratch;
  const Tiling tiling(g.batch, g.out);
  const Padding input_padding = tiling.padding(g.in, g.pad_begin, 6), grad_padding = tiling.padding(g.out, {}, side);
  const int64_t sources = g.in_channels, results = g.out_channels, columns = round_up(results, width<float>);
  const int64_t most = tiles_at_once(g, 30), step = sources * columns + 16;
  const int parts = parts_of(g, tiling);
  // Each thread has sums of its own, as [point, source channel, result channel].
  auto* sums = scratch.take<float>(parts * points * step);
  const auto a_rows = even_offsets(sources, 1, scratch), c_rows = even_offsets(sources, columns, scratch);
  std::atomic<bool> met_outlier = false;
  run_parts(parts, tiling.count, [&](int part, int64_t begin, int64_t end) {
    Scratch local;
    PaddedImage<float> images(call.in[0], input_padding, local), grads(call.in[1], grad_padding, local);
    const Block in(most, sources, local), out(most, results, local);
    for (int64_t first = begin; first < end; first += most) {
      const int64_t tiles = std::min(most, end - first);
      if (!in.fill<FromInput>(images, input_padding, tiling, first, first + tiles)) met_outlier = true;
      if (!out.fill<FromResultGrad>(grads, grad_padding, tiling, first, first + tiles)) met_outlier = true;
      if (met_outlier) return;
      for (int64_t point = 0; point < points; ++point) {
        Product<float>{.a = in.data + point * in.point_step,
                       .a_rows = a_rows,
                       .segments = single_segment,
                       .run = tiles,
                       .a_step = in.tile_step,
                       .b = Panels<float>::borrow(out.data + point * out.point_step, columns, out.tile_step),
                       .c = sums + (part * points + point) * step,
                       .c_rows = c_rows.data(),
                       .accumulate = first > begin}
            .compute();
      }
    }
  });
  if (met_outlier) return false;

  auto* taps = scratch.take<float>(sources * 9 * results);
  parallel_for(sources, parts * points * results, [&](int64_t begin, int64_t end) {
    for (int64_t source = begin; source < end; ++source) {
      for_each_vector<float>(results, [=](int64_t j, auto count) {
        const auto total = [=](int y, int x) {
          const float* from = sums + (y * 6 + x) * step + source * columns + j;
          FloatVec sum = load(from, Whole{});
          for (int part = 1; part < parts; ++part) sum = sum + load(from + part * points * step, Whole{});
          return sum;
        };
        transform<ToFilterGrad>(total, [=](int y, int x, FloatVec value) {
          store(taps + (source * 9 + y * 3 + x) * results + j, value, count);
        });
      });
    }
  });
  copy({call.out[0].data, float32, {results, sources * 9}, {sources * 9, 1}},
       {taps, float32, {results, sources * 9}, {1, results}});
  return true;
}

}  // namespace gradcast::detail::cpu::winograd
