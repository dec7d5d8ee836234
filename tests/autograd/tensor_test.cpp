#include <array>
#include <thread>

#include "testing.h"

using namespace testing;

TEST_CASE("tensors copy from and to plain memory") {
  std::array<float, 6> values{1, 2, 3, 4, 5, 6};
  const Tensor x = from_memory(values.data(), {2, 3});
  values[0] = 9;
  x.t().copy_to(values.data(), values.size());
  CHECK(values == std::array<float, 6>{1, 4, 2, 5, 3, 6});
  CHECK((x > 2).to_vector<bool>() == std::vector{false, false, true, true, true, true});
  CHECK(x[1][-1].item<int>() == 6);
  CHECK(tensor(std::vector{1.0, 2.0}, {2, 1}).dtype() == float64);
  CHECK(tensor({1.0}).dtype() == float32);
  CHECK(tensor({1, 2}).dtype() == int64);
  CHECK(scalar(INT64_MAX).item<int64_t>() == INT64_MAX);
  CHECK(zeros({0, 3}).to_vector<float>().empty());
}

TEST_CASE("tensors print aligned, and shortened when large") {
  CHECK(to_string(tensor({1.0, -2.5, 30.0, 4e-7}, {2, 2})) ==
        "tensor([[    1.0000,    -2.5000],\n        [   30.0000, 4.0000e-07]])");
  CHECK(to_string(scalar(true)) == "tensor(true, dtype=bool)");
  CHECK(to_string(zeros({0, 2})) == "tensor([], shape=[0, 2])");
  CHECK(to_string(arange(2000)) == "tensor([   0,    1,    2, ..., 1997, 1998, 1999], shape=[2000], dtype=int64)");
  CHECK(to_string(ones({1}).requires_grad_()) == "tensor([1.0000], requires_grad=true)");
}

TEST_CASE("bad arguments are errors that name the op and the cause") {
  const Tensor x = ones({32, 784});
  CHECK_ERROR("matmul: cannot multiply [32, 784] by [256, 10]: 784 and 256 must be equal", matmul(x, ones({256, 10})));
  CHECK_ERROR("add: cannot broadcast [32, 784] with [3]", x + ones({3}));
  CHECK_ERROR("reshape: cannot turn [32, 784] into [5, -1]", x.reshape({5, -1}));
  CHECK_ERROR("reshape: cannot turn [32, 784] into [-1, -1]", x.reshape({-1, -1}));
  CHECK_ERROR("expand: cannot turn", x.expand({1, 784}));
  CHECK_ERROR("sum: axis 2 is out of range", x.sum(2));
  CHECK_ERROR("names axis -1 twice", x.permute({1, -1}));
  CHECK_ERROR("do not fit in axis 0", x.narrow(0, 30, 3));
  CHECK_ERROR("item: the tensor of shape [32, 784] has 25088 elements", x.item<float>());
  CHECK_ERROR("found float32 and float64", matmul(x, x.t().to(float64)));
  CHECK_ERROR("mean: found int64", arange(3).mean());
  CHECK_ERROR("is empty", max(zeros({0})));
  CHECK_ERROR("gather: index 32 is out of range", gather(x, 0, tensor({32}, {1, 1})));
  CHECK_ERROR("index_select: index -1 is out of range", index_select(x, 0, tensor({-1})));
  CHECK_ERROR("has 3 channels", conv2d(ones({1, 3, 8, 8}), ones({4, 2, 3, 3})));
  CHECK_ERROR("the window spans 9", conv2d(ones({1, 1, 8, 8}), ones({1, 1, 9, 3})));
  CHECK_ERROR("found the stride [0]", conv1d(ones({1, 1, 8}), ones({1, 1, 3}), {}, {.stride = 0}));
  CHECK_ERROR("cannot be split into 0 groups", conv1d(ones({1, 1, 8}), ones({1, 1, 3}), {}, {.groups = 0}));
  CHECK_ERROR("undefined tensor", x + Tensor());
  CHECK_ERROR("cannot be negative", zeros({-1}));
  CHECK_ERROR("too large", zeros({INT64_MAX / 2, 4}));
  CHECK_ERROR("more than 8 axes", zeros({1, 1, 1, 1, 1, 1, 1, 1}).unsqueeze(0));
}

TEST_CASE("a number outside a narrow type's range does not wrap in a comparison") {
  CHECK((full({1}, 200, uint8) < 300).item<bool>());
  CHECK((full({1}, 200, uint8) > -1).item<bool>());
}

TEST_CASE("assigning a slot reaches every handle and no earlier result") {
  const Buffer slot(tensor({1.0, 2.0}));
  const Tensor handle = Tensor(slot), view = slot.unsqueeze(0), kept = slot.detach();
  slot.assign(tensor({3, 4}));
  CHECK_SAME(handle, tensor({3.0, 4.0}));
  CHECK_SAME(view, tensor({1.0, 2.0}, {1, 2}));
  CHECK_SAME(kept, tensor({1.0, 2.0}));
  CHECK_ERROR("has shape [2], but the new value has [3]", slot.assign(ones({3})));
  CHECK_ERROR("cannot change", ones({2}).assign(ones({2})));
}

TEST_CASE("one seed gives the same numbers everywhere") {
  const Generator generator(42);
  CHECK_SAME(rand({2}, {generator}), tensor({0.61295986F, 0.46858650F}));
  CHECK_SAME(randn({2}, {generator}), tensor({0.0159889268F, 0.4138207171F}));
  const auto draws = [](int thread_count) {
    const Threads threads(thread_count);
    return rand({100'000}, {Generator(1)});
  };
  CHECK_SAME(draws(1), draws(3));
}

TEST_CASE("threads that do not seed draw different numbers") {
  manual_seed(5);
  Tensor theirs;
  std::thread([&] { theirs = rand({4}); }).join();
  CHECK(difference(rand({4}), theirs) != "");
}

TEST_CASE("randperm and randint are uniform") {
  manual_seed(0);
  Tensor counts = zeros({3, 3}, int64);
  for (int i = 0; i < 900; ++i) counts += randperm(3).unsqueeze(1) == arange(3);
  CHECK_CLOSE(counts.to(float32), full({3, 3}, 300.0), 0.15);
  CHECK_CLOSE((randint(-1, 2, {9000, 1}) == arange(3) - 1).sum(0).to(float32), full({3}, 3000.0), 0.05);
}
