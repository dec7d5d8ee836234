// A pixel that marks missing data must not reach results of a convolution that do not see it.
#include <gradcast/compile.h>
#include <gradcast/cpu.h>
#include <gradcast/runner.h>

#include <cmath>

#include "testing.h"

using namespace testing;

namespace {

constexpr int64_t image_side = 12, image_channels = 24;

struct WithoutWinograd {
  WithoutWinograd() { set_winograd_enabled(false); }
  ~WithoutWinograd() { set_winograd_enabled(true); }
};

/// True within `reach` of one pixel of the last of two images.
Tensor around_pixel(int64_t row, int64_t column, int64_t reach) {
  const Tensor rows = abs(arange(image_side) - row) <= reach, columns = abs(arange(image_side) - column) <= reach;
  return logical_and((arange(2) == 1).reshape({2, 1, 1, 1}), logical_and(rows.unsqueeze(1), columns));
}

/// A convolution that is large enough for Winograd's algorithm.
struct MarkedConvolution {
  Tensor marked(double mark, int64_t row, int64_t column) const {
    const Tensor last_channel = (arange(image_channels) == image_channels - 1).reshape({-1, 1, 1});
    return where(logical_and(around_pixel(row, column, 0), last_channel), mark, images);
  }
  Tensor forward(const Tensor& x) const { return conv2d(x, weight, {}, {.padding = 1}); }
  Tensor input_gradient(const Tensor& result_gradient) const {
    const Tensor x = images.detach().requires_grad_();
    return grad({forward(x)}, {x}, {.grad_outputs = {result_gradient}})[0];
  }
  Tensor weight_gradient(const Tensor& x, const Tensor& result_gradient) const {
    return grad({forward(x)}, {weight}, {.grad_outputs = {result_gradient}})[0];
  }

  Tensor images = randn({2, image_channels, image_side, image_side}, {Generator(1)});
  Parameter weight{randn({image_channels, image_channels, 3, 3}, {Generator(2)}) / 16};
};

void check_unseen(const Tensor& found, const Tensor& expected, int64_t row, int64_t column) {
  const Tensor sees_pixel = around_pixel(row, column, 1);
  CHECK_CLOSE(where(sees_pixel, 0, found), where(sees_pixel, 0, expected), 2e-5);
}

void check_mark_stays_in_its_window(double mark, int64_t row, int64_t column) {
  CAPTURE(mark);
  CAPTURE(row);
  CAPTURE(column);
  const MarkedConvolution conv;
  const Tensor marked = conv.marked(mark, row, column);
  check_unseen(conv.forward(marked), conv.forward(conv.images), row, column);
  check_unseen(conv.input_gradient(marked), conv.input_gradient(conv.images), row, column);
  if (!std::isfinite(mark)) return;  // Zero times such a mark is NaN in any algorithm.
  const Tensor masked = where(around_pixel(row, column, 1), 0, conv.images / 16);
  CHECK_CLOSE(conv.weight_gradient(marked, masked), conv.weight_gradient(conv.images, masked), 1e-4);
  CHECK_CLOSE(conv.weight_gradient(masked, marked), conv.weight_gradient(masked, conv.images), 1e-4);
}

/// The switch is set after the compiled function and the runner are made.
void check_plans(double mark, bool winograd) {
  const MarkedConvolution conv;
  const auto function = [&](const Tensor& x) { return relu(conv.forward(x)).detach(); };
  const Tensor marked = conv.marked(mark, 5, 6), expected = function(conv.images);
  auto compiled = compile(function);
  compiled(conv.images);
  Runner runner([&](const Tensor& x) { return relu(conv.forward(x)); }, {{conv.images}});

  std::optional<WithoutWinograd> direct;
  if (!winograd) direct.emplace();
  check_unseen(compiled(marked), expected, 5, 6);
  std::vector<float> pixels = marked.to_vector<float>();
  runner.run({pixels.data()}, {pixels.data()});
  check_unseen(tensor(pixels, marked.shape()), expected, 5, 6);
}

}  // namespace

TEST_CASE("a huge, infinite or NaN pixel reaches only the results and gradients that see it") {
  for (const double mark : {-3.4e38, double{INFINITY}, double{NAN}}) check_mark_stays_in_its_window(mark, 5, 6);
  // Each place in a tile.
  for (int place = 0; place < 16; ++place) {
    const Threads threads(1 + place % 3);
    check_mark_stays_in_its_window(1e13, place / 4, 8 + place % 4);
  }
}

TEST_CASE("without Winograd's algorithm, so does a pixel of any size") {
  CHECK(is_winograd_enabled());
  const WithoutWinograd direct;
  CHECK_FALSE(is_winograd_enabled());
  check_mark_stays_in_its_window(-9999, 5, 6);
}

TEST_CASE("ordinary images still take Winograd's algorithm, which rounds otherwise") {
  const MarkedConvolution conv;
  const Tensor bright = conv.images * 65535, fast = conv.forward(bright);
  const WithoutWinograd direct;
  CHECK(any(conv.forward(bright) != fast).item<bool>());
}

TEST_CASE("compiled functions and runners keep a mark in its window too") {
  check_plans(-3.4e38, true);
  check_plans(-9999, false);
}
