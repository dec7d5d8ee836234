#include "column_sums.h"
#include "copy.h"
#include "tiles.h"

namespace gradcast::detail::cpu {
namespace {

/// A channels-last batch as a matrix with one column per channel.
struct Pixels {
  explicit Pixels(const View& x) : channels(x.sizes[1]), rows(x.count() / channels) {}

  /// Sets each register of the first output to `value(offset, channel, count)`.
  template <class T, class Value>
  void map(const KernelCall& call, const Value& value) const {
    parallel_for(rows, 2 * channels, [&](int64_t begin, int64_t end) {
      const Value local = value;  // A copy that stores cannot alias, so its pointers stay in registers.
      const int64_t length = channels, block = round_up(2048, length);
      T* y = call.out[0].as<T>();
      for (int64_t first = begin * length; first < end * length; first += block) {
        const int64_t last = std::min(first + block, end * length);
        for (int64_t row = first; row < last; row += length) {
          for_each_vector<T>(length,
                             [&, y](int64_t c, auto count) { store(y + row + c, local(row + c, c, count), count); });
        }
        finish(call, y + first, last - first);
      }
    });
  }

  int64_t channels, rows;
};

template <class T>
double inverse_deviation(const KernelCall& call, T variance) {
  return 1 / std::sqrt(variance + call.get<Epsilon>().value);
}

/// What batch norm makes of a register of `x - mean`.
template <class T>
struct Affine {
  Affine(const KernelCall& call, const T* weight, const T* bias, const T* variance, Scratch& scratch)
      : scale(scratch.take<T>(call.in[0].sizes[1])), bias(bias) {
    for (int64_t c = 0; c < call.in[0].sizes[1]; ++c)
      scale[c] = static_cast<T>(weight[c] * inverse_deviation(call, variance[c]));
  }

  Vec<T> operator()(Vec<T> centred, int64_t c, auto count) const {
    return multiply_add(centred, load(scale + c, count), load(bias + c, count));
  }

  T* scale;
  const T* bias;
};

// Inputs 1 and 2 are the weight and the bias.
template <class T>
void normalize(const KernelCall& call, const T* x, const T* mean, const T* variance, Scratch& scratch) {
  const T* weight = row_major<T>(call.in[1], scratch);
  const Affine<T> affine(call, weight, row_major<T>(call.in[2], scratch), variance, scratch);
  Pixels(call.in[0]).map<T>(call, [=](int64_t at, int64_t c, auto count) {
    return affine(load(x + at, count) - load(mean + c, count), c, count);
  });
}

template <class T>
void batch_norm(const KernelCall& call) {
  Scratch scratch;
  const T* x = channels_last<T>(call.in[0], scratch);
  const T* mean = row_major<T>(call.in[3], scratch);
  const T* variance = row_major<T>(call.in[4], scratch);
  normalize(call, x, mean, variance, scratch);
}

template <class T>
void batch_norm_training(const KernelCall& call) {
  Scratch scratch;
  const Pixels pixels(call.in[0]);
  const auto rows = static_cast<double>(pixels.rows);
  const T* x = channels_last<T>(call.in[0], scratch);
  T* mean = call.out[1].as<T>();
  T* variance = call.out[2].as<T>();
  // The mean of squares minus the squared mean cancels when the mean is large, so a few rows first give a rough mean.
  const int64_t channels = pixels.channels, probes = std::min<int64_t>(pixels.rows, 61);
  const double* probed = column_sums<T, 1>(probes, channels, scratch, [=](int64_t at, int64_t c, auto count) {
    return std::array<Vec<T>, 1>{load(x + at / channels * pixels.rows / probes * channels + c, count)};
  });
  for (int64_t c = 0; c < channels; ++c) mean[c] = static_cast<T>(probed[c] / static_cast<double>(probes));
  const double* sums = column_sums<T, 2>(pixels.rows, channels, scratch, [=](int64_t at, int64_t c, auto count) {
    const Vec<T> centred = load(x + at, count) - load(mean + c, count);
    return std::array<Vec<T>, 2>{centred, centred * centred};
  });
  for (int64_t c = 0; c < channels; ++c) {
    const double correction = sums[c] / rows;
    mean[c] = static_cast<T>(mean[c] + correction);
    variance[c] = static_cast<T>(maximum(sums[channels + c] / rows - correction * correction, 0.0));
  }
  normalize(call, x, mean, variance, scratch);
}

template <class T, bool ThroughRelu>
void batch_norm_grad(const KernelCall& call) {
  using V = Vec<T>;
  Scratch scratch;
  const Pixels pixels(call.in[0]);
  const int64_t channels = pixels.channels;
  const T* incoming = channels_last<T>(call.in[0], scratch);
  const T* x = channels_last<T>(call.in[1], scratch);
  const T* weight = row_major<T>(call.in[2], scratch);
  const T* mean = row_major<T>(call.in[3], scratch);
  const T* variance = row_major<T>(call.in[4], scratch);
  const Affine<T> affine(call, weight, ThroughRelu ? row_major<T>(call.in[5], scratch) : nullptr, variance, scratch);
  const auto grad = [=](V centred, int64_t at, int64_t c, auto count) {
    const V g = load(incoming + at, count);
    return ThroughRelu ? select(affine(centred, c, count) <= V(0), V(0), g) : g;
  };
  const double* sums = column_sums<T, 2>(pixels.rows, channels, scratch, [=](int64_t at, int64_t c, auto count) {
    const V centred = load(x + at, count) - load(mean + c, count), g = grad(centred, at, c, count);
    return std::array<V, 2>{g, g * centred};
  });

  T* mean_grad = scratch.take<T>(2 * channels);
  T* slope = mean_grad + channels;
  for (int64_t c = 0; c < channels; ++c) {
    const double inverse = inverse_deviation(call, variance[c]), weight_grad = sums[channels + c] * inverse;
    call.out[1].as<T>()[c] = static_cast<T>(weight_grad);
    call.out[2].as<T>()[c] = static_cast<T>(sums[c]);
    mean_grad[c] = static_cast<T>(sums[c] / static_cast<double>(pixels.rows));
    slope[c] = static_cast<T>(weight_grad * inverse / static_cast<double>(pixels.rows));
  }
  pixels.map<T>(call, [=](int64_t at, int64_t c, auto count) {
    const V centred = load(x + at, count) - load(mean + c, count);
    return (grad(centred, at, c, count) - load(mean_grad + c, count) - centred * load(slope + c, count)) *
           load(affine.scale + c, count);
  });
}

template <class T>
void batch_norm_grad(const KernelCall& call) {
  call.in.size() > 5 ? batch_norm_grad<T, true>(call) : batch_norm_grad<T, false>(call);
}

/// One row's mean, and one over its deviation.
template <class T>
std::pair<Vec<T>, Vec<T>> row_statistics(const KernelCall& call, const T* x, int64_t length) {
  using V = Vec<T>;
  V sum(0);
  for_each_vector<T>(length, [&](int64_t i, auto count) { sum = sum + load(x + i, count); });
  const V mean(lane_sum(sum) / static_cast<T>(length));
  V squares(0);
  for_each_vector<T>(length, [&](int64_t i, auto count) {
    const V centred = first_or(load(x + i, count) - mean, count, V(0));
    squares = multiply_add(centred, centred, squares);
  });
  return {mean, V(inverse_deviation(call, lane_sum(squares) / static_cast<T>(length)))};
}

template <class T>
void layer_norm(const KernelCall& call) {
  Scratch scratch;
  const int64_t length = call.in[0].sizes.back();
  const T* x = row_major<T>(call.in[0], scratch);
  const T* weight = row_major<T>(call.in[1], scratch);
  const T* bias = row_major<T>(call.in[2], scratch);
  T* y = call.out[0].as<T>();
  parallel_for(call.in[0].count() / length, 3 * length + 64, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin * length; row < end * length; row += length) {
      const auto statistics = row_statistics(call, x + row, length);
      for_each_vector<T>(length, [=](int64_t i, auto count) {
        const Vec<T> normalized = (load(x + row + i, count) - statistics.first) * statistics.second;
        store(y + row + i, multiply_add(normalized, load(weight + i, count), load(bias + i, count)), count);
      });
    }
  });
}

template <class T>
void layer_norm_grad(const KernelCall& call) {
  using V = Vec<T>;
  Scratch scratch;
  const int64_t length = call.in[0].sizes.back(), rows = call.in[0].count() / length;
  const T* grad = row_major<T>(call.in[0], scratch);
  const T* x = row_major<T>(call.in[1], scratch);
  const T* weight = row_major<T>(call.in[2], scratch);
  T* dx = call.out[0].as<T>();
  T* aligned = scratch.take<T>(rows * length);
  parallel_for(rows, 6 * length + 64, [&](int64_t begin, int64_t end) {
    for (int64_t row = begin * length; row < end * length; row += length) {
      const auto statistics = row_statistics(call, x + row, length);
      const auto normalized = [=](int64_t i, auto count) {
        return (load(x + row + i, count) - statistics.first) * statistics.second;
      };
      V direct_sum(0);
      V aligned_sum(0);
      for_each_vector<T>(length, [&](int64_t i, auto count) {
        const V g = load(grad + row + i, count), along = g * normalized(i, count);
        store(aligned + row + i, along, count);
        direct_sum = multiply_add(g, load(weight + i, count), direct_sum);
        aligned_sum = multiply_add(along, load(weight + i, count), aligned_sum);
      });
      const V offset(lane_sum(direct_sum) / static_cast<T>(length)),
          slope(lane_sum(aligned_sum) / static_cast<T>(length));
      for_each_vector<T>(length, [=](int64_t i, auto count) {
        const V direct = load(grad + row + i, count) * load(weight + i, count);
        store(dx + row + i, (direct - offset - normalized(i, count) * slope) * statistics.second, count);
      });
    }
  });
  std::copy_n(column_sums<T>(aligned, rows, length, scratch), length, call.out[1].as<T>());
  std::copy_n(column_sums<T>(grad, rows, length, scratch), length, call.out[2].as<T>());
}

}  // namespace

Kernel find_kernel(NormOp op, DType dtype) {
  return kernel_for<Floats>(dtype, [&]<class T>(Type<T>) -> Kernel {
    switch (op) {
      case NormOp::BatchNorm: return {batch_norm<T>, Layout::ChannelsLast, nullptr, true};
      case NormOp::BatchNormTraining: return {batch_norm_training<T>, Layout::ChannelsLast, nullptr, true};
      case NormOp::LayerNorm: return {layer_norm<T>};
      case NormOp::LayerNormGrad: return {layer_norm_grad<T>};
      case NormOp::BatchNormGrad: return {batch_norm_grad<T>, Layout::ChannelsLast};
    }
    unknown_op();
  });
}

}  // namespace gradcast::detail::cpu
