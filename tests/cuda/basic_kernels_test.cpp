#include <gradcast/compile.h>
#include <gradcast/optim.h>

#include <cmath>
#include <limits>

#include "devices.h"
#include "kernels/dispatch.h"

// Sizes and values that the op table does not reach: several blocks, several launches, ties, NaN and overflow.
using namespace testing;

namespace {

void check_as_on_cpu(const Tensor& x, double tolerance, const std::function<Tensors(const Tensor&)>& function) {
  INFO(to_string(x.dtype()), to_string(x.shape()));
  manual_seed(3);
  const Tensors expected = function(x);
  manual_seed(3);
  const Tensors found = function(x.to(gpu));
  for (size_t i = 0; i < found.size(); ++i) {
    CAPTURE(i);
    CHECK(found[i].device() == gpu);
    CHECK_CLOSE(found[i].to(Device{}), expected[i], tolerance);
  }
}

Tensor seeded_normal(const Shape& shape) { return randn(shape, {Generator(1)}); }

/// Has ties, both zeros and a few NaNs.
Tensor awkward_values(const Shape& shape) {
  const Tensor x = seeded_normal(shape);
  return where(x > 3, NAN, round(x * 3));
}

}  // namespace

TEST_CASE("reductions over long and short lines, across and along memory") {
  for (const Shape& shape : {Shape{40000, 1}, Shape{1500, 11}, Shape{8200, 3}, Shape{3, 8200}, Shape{0, 5}}) {
    check_as_on_cpu(seeded_normal(shape), 1e-4, [](const Tensor& x) {
      return Tensors{sum(x), sum(x, 0), mean(x, 1), sum((x * 9).to(int32), 0), prod(1 + x.to(float64) / 100, 0)};
    });
  }
  check_as_on_cpu(seeded_normal({9, 20, 21, 5}).permute({0, 3, 1, 2}), 1e-4, [](const Tensor& x) {
    return Tensors{sum(x, {0, 2, 3}), mean(flip(x, {2}), {0, 2}), amax(x, {1, 3}), argmax(x)};
  });
}

TEST_CASE("a long float32 sum loses nothing") {
  CHECK(sum(full({1}, 0.1F).to(gpu).expand({1 << 18})).item<float>() == 0.1F * (1 << 18));
}

TEST_CASE("the first of equal extremes wins, or the first NaN") {
  for (const DType dtype : {float32, float64, int32, int64, uint8}) {
    for (const Shape& shape : {Shape{2, 9000}, Shape{1200, 7}}) {
      check_as_on_cpu(awkward_values(shape).to(dtype), 0, [](const Tensor& x) {
        return Tensors{argmax(x, 1), argmin(x, 1), amax(x, 1), argmax(x.t(), 1), amin(x)};
      });
    }
  }
}

TEST_CASE("softmax and its gradient, from a part of a warp to a block for each row") {
  for (const Shape& shape : {Shape{300, 1}, Shape{70, 5}, Shape{9, 100}, Shape{3, 1300}}) {
    check_as_on_cpu(seeded_normal(shape) * 10, 1e-4, [](const Tensor& values) {
      const Tensor x = values.detach().requires_grad_(), y = softmax(x, 1), logs = log_softmax(x, 1);
      sum(y * values + logs / 100).backward();
      return Tensors{y, logs, x.grad()};
    });
  }
}

TEST_CASE("sorting is stable, with NaN largest, however many merges it takes") {
  for (const Shape& shape : {Shape{70, 9}, Shape{3, 200}, Shape{2, 256}, Shape{3, 700}, Shape{1, 4500}}) {
    for (const DType dtype : {float32, int64}) {
      check_as_on_cpu(awkward_values(shape).to(dtype), 0, [](const Tensor& x) {
        return Tensors{argsort(x, 1), argsort(x.t(), 0, true), topk(x, 4, 1).indices};
      });
    }
  }
}

TEST_CASE("running sums of long lines, and their gradient, which runs backwards") {
  check_as_on_cpu(seeded_normal({3, 1000, 2}), 1e-4, [](const Tensor& values) {
    const Tensor x = values.detach().requires_grad_(), y = cumsum(x, 1);
    sum(y * values).backward();
    return Tensors{y, x.grad(), cumsum((values * 9).to(int64).flatten(), 0)};
  });
}

TEST_CASE("many updates to one place arrive in the CPU's order") {
  check_as_on_cpu(seeded_normal({600, 5}), 0, [](const Tensor& updates) {
    const Tensor places = randint(0, 7, {600, 5}).to(updates.device()), x = updates.narrow(0, 0, 9);
    return Tensors{scatter_add(x, 0, places, updates), scatter(x, 0, places, updates),
                   scatter_add(x, 0, places.narrow(1, 0, 3), updates),
                   index_add(x, 0, places.narrow(1, 2, 1).reshape({20, 30}), updates.reshape({20, 30, 5})),
                   index_add(x.t(), 1, places.narrow(1, 0, 1).flatten(), updates.t())};
  });
}

TEST_CASE("an index out of range is found among few and among many") {
  const Tensor x = zeros({4}).to(gpu);
  for (const int count : {3, 300}) {
    for (const int bad : {-1, 4}) {
      const Tensor places = where(arange(count) == 1, bad, 2).to(gpu);
      const std::string error = "index " + std::to_string(bad) + " is out of range for axis 0 of size 4";
      CHECK_ERROR(error.c_str(), index_add(x, 0, places, ones({count}).to(gpu)).to_vector<float>());
      CHECK_ERROR(error.c_str(), gather(x, 0, places).to_vector<float>());
    }
  }
}

TEST_CASE("cat joins more parts than one launch takes, some of them empty") {
  check_as_on_cpu(seeded_normal({90, 40}), 0, [](const Tensor& x) {
    Tensors parts;
    for (int i = 0; i < 45; ++i) parts.push_back(x.narrow(1, i % 30, i % 7));
    return Tensors{cat(parts, 1)};
  });
}

TEST_CASE("every cast gives the CPU's value, also out of range") {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Tensor values = tensor(
      std::vector<double>{0, -0.6, 1.5, -129, 255, 40000, -70000.3, 3e9, -5e12, 1e19, 1e30, 1e-7, infinity, NAN});
  for (int from = 0; from < detail::dtype_count; ++from) {
    check_as_on_cpu(values.to(static_cast<DType>(from)), 0, [](const Tensor& x) {
      Tensors casts;
      for (int to = 0; to < detail::dtype_count; ++to) casts.push_back(x.to(static_cast<DType>(to)));
      return casts;
    });
  }
}

TEST_CASE("integers wrap around, and a division that cannot be done is an error") {
  constexpr int32_t lowest = std::numeric_limits<int32_t>::min();
  const Tensor values = tensor(std::vector<int32_t>{lowest, -7, 0, 100000, std::numeric_limits<int32_t>::max()});
  check_as_on_cpu(
      values, 0, [](const Tensor& x) { return Tensors{x + x, x - 9, x * x, -x, abs(x), pow(x, 5), remainder(x, -3)}; });
  CHECK_ERROR("integer division of 0 by zero", remainder(values.to(gpu), values.to(gpu)).to_vector<int32_t>());
  CHECK_ERROR("by -1 overflows", trunc_divide(values.to(gpu), -1).to_vector<int32_t>());
}

TEST_CASE("dropout draws as its decomposition does, in any order of storage") {
  for (const DType dtype : {float32, float64}) {
    check_as_on_cpu(seeded_normal({3, 9, 11, 5}).to(dtype).permute({0, 3, 1, 2}), 0, [](const Tensor& x) {
      return Tensors{dropout(x, 0.3), dropout(x.narrow(0, 0, 0), 0.5), dropout(flip(x, {1}), 0.9), dropout(x, 1)};
    });
  }
}

TEST_CASE("a chain mixes types, reuses results and outgrows one launch") {
  check_as_on_cpu(seeded_normal({700}), 1e-4, [](const Tensor& values) {
    auto chained = compile([](const Tensor& x) {
      const Tensor first = tanh(x) * 2;
      Tensor y = first;
      for (int i = 0; i < 6; ++i)
        y = where(x > i * 0.2, y + first, (y.to(float64) / 3).to(float32)) + (x * 4).to(int16);
      return Tensors{first, y, y * first};
    });
    return chained(values);
  });
}

TEST_CASE("Adam counts each step once when many blocks work in place") {
  check_as_on_cpu(seeded_normal({50, 41}), 1e-5, [](const Tensor& values) {
    const Parameter weight(values * 2);
    const optim::Adam adam({weight}, {.lr = 0.1});
    for (int i = 0; i < 3; ++i) {
      adam.zero_grad();
      sum(sin(weight.t()) * values.t()).backward();
      adam.step();
    }
    return Tensors{weight.detach()};
  });
}
