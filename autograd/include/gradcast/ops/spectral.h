#pragma once

#include <gradcast/ops/assemble.h>

#include <optional>

/// @file
/// A spectrum has a last axis of 2: the real and the imaginary part.

namespace gradcast {

/// From [..., n] to [..., n / 2 + 1, 2]. With `n`, the signal is first cut or padded with zeros to that length.
GC_API Tensor rfft(const Tensor& x, const std::optional<Dim>& n = {});
/// The inverse. By default, `n` is the even length that has this many bins.
GC_API Tensor irfft(const Tensor& spectrum, const std::optional<Dim>& n = {});
/// The absolute value of each bin. Its gradient at zero is zero.
GC_API Tensor magnitude(const Tensor& spectrum);

struct StftOptions {
  int64_t hop_length = 0;  ///< By default, a quarter of `n_fft`.
  Tensor window{};         ///< By default, ones. A shorter one is centred in the frame.
  bool center = true;
  PadMode pad_mode = PadMode::Reflect;
  bool normalized = false;
};

/// From [..., samples] to [..., n_fft / 2 + 1, frames, 2].
GC_API Tensor stft(const Tensor& x, int64_t n_fft, const StftOptions& options = {});
/// The inverse, cut or padded to `length` samples if that is given. The windows must cover every sample.
GC_API Tensor istft(const Tensor& spectrum, int64_t n_fft, const StftOptions& options = {},
                    const std::optional<Dim>& length = {});

GC_API Tensor hann_window(int64_t length, bool periodic = true, DType dtype = float32);
GC_API Tensor hamming_window(int64_t length, bool periodic = true, DType dtype = float32);
GC_API Tensor blackman_window(int64_t length, bool periodic = true, DType dtype = float32);

}  // namespace gradcast
