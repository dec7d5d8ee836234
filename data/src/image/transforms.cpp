#include <gradcast/data/transforms.h>
#include <gradcast/ops/creation.h>
#include <gradcast/ops/elementwise.h>
#include <gradcast/ops/index.h>
#include <gradcast/ops/random.h>

#include <algorithm>
#include <cmath>

#include "autograd/value.h"
#include "decoders.h"

namespace gradcast::data::transforms {

using namespace detail;

namespace {

struct Extent {
  int64_t height, width;
};

Extent extent_of(const char* caller, const Tensor& image) {
  if (image.dim() < 2 || image.numel() == 0)
    fail(caller, ": found shape ", image.shape(), ", expected an image, whose last axes are height and width");
  return {image.size(-2).value(), image.size(-1).value()};
}

void check_size(const char* caller, int64_t height, int64_t width) {
  if (height < 1 || width < 1 || height > most_pixels / width)
    fail(caller, ": found the size [", height, ", ", width, "], expected 1 to ", most_pixels, " pixels");
}

void check_fits(const char* caller, const Extent& image, int64_t height, int64_t width) {
  check_size(caller, height, width);
  if (height > image.height || width > image.width)
    fail(caller, ": cannot cut [", height, ", ", width, "] out of [", image.height, ", ", image.width, "]");
}

/// The pixels from `first` on that make one pixel of a resized row.
struct Taps {
  int64_t first = 0;
  std::vector<float> weights{};
};

/// A triangle that widens when the image shrinks, so that every pixel counts.
Taps taps_for(int64_t position, int64_t from, int64_t to) {
  const double scale = static_cast<double>(from) / static_cast<double>(to), reach = std::max(scale, 1.0);
  const double centre = (static_cast<double>(position) + 0.5) * scale;
  Taps taps{std::max<int64_t>(std::llround(centre - reach), 0)};
  const int64_t end = std::min<int64_t>(std::llround(centre + reach), from);
  double total = 0;
  for (int64_t i = taps.first; i < end; ++i) {
    taps.weights.push_back(std::max(1 - std::abs(static_cast<double>(i) + 0.5 - centre) / reach, 0.0));
    total += taps.weights.back();
  }
  for (float& weight : taps.weights) weight /= total;
  return taps;
}

/// Resizes axis -2, whole rows at a time, and swaps the last two axes. So two calls resize an image.
Tensor resize_rows_and_transpose(const Tensor& image, int64_t to) {
  const Tensor source = host_copy(image, float32);
  Shape shape = source.shape();
  const int64_t from = source.size(-2).value(), width = source.size(-1).value();
  shape[shape.size() - 2] = to;
  const Tensor result = uninitialized(float32, shape);
  const View &in = value_of(source).view, &out = value_of(result).view;
  const int64_t planes = in.count() / (from * width);
  for (int64_t row = 0; row < to; ++row) {
    const Taps taps = taps_for(row, from, to);
    for (int64_t plane = 0; plane < planes; ++plane) {
      float* sums = out.as<float>() + (plane * to + row) * width;
      const float* pixels = in.as<float>() + (plane * from + taps.first) * width;
      std::fill_n(sums, width, 0.0F);
      for (const float weight : taps.weights) {
        for (int64_t x = 0; x < width; ++x) sums[x] += weight * pixels[x];
        pixels += width;
      }
    }
  }
  return result.transpose(-2, -1);
}

Tensor reversed(const Tensor& image, int axis, int64_t size) {
  return index_select(image, axis, size - 1 - arange(size));
}

Tensor zero_padded(const Tensor& image, int axis, int64_t padding) {
  Shape shape = image.shape();
  shape[image.dim() + axis] = image.size(axis) + 2 * padding;
  return index_add(zeros(shape, image.dtype()), axis, arange(image.size(axis)) + padding, image);
}

bool happens(const char* caller, double p) {
  if (!(p >= 0 && p <= 1)) fail(caller, ": found the probability ", p, ", expected 0 to 1");
  return rand({}).item<double>() < p;
}

/// Half of what is cut off. Python rounds a half to the even side.
int64_t centred_start(int64_t excess) { return excess / 2 + (excess % 4 == 3 ? 1 : 0); }

}  // namespace

Tensor resize(const Tensor& image, int64_t height, int64_t width) {
  extent_of("resize", image);
  check_size("resize", height, width);
  if (image.dtype() != float32 && image.dtype() != uint8)
    fail("resize: found ", image.dtype(), ", expected float32 or uint8");
  const Tensor resized = resize_rows_and_transpose(resize_rows_and_transpose(image, height), width);
  return (image.dtype() == uint8 ? (resized + 0.5).to(uint8) : resized).contiguous();
}

Tensor resize(const Tensor& image, int64_t shorter_side) {
  const auto [height, width] = extent_of("resize", image);
  check_size("resize", shorter_side, shorter_side);
  const int64_t shorter = std::min(height, width);
  return transforms::resize(image, height * shorter_side / shorter, width * shorter_side / shorter);
}

Tensor crop(const Tensor& image, int64_t top, int64_t left, int64_t height, int64_t width) {
  const Extent whole = extent_of("crop", image);
  check_fits("crop", whole, height, width);
  if (top < 0 || left < 0 || top > whole.height - height || left > whole.width - width) {
    fail("crop: [", height, ", ", width, "] from row ", top, " and column ", left, " leaves the image of [",
         whole.height, ", ", whole.width, "]");
  }
  return image.narrow(-2, top, height).narrow(-1, left, width);
}

Tensor center_crop(const Tensor& image, int64_t height, int64_t width) {
  const Extent whole = extent_of("center_crop", image);
  check_fits("center_crop", whole, height, width);
  return crop(image, centred_start(whole.height - height), centred_start(whole.width - width), height, width);
}

Tensor random_crop(const Tensor& image, int64_t height, int64_t width, int64_t padding) {
  Extent whole = extent_of("random_crop", image);
  if (padding < 0 || padding > 4096) fail("random_crop: found the padding ", padding, ", expected 0 to 4096");
  whole = {whole.height + 2 * padding, whole.width + 2 * padding};
  check_fits("random_crop", whole, height, width);
  const auto top = randint(0, whole.height - height + 1, {}).item<int64_t>();
  const auto left = randint(0, whole.width - width + 1, {}).item<int64_t>();
  const Tensor padded = padding == 0 ? image : zero_padded(zero_padded(image, -1, padding), -2, padding);
  return crop(padded, top, left, height, width);
}

Tensor hflip(const Tensor& image) { return reversed(image, -1, extent_of("hflip", image).width); }
Tensor vflip(const Tensor& image) { return reversed(image, -2, extent_of("vflip", image).height); }
Tensor random_hflip(const Tensor& image, double p) { return happens("random_hflip", p) ? hflip(image) : image; }
Tensor random_vflip(const Tensor& image, double p) { return happens("random_vflip", p) ? vflip(image) : image; }

}  // namespace gradcast::data::transforms
