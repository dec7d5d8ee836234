#include <cmath>

#include "window.h"

// Resizing and adaptive pooling, one axis at a time, by indices that are computed in ops. So a file picks the same
// cells as PyTorch at every size, which ONNX's Resize does not.
namespace gradcast::detail {
namespace {

Dim scaled_size(const Dim& size, double factor) {
  if (!(factor > 0 && factor < 1e6))
    fail("interpolate: found the scale factor ", factor, ", expected a positive number below a million");
  constexpr int64_t unit = 1024;
  if (std::floor(factor * unit) == factor * unit) return size * static_cast<int64_t>(factor * unit) / unit;
  return static_cast<int64_t>(static_cast<double>(pinned_size(size, "interpolate")) * factor);
}

// An axis that keeps its size keeps its values, whatever the factor.
Tensor step_for(double factor, const Dim& size, const Dim& old_size, DType real) {
  const Tensor step = scalar(1 / factor, real);
  return can_rely_on(!equal(size, old_size)) ? step : where(eq(size, old_size), 1, step);
}

Tensor resize_axis(const Tensor& x, int axis, const Dim& size, std::optional<double> factor,
                   const InterpolateOptions& options) {
  const Dim old_size = x.size(axis);
  if (!require(at_least(old_size, 1), "interpolate") || !require(at_least(size, 1), "interpolate"))
    fail("interpolate: cannot resize axis ", axis, " of ", x.shape(), " to ", size);
  if (always_equal(size, old_size)) return x;
  const DType real = options.mode == Interpolation::Nearest ? float32 : x.dtype();
  const Tensor places = arange(size, real);
  const Tensor step = options.align_corners ? scalar(old_size - 1, real) / maximum(size - 1, 1)
                      : factor              ? step_for(*factor, size, old_size, real)
                                            : scalar(old_size, real) / size;
  const auto cells_at = [&](const Tensor& indices) { return index_select(x, axis, minimum(indices, old_size - 1)); };
  if (options.mode == Interpolation::Nearest) return cells_at((places * step).to(int64));
  const Tensor source = options.align_corners ? places * step : clamp((places + 0.5) * step - 0.5, 0),
               left = source.to(int64);
  const Tensor share = along_axis(source - left, axis, x.dim());
  return cells_at(left) * (1 - share) + cells_at(left + 1) * share;
}

Tensor pool_axis(const Tensor& x, int axis, int64_t size, bool average) {
  const Dim old_size = x.size(axis);
  if (size == 1) return average ? x.mean(axis, true) : max(x, axis, true).values;
  const Tensor starts = floor_divide(arange(size) * old_size, size).unsqueeze(1);
  const Tensor ends = floor_divide((arange(size) + 1) * old_size + (size - 1), size).unsqueeze(1);
  // Short windows repeat their last cell.
  const Tensor cells = starts + arange((old_size + (size - 1)) / size + 1);
  const Tensor windows = index_select(x.transpose(axis, -1), -1, minimum(cells, ends - 1));
  const Tensor pooled =
      average ? where(cells < ends, windows, 0).sum(-1) / (ends - starts).flatten() : max(windows, -1).values;
  return pooled.transpose(axis, -1);
}

Tensor adaptive_pool(int rank, const Tensor& x, const PerAxis& output_size, bool average) {
  const std::string op = message("adaptive_", average ? "avg" : "max", "_pool", rank, "d");
  const Spatial sizes = per_axis(op, "output size", output_size, rank, 1);
  return batched(op, x, rank, [&](Tensor images) {
    Axes spatial;
    bool even = true;
    for (int axis = 2; axis < rank + 2; ++axis) {
      spatial.push_back(axis);
      const Dim size = images.size(axis);
      if (!require(at_least(size, 1), op)) fail(op, ": axis ", axis, " of ", images.shape(), " is empty");
      even = even && !is_dynamic(size) && can_rely_on(divides(sizes[axis - 2], size));
    }
    if (average && sizes == Spatial::filled(rank, 1)) return images.mean(spatial, true);
    if (even) {
      PerAxis kernel;
      for (int axis : spatial) kernel.push_back(pinned_size(images.size(axis), op.c_str()) / sizes[axis - 2]);
      const Spatial none = Spatial::filled(rank, 0);
      return run_op(average ? OpKind::AvgPool : OpKind::MaxPool, {images},
                    Window{kernel, kernel, Spatial::filled(rank, 1), none, none});
    }
    for (int axis = rank + 1; axis >= 2; --axis) images = pool_axis(images, axis, sizes[axis - 2], average);
    return images;
  });
}

}  // namespace
}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Tensor interpolate(const Tensor& x, const InterpolateOptions& options) {
  const int rank = x.dim() - 2, given = options.size.size() + static_cast<int>(options.scale_factor.size());
  if (rank < 1)
    fail("interpolate: found an input of shape ", x.shape(), ", expected batch, channels and at least one more axis");
  if (options.size.empty() == options.scale_factor.empty() || (given != 1 && given != rank)) {
    fail("interpolate: expected either a size or a scale factor, with 1 or ", rank, " entries");
  }
  if (options.mode == Interpolation::Nearest ? options.align_corners : !is_floating_point(x.dtype())) {
    fail("interpolate: ", options.align_corners ? "align_corners is for linear interpolation"
                                                : "linear interpolation needs a floating-point type");
  }
  if (options.mode != Interpolation::Nearest && x.dtype() == float16)  // It cannot count places beyond 2048.
    return interpolate(x.to(float32), options).to(float16);
  Tensor resized = x;
  for (int i = rank - 1; i >= 0; --i) {
    const auto factor = options.size.empty() ? std::optional(options.scale_factor[i % given]) : std::nullopt;
    resized = resize_axis(resized, i + 2, factor ? scaled_size(x.size(i + 2), *factor) : options.size[i % given],
                          factor, options);
  }
  return resized;
}

Tensor adaptive_avg_pool1d(const Tensor& x, const PerAxis& output_size) {
  return adaptive_pool(1, x, output_size, true);
}
Tensor adaptive_avg_pool2d(const Tensor& x, const PerAxis& output_size) {
  return adaptive_pool(2, x, output_size, true);
}
Tensor adaptive_avg_pool3d(const Tensor& x, const PerAxis& output_size) {
  return adaptive_pool(3, x, output_size, true);
}
Tensor adaptive_max_pool1d(const Tensor& x, const PerAxis& output_size) {
  return adaptive_pool(1, x, output_size, false);
}
Tensor adaptive_max_pool2d(const Tensor& x, const PerAxis& output_size) {
  return adaptive_pool(2, x, output_size, false);
}
Tensor adaptive_max_pool3d(const Tensor& x, const PerAxis& output_size) {
  return adaptive_pool(3, x, output_size, false);
}

}  // namespace gradcast
