#pragma once

#include <gradcast/tensor.h>

// These prepare images for a model, and are no part of it. The last two axes of an image are its height and width.
namespace gradcast::data::transforms {

/// Bilinear with antialiasing, for float32 and uint8.
GC_API Tensor resize(const Tensor& image, int64_t height, int64_t width);
/// The same, keeping the proportions.
GC_API Tensor resize(const Tensor& image, int64_t shorter_side);

GC_API Tensor crop(const Tensor& image, int64_t top, int64_t left, int64_t height, int64_t width);
GC_API Tensor center_crop(const Tensor& image, int64_t height, int64_t width);

/// Swaps left and right.
GC_API Tensor hflip(const Tensor& image);
/// Swaps top and bottom.
GC_API Tensor vflip(const Tensor& image);

// These draw from the default generator, which a loader seeds for each item.

/// A crop from anywhere in the image, after `padding` zeros have been added on each side.
GC_API Tensor random_crop(const Tensor& image, int64_t height, int64_t width, int64_t padding = 0);
/// Flips with probability `p`.
GC_API Tensor random_hflip(const Tensor& image, double p = 0.5);
GC_API Tensor random_vflip(const Tensor& image, double p = 0.5);

}  // namespace gradcast::data::transforms
