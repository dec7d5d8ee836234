#include "padded_image.h"
#include "product.h"
#include "thread_pool.h"
#include "tiles.h"
#include "winograd.h"

// Direct convolution on channels-last images. Each of the three kernels is a `Product` whose offsets pick patches.
namespace gradcast::detail::cpu {
namespace {

/// Along one axis: `count` evenly spaced results, each a sum over `taps` evenly spaced source cells.
struct Sweep {
  int64_t count = 0, first_result = 0, result_step = 1, source_step = 1;
  int64_t taps = 0, first_offset = 0, offset_step = 1, first_tap = 0, tap_step = 1;
};
using Sweeps = std::array<Sweep, 3>;

Sweeps forward_sweeps(const Geometry& g) {
  Sweeps sweeps;
  for (int axis = 0; axis < 3; ++axis) {
    sweeps[axis] = {.count = g.out[axis],
                    .source_step = g.stride[axis],
                    .taps = g.kernel[axis],
                    .first_offset = -g.pad_begin[axis],
                    .offset_step = g.dilation[axis]};
  }
  return sweeps;
}

// In a transposed convolution, the results whose index leaves `phase` when divided by the stride share their taps.
// Treating each phase as a convolution of its own spends nothing on the zeros between strides.
Sweep transposed_sweep(const Geometry& g, int axis, int64_t phase) {
  const int64_t stride = g.stride[axis];
  Sweep sweep{.count = divide_up(g.in[axis] - phase, stride), .first_result = phase, .result_step = stride};
  for (int64_t tap = g.kernel[axis] - 1; tap >= 0; --tap) {
    const int64_t reach = phase + g.pad_begin[axis] - tap * g.dilation[axis];
    if (reach % stride != 0) continue;
    if (sweep.taps == 0) {
      sweep.first_offset = reach / stride;
      sweep.first_tap = tap;
    } else if (sweep.taps == 1) {
      sweep.offset_step = reach / stride - sweep.first_offset;
      sweep.tap_step = tap - sweep.first_tap;
    }
    ++sweep.taps;
  }
  return sweep;
}

Padding padding_for(std::span<const Sweeps> passes, const Triple& source) {
  Padding padding;
  for (int axis = 0; axis < 3; ++axis) {
    int64_t end = source[axis];
    for (const Sweeps& sweeps : passes) {
      const Sweep& s = sweeps[axis];
      if (s.taps == 0) continue;
      padding.begin[axis] = std::max(padding.begin[axis], -s.first_offset);
      end = std::max(end, (s.count - 1) * s.source_step + s.first_offset + (s.taps - 1) * s.offset_step + 1);
    }
    padding.sizes[axis] = padding.begin[axis] + end;
  }
  return padding;
}

/// `offset(index) * scale` for each cell of a box.
template <class Offset>
std::span<const int64_t> box_offsets(const Triple& box, const Triple& sizes, int64_t scale, Scratch& scratch,
                                     const Offset& offset) {
  auto* offsets = scratch.take<int64_t>(volume(box));
  int64_t* next = offsets;
  for_each_cell(box, [&](const Triple& i) {
    *next++ = position({offset(0, i[0]), offset(1, i[1]), offset(2, i[2])}, sizes) * scale;
  });
  return {offsets, next};
}

/// A weight stored as [group, source channel, tap, result channel].
template <class T>
struct Filters {
  const T* data;
  Triple kernel;
  int64_t groups, source_channels, result_channels;  // Channels per group.

  /// Then all groups form one product, with a column for each.
  bool is_depthwise() const { return groups > 1 && source_channels == 1 && result_channels == 1; }
  int64_t products() const { return is_depthwise() ? 1 : groups; }
};

/// One product per group, complete but for the image's addresses.
template <class T>
void plan_products(Product<T>* products, const Sweeps& s, const Filters<T>& filters, const Padding& padding,
                   const Triple& result_sizes, Scratch& scratch) {
  const int64_t channels = filters.groups * filters.source_channels;
  const Triple counts{s[0].count, s[1].count, s[2].count}, taps{s[0].taps, s[1].taps, s[2].taps};
  // Taps that are neighbours in memory form one longer run.
  const bool adjacent = filters.groups == 1 && s[2].offset_step == 1 && taps[2] > 0;
  Product<T> product{};
  product.a_step = 1;
  product.run = filters.source_channels * (adjacent ? taps[2] : 1);
  product.a_rows = box_offsets(counts, padding.sizes, channels, scratch,
                               [&](int axis, int64_t i) { return i * s[axis].source_step; });
  product.c_rows =
      box_offsets(counts, result_sizes, filters.groups * filters.result_channels, scratch, [&](int axis, int64_t i) {
        return s[axis].first_result + i * s[axis].result_step;
      }).data();
  product.segments = box_offsets(
      {taps[0], taps[1], adjacent ? 1 : taps[2]}, padding.sizes, channels, scratch,
      [&](int axis, int64_t i) { return padding.begin[axis] + s[axis].first_offset + i * s[axis].offset_step; });
  const auto tap_offsets = box_offsets(taps, filters.kernel, filters.result_channels, scratch,
                                       [&](int axis, int64_t i) { return s[axis].first_tap + i * s[axis].tap_step; });
  const int64_t group_size = filters.source_channels * filters.result_channels * volume(filters.kernel);
  for (int64_t group = 0; group < filters.products(); ++group) {
    const bool depthwise = filters.is_depthwise();
    product.b = Panels<T>::take(volume(taps) * filters.source_channels,
                                depthwise ? filters.groups : filters.result_channels, scratch);
    for (int64_t tap = 0; tap < volume(taps); ++tap) {
      product.b.from_row(tap * filters.source_channels)
          .pack(filters.data + group * group_size + tap_offsets[tap], filters.source_channels,
                volume(filters.kernel) * filters.result_channels, depthwise ? group_size : 1);
    }
    products[group] = product;
  }
}

template <class T>
void convolve(const KernelCall& call, std::span<const Sweeps> passes, const Filters<T>& filters, Scratch& scratch) {
  const View &source = call.in[0], &result = call.out[0];
  const int rank = source.rank() - 2;
  const Triple result_sizes = last_three(result.sizes, rank, 1);
  const Padding padding = padding_for(passes, last_three(source.sizes, rank, 1));
  const T* bias = call.in.size() > 2 ? row_major<T>(call.in[2], scratch) : nullptr;
  const int64_t product_count = std::ssize(passes) * filters.products();
  auto* products = scratch.take<Product<T>>(product_count);
  for (size_t pass = 0; pass < passes.size(); ++pass) {
    plan_products(products + pass * filters.products(), passes[pass], filters, padding, result_sizes, scratch);
  }

  const int64_t batch = result.sizes[0], image_size = result.count() / batch;
  const int64_t cost = 1 + volume(filters.kernel) * filters.source_channels / std::ssize(passes) / products_per_cost;
  const int parts = parts_for(result.count(), cost);
  // A small batch is shared out by parts of images.
  const int64_t pieces = batch % parts == 0 || batch >= 8 * parts ? 1 : parts;
  run_parts(parts, batch * pieces, [&](int, int64_t begin, int64_t end) {
    Scratch local;
    PaddedImage<T> images(source, padding, local);
    for (int64_t unit = begin; unit < end; ++unit) {
      const T* image = images.get(unit / pieces);
      for (int64_t index = 0; index < product_count; ++index) {
        Product<T> product = products[index];
        const int64_t group = index % filters.products(), rows = std::ssize(product.a_rows);
        const int64_t first = rows * (unit % pieces) / pieces, last = rows * (unit % pieces + 1) / pieces;
        product.a = image + group * filters.source_channels;
        product.c = result.as<T>() + unit / pieces * image_size + group * filters.result_channels;
        product.bias = bias == nullptr ? nullptr : bias + group * filters.result_channels;
        product.a_rows = product.a_rows.subspan(first, last - first);
        product.c_rows += first;
        filters.is_depthwise() ? product.compute_by_column() : product.compute();
      }
      if (pieces == 1) finish(call, result.as<T>() + unit * image_size, image_size);
    }
  });
  if (pieces > 1) finish(call, result.as<T>(), result.count());
}

/// The weight, read as `sizes`, with its last two axes swapped.
template <class T>
const T* results_innermost(const View& weight, const Sizes& sizes, Scratch& scratch) {
  const View matrices{const_cast<T*>(row_major<T>(weight, scratch)), weight.dtype, sizes, row_major_strides(sizes)};
  return arranged<T>(matrices, dense_strides(sizes, {0, 2, 1}), scratch);
}

template <class T>
void conv(const KernelCall& call) {
  Scratch scratch;
  const Geometry g(call.get<Window>(), call.in[0], call.out[0]);
  if (std::is_same_v<T, float> && winograd::suits(g) && winograd::try_conv(call, g)) return;
  const int64_t in = g.in_channels / g.groups, out = g.out_channels / g.groups;
  const Sweeps sweeps = forward_sweeps(g);
  const T* weight = results_innermost<T>(call.in[1], {g.groups, out, in * volume(g.kernel)}, scratch);
  convolve<T>(call, {&sweeps, 1}, {weight, g.kernel, g.groups, in, out}, scratch);
}

template <class T>
void conv_transpose(const KernelCall& call) {
  Scratch scratch;
  const Geometry g(call.get<Window>(), call.out[0], call.in[0]);
  if (std::is_same_v<T, float> && winograd::suits(g) && winograd::try_conv_transpose(call, g)) return;
  const int64_t in = g.in_channels / g.groups, out = g.out_channels / g.groups, taps = volume(g.kernel);
  const Triple phases{std::min(g.stride[0], g.in[0]), std::min(g.stride[1], g.in[1]), std::min(g.stride[2], g.in[2])};
  auto* passes = scratch.take<Sweeps>(volume(phases));
  for_each_cell(phases, [&](const Triple& phase) {
    for (int axis = 0; axis < 3; ++axis) passes[position(phase, phases)][axis] = transposed_sweep(g, axis, phase[axis]);
  });
  const Filters<T> filters{results_innermost<T>(call.in[1], {g.out_channels, in, taps}, scratch), g.kernel, g.groups,
                           out, in};
  convolve<T>(call, {passes, passes + volume(phases)}, filters, scratch);
}

/// Sums `add(sums, begin, end)` over the batch, each thread into `size` zeros of its own.
template <class T, class Add>
T* sum_over_batch(const Geometry& g, int64_t size, Scratch& scratch, const Add& add) {
  const int64_t part_size = round_up(size, 16);
  const int parts = parts_for(g.batch, volume(g.out) * size / products_per_cost + 1);
  T* sums = scratch.take<T>(parts * part_size);
  run_parts(parts, g.batch, [&](int part, int64_t begin, int64_t end) {
    std::fill_n(sums + part * part_size, size, T(0));
    add(sums + part * part_size, begin, end);
  });
  for (int part = 1; part < parts; ++part) {
    for (int64_t i = 0; i < size; ++i) sums[i] += sums[part * part_size + i];
  }
  return sums;
}

template <class T>
void depthwise_weight_grad(const KernelCall& call, const Geometry& g, std::span<const int64_t> tap_offsets,
                           Scratch& scratch) {
  const Padding padding = window_padding(g);
  const int64_t channels = g.groups, taps = volume(g.kernel);
  const auto pixels =
      box_offsets(g.out, padding.sizes, channels, scratch, [&](int axis, int64_t i) { return i * g.stride[axis]; });
  T* sums = sum_over_batch<T>(g, taps * channels, scratch, [&](T* own_sums, int64_t begin, int64_t end) {
    Scratch local;
    PaddedImage<T> images(call.in[0], padding, local);
    PaddedImage<T> grads(call.in[1], {{}, g.out}, local);
    const Panels<T> packed = Panels<T>::take(volume(g.out), channels, local);
    const int64_t* c_rows = even_offsets(taps, channels, local).data();
    for (int64_t item = begin; item < end; ++item) {
      packed.pack(grads.get(item), volume(g.out), channels, 1);
      Product<T>{images.get(item), tap_offsets, pixels, 1, 1, packed, own_sums, c_rows, nullptr, true}
          .compute_by_column();
    }
  });
  copy({call.out[0].data, dtype_of<T>(), {channels, taps}, {taps, 1}},
       {sums, dtype_of<T>(), {channels, taps}, {1, channels}});
}

// The rows of this product are a filter's (tap, channel) pairs, and the sum runs over the pixels.
template <class T>
void conv_weight_grad(const KernelCall& call) {
  const View &x = call.in[0], &grad = call.in[1];
  const Geometry g(call.get<Window>(), x, grad);
  if (grad.count() == 0) return zero(call.out[0]);
  if (std::is_same_v<T, float> && winograd::suits(g) && winograd::try_conv_weight_grad(call, g)) return;
  const int64_t in = g.in_channels / g.groups, out = g.out_channels / g.groups, taps = volume(g.kernel);
  const Padding padding = window_padding(g);
  Scratch scratch;
  const auto tap_offsets = box_offsets(g.kernel, padding.sizes, g.in_channels, scratch,
                                       [&](int axis, int64_t i) { return i * g.dilation[axis]; });
  if (g.groups > 1 && in == 1 && out == 1) return depthwise_weight_grad<T>(call, g, tap_offsets, scratch);
  auto* a_rows = scratch.take<int64_t>(taps * in);
  for (int64_t row = 0; row < taps * in; ++row) a_rows[row] = tap_offsets[row / in] + row % in;
  const auto lines = box_offsets({g.out[0], g.out[1], 1}, padding.sizes, g.in_channels, scratch,
                                 [&](int axis, int64_t i) { return i * g.stride[axis]; });
  // Row (tap, channel) lands in the weight's order, (channel, tap), so only a transposition remains at the end.
  auto* c_rows = scratch.take<int64_t>(taps * in);
  for (int64_t row = 0; row < taps * in; ++row) c_rows[row] = (row % in * taps + row / in) * out;
  // Enough lines of the gradient to fill a third of the first-level cache.
  const int64_t block = std::max<int64_t>(1, 4096 / (g.out[2] * std::min(round_up(out, width<T>), panel_width<T>)));

  T* sums = sum_over_batch<T>(g, g.groups * taps * in * out, scratch, [&](T* own_sums, int64_t begin, int64_t end) {
    Scratch local;
    PaddedImage<T> images(x, padding, local);
    PaddedImage<T> grads(grad, {{}, g.out}, local);
    const bool borrow = Panels<T>::can_borrow(out);
    const Panels<T> packed = Panels<T>::take(borrow ? 0 : volume(g.out), out, local);
    for (int64_t unit = begin * g.groups; unit < end * g.groups; ++unit) {
      const int64_t group = unit % g.groups;
      const T* image = images.get(unit / g.groups) + group * in;
      const T* pixels = grads.get(unit / g.groups) + group * out;
      if (!borrow) packed.pack(pixels, volume(g.out), g.out_channels, 1);
      const Panels<T> b = borrow ? Panels<T>::borrow(pixels, out, g.out_channels) : packed;
      for (int64_t line = 0; line < std::ssize(lines); line += block) {
        Product<T>{.a = image,
                   .a_rows = {a_rows, a_rows + taps * in},
                   .segments = lines.subspan(line, std::min(block, std::ssize(lines) - line)),
                   .run = g.out[2],
                   .a_step = g.stride[2] * g.in_channels,
                   .b = b.from_row(line * g.out[2]),
                   .c = own_sums + group * taps * in * out,
                   .c_rows = c_rows,
                   .accumulate = true}
            .compute();
      }
    }
  });
  const Sizes sizes{g.groups, out, in * taps};
  copy({call.out[0].data, x.dtype, sizes, row_major_strides(sizes)},
       {sums, x.dtype, sizes, dense_strides(sizes, {0, 2, 1})});
}

}  // namespace

Kernel find_kernel(ConvOp op, DType dtype) {
  return kernel_for<Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case ConvOp::Conv: return {conv<T>, Layout::ChannelsLast, nullptr, true};
      case ConvOp::ConvTranspose: return {conv_transpose<T>, Layout::ChannelsLast, nullptr, true};
      case ConvOp::ConvWeightGrad: return {conv_weight_grad<T>};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::cpu
