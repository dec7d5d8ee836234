#include <cmath>
#include <numbers>

#include "support.h"

// Irfft's size argument is the length of the signal.
namespace gradcast::detail {
namespace {

// How often each bin stands in the full spectrum, over the length: [bins, 1].
Tensor bin_weights(const Dim& length, DType dtype) {
  const Tensor bins = arange(length / 2 + 1).unsqueeze(1);
  return where((bins == 0) | (bins * 2 == length), 1, 2).to(dtype) / length;
}

// The transform as a matrix of [length, bins * 2]. Reducing the integer product first keeps the angles exact.
Tensor fourier_basis(const Dim& length, DType dtype) {
  const Tensor turns = (arange(length).unsqueeze(1) * arange(length / 2 + 1)) % length;
  const Tensor angles = turns.to(dtype) / length * (2 * std::numbers::pi);
  return stack({cos(angles), -sin(angles)}, -1).flatten(1);
}

void require_spectrum(const char* op, const Tensor& spectrum, int least_axes) {
  if (spectrum.dim() < least_axes || !require_equal(OpKind::Irfft, spectrum.size(-1), 2)) {
    fail(op, ": found shape ", spectrum.shape(), ", expected at least ", least_axes, " axes, the last of size 2");
  }
}

/// The window, hop and frame positions of a short-time transform.
struct Framing {
  Framing(const char* op, int64_t n_fft, const StftOptions& options, DType dtype)
      : n_fft(n_fft), hop(options.hop_length == 0 ? n_fft / 4 : options.hop_length) {
    if (n_fft < 1 || hop < 1) fail(op, ": found n_fft = ", n_fft, " and a hop of ", hop, ", expected both at least 1");
    window = options.window.defined() ? options.window.to(dtype) : ones({n_fft}, dtype);
    if (window.dim() != 1 || !require(at_most(window.size(0), n_fft), op))
      fail(op, ": found a window of shape ", window.shape(), ", expected at most ", n_fft, " values");
    const Dim missing = n_fft - window.size(0);
    if (!always_equal(missing, 0)) window = pad(window, {missing / 2, missing - missing / 2});
  }

  Tensor positions(const Dim& frames) const { return (arange(frames) * hop).unsqueeze(1) + arange(n_fft); }

  int64_t n_fft, hop;
  Tensor window;
};

Tensor cosine_window(int64_t length, bool periodic, DType dtype, double constant, double first, double second) {
  if (length == 1) return ones({1}, dtype);
  if (dtype == float16) return cosine_window(length, periodic, float32, constant, first, second).to(float16);
  const Tensor angles =
      arange(length, dtype) * (2 * std::numbers::pi / static_cast<double>(periodic ? length : length - 1));
  const Tensor window = constant - first * cos(angles);
  return second == 0 ? window : window + second * cos(2 * angles);
}

}  // namespace

ValueTypes infer(SpectralOp op, const OpCall& call) {
  require_floats(call);
  const Tensor& x = call.in[0];
  const Dim length = op == SpectralOp::Rfft ? x.size(-1) : call.sizes[0];
  if (!require(at_least(length, 1), call.kind))
    fail(call.kind, ": found a signal of length ", length, ", expected at least 1");
  switch (op) {
    case SpectralOp::Rfft: return {{x.dtype(), joined(part_of(x.shape(), 0, x.dim() - 1), {length / 2 + 1, 2})}};
    case SpectralOp::Irfft: return {{x.dtype(), joined(part_of(x.shape(), 0, x.dim() - 2), {length})}};
  }
  unknown_op();
}

Tensors gradient(SpectralOp op, const GradientCall& call) {
  const Tensor& grad = call.grad();
  switch (op) {
    case SpectralOp::Rfft: {
      const Dim length = call.in[0].size(-1);
      return {run_op(OpKind::Irfft, {grad / bin_weights(length, grad.dtype())}, {}, {length})};
    }
    case SpectralOp::Irfft: return {rfft(grad) * bin_weights(call.sizes[0], grad.dtype())};
  }
  unknown_op();
}

Outputs decompose(SpectralOp op, const OpCall& call) {
  const Tensor& x = call.in[0];
  switch (op) {
    case SpectralOp::Rfft: return {matmul(x, fourier_basis(x.size(-1), x.dtype())).reshape(infer(op, call)[0].shape)};
    case SpectralOp::Irfft:
      return {
          matmul((x * bin_weights(call.sizes[0], x.dtype())).flatten(-2), fourier_basis(call.sizes[0], x.dtype()).t())};
  }
  unknown_op();
}

}  // namespace gradcast::detail

namespace gradcast {

using namespace detail;

Tensor rfft(const Tensor& x, const std::optional<Dim>& n) {
  if (x.dim() == 0) fail("rfft: found a 0-d tensor, expected a signal along the last axis");
  const Tensor signal = x.to(real_type(x.dtype()));
  return run_op(OpKind::Rfft,
                {n ? pad(signal, {0, *n - x.size(-1)}).reshape(with_size(x.shape(), x.dim() - 1, *n)) : signal});
}

Tensor irfft(const Tensor& spectrum, const std::optional<Dim>& n) {
  require_spectrum("irfft", spectrum, 2);
  const Dim length = n.value_or((spectrum.size(-2) - 1) * 2), missing = length / 2 + 1 - spectrum.size(-2);
  return run_op(OpKind::Irfft, {always_equal(missing, 0) ? spectrum : pad(spectrum, {0, 0, 0, missing})}, {}, {length});
}

Tensor magnitude(const Tensor& spectrum) {
  require_spectrum("magnitude", spectrum, 1);
  return norm(spectrum, 2, -1);
}

Tensor stft(const Tensor& x, int64_t n_fft, const StftOptions& options) {
  const Framing framing("stft", n_fft, options, real_type(x.dtype()));
  const Tensor signal = options.center ? pad(x, {n_fft / 2, n_fft / 2}, {options.pad_mode}) : x;
  if (!require(at_least(signal.size(-1), n_fft), "stft"))
    fail("stft: the signal of shape ", x.shape(), " is shorter than n_fft = ", n_fft);
  const Tensor frames = index_select(signal, -1, framing.positions((signal.size(-1) - n_fft) / framing.hop + 1));
  const Tensor spectra = rfft(frames * framing.window).transpose(-2, -3);
  return options.normalized ? spectra / std::sqrt(static_cast<double>(n_fft)) : spectra;
}

Tensor istft(const Tensor& spectrum, int64_t n_fft, const StftOptions& options, const std::optional<Dim>& length) {
  require_spectrum("istft", spectrum, 3);
  const Framing framing("istft", n_fft, options, spectrum.dtype());
  if (!require_equal(OpKind::Irfft, spectrum.size(-3), n_fft / 2 + 1))
    fail("istft: the spectrum of shape ", spectrum.shape(), " does not have the ", n_fft / 2 + 1,
         " bins of n_fft = ", n_fft);
  const Tensor frames = irfft(spectrum.transpose(-2, -3), n_fft) * framing.window,
               positions = framing.positions(frames.size(-2));
  const Dim total = (frames.size(-2) - 1) * framing.hop + n_fft, margin = options.center ? n_fft / 2 : 0;
  const Dim wanted = length.value_or(total - 2 * margin), kept = minimum(wanted, total - margin);
  const auto overlap_add = [&](const Tensor& pieces) {
    const Tensor silence = zeros(joined(part_of(pieces.shape(), 0, pieces.dim() - 2), {total}), pieces.dtype());
    return index_add(silence, -1, positions, pieces).narrow(-1, margin, kept);
  };
  const Tensor coverage = overlap_add(square(framing.window).expand(positions.shape()));
  if (has_elements(coverage) && coverage.device().is_cpu() && any(snapshot(coverage) < 1e-11).item<bool>()) {
    fail("istft: the windows leave some samples uncovered; use a shorter hop, or center");
  }
  const Tensor signal =
      overlap_add(frames) / coverage * (options.normalized ? std::sqrt(static_cast<double>(n_fft)) : 1);
  return length ? pad(signal, {0, wanted - kept}) : signal;
}

Tensor hann_window(int64_t length, bool periodic, DType dtype) {
  return cosine_window(length, periodic, dtype, 0.5, 0.5, 0);
}
Tensor hamming_window(int64_t length, bool periodic, DType dtype) {
  return cosine_window(length, periodic, dtype, 0.54, 0.46, 0);
}
Tensor blackman_window(int64_t length, bool periodic, DType dtype) {
  return cosine_window(length, periodic, dtype, 0.42, 0.5, 0.08);
}

}  // namespace gradcast
