#include <gradcast/compile.h>

#include <sstream>
#include <thread>

#include "devices.h"

using namespace testing;

namespace {

std::string printed(const Tensor& tensor) {
  std::ostringstream text;
  text << tensor;
  return text.str();
}

struct AllowTf32 {
  AllowTf32() { set_allow_tf32(true); }
  ~AllowTf32() { set_allow_tf32(false); }
};

}  // namespace

TEST_CASE("a tensor goes to the GPU and back at any strides and in any type") {
  const Tensor x = arange(210).reshape({5, 6, 7});
  const auto views_of = [](const Tensor& t) {
    return Tensors{
        t,          t.permute({2, 0, 1}), t.narrow(1, 2, 3), t.select(2, 3), flip(t, {0, 2}), t[1].expand({3, 6, 7}),
        t[1][2][3], t.narrow(0, 0, 0)};
  };
  for (const DType dtype : {float32, float64, int64, int32, uint8, boolean, float16, int16}) {
    const Tensors expected = views_of(x.to(dtype)), made_there = views_of(x.to(dtype).to(gpu));
    for (size_t i = 0; i < expected.size(); ++i) {
      CAPTURE(i);
      CHECK((expected[i].to(gpu).device() == gpu));
      CHECK_SAME(expected[i].to(gpu), expected[i]);
      CHECK(made_there[i].to(cpu()).device().is_cpu());
      CHECK_SAME(made_there[i].to(cpu()), expected[i]);
    }
  }
}

TEST_CASE("gradients flow back through to()") {
  const Tensor x = tensor({1.0F, 2.0F, 3.0F}).requires_grad_(), y = tensor({4.0F, 5.0F, 6.0F}).to(gpu).requires_grad_();
  sum((x.to(gpu) * y).to(cpu()) * x).backward();
  CHECK(x.grad().device().is_cpu());
  CHECK((y.grad().device() == gpu));
  CHECK_SAME(x.grad(), tensor({8.0F, 20.0F, 36.0F}));
  CHECK_SAME(y.grad(), tensor({1.0F, 4.0F, 9.0F}));
}

TEST_CASE("a tensor on the GPU prints its values and its device") {
  const Tensor x = tensor({1.5F, -2.25F});
  const std::string text = printed(x.to(gpu));
  for (const char* part : {"1.5", "-2.25", "cuda:0"}) CHECK_MESSAGE(text.find(part) != std::string::npos, text);
  CHECK(printed(x).find("cuda") == std::string::npos);
}

TEST_CASE("the GPU draws the CPU's bits") {
  for (const DType dtype : {float32, float64}) {
    const Generator here(3), there(3);
    for (const int count : {1, 6, 1001}) {
      CHECK_SAME(rand({count}, {there, dtype, gpu}), rand({count}, {here, dtype}));
      CHECK_SAME(randn({count, 3}, {there, dtype, gpu}), randn({count, 3}, {here, dtype}));
    }
    CHECK_SAME(there.state(), here.state());
  }
}

TEST_CASE("uploads arrive whole, though their sources go and they outnumber the staging lanes") {
  const auto source = [](int64_t count, int first) { return (arange(count, int32) + first).contiguous(); };
  constexpr int64_t large = 5'000'003, small = 1000;
  Tensors uploads{source(large, 0).to(gpu)};
  for (int i = 1; i < 20; ++i) uploads.push_back(source(small, i).to(gpu));
  for (int i = 0; i < 20; ++i)
    CHECK((uploads[i].to(cpu()) != source(i == 0 ? large : small, i)).to(int32).sum().item<int64_t>() == 0);
}

TEST_CASE("a compiled function takes arguments from the CPU and the GPU, and leaves earlier results alone") {
  auto compiled = compile([](const Tensor& here, const Tensor& there) { return (here * 2).to(gpu) + there; });
  Tensors results;
  for (int call = 0; call < 5; ++call) results.push_back(compiled(arange(100) + call, (arange(100) * call).to(gpu)));
  for (int call = 0; call < 5; ++call) CHECK_SAME(results[call], (arange(100) + call) * 2 + arange(100) * call);
}

TEST_CASE("threads share a GPU, also while one of them captures") {
  const Tensor x = randn({9, 9}, {Generator(1)});
  const auto power = [](const Tensor& a) { return matmul(tanh(a), a); };
  Tensors results(3);
  std::vector<std::jthread> threads;
  for (Tensor& result : results) {
    threads.emplace_back([&] {
      auto compiled = compile(power);
      for (int call = 0; call < 20; ++call) result = (compiled(x.to(gpu)) + power(x.to(gpu))).to(cpu());
    });
  }
  threads.clear();
  for (const Tensor& result : results) CHECK_CLOSE(result, 2 * power(x), 1e-4);
}

// A GPU may or may not use TF32 when it is allowed, but must never when it is not.
TEST_CASE("products keep float32's precision unless TF32 is allowed") {
  const Tensor a = full({256, 256}, 1 + 0x1p-12).to(gpu), b = eye(256).to(gpu);
  CHECK_SAME(matmul(a, b), a);
  {
    const AllowTf32 allowed;
    CHECK_CLOSE(matmul(a, b), a, 1e-3);
  }
  CHECK_SAME(matmul(a, b), a);
}

TEST_CASE("allowing TF32 reaches products, also those captured before" * doctest::test_suite("shim")) {
  const Tensor a = full({64, 64}, 1 + 0x1p-12).to(gpu), b = eye(64).to(gpu), rounded = ones({64, 64});
  auto compiled = compile([](const Tensor& x, const Tensor& y) { return matmul(x, y); });
  const auto check_calls_give = [&](const Tensor& expected) {
    CHECK_SAME(matmul(a, b), expected);
    for (int call = 0; call < 3; ++call) CHECK_SAME(compiled(a, b), expected);
    CHECK(cuda_calls_during([&] { compiled(a, b); }).graph_launches == 1);
  };
  check_calls_give(a);
  {
    const AllowTf32 allowed;
    check_calls_give(rounded);
  }
  check_calls_give(a);
}

TEST_CASE("a second GPU computes on its own, and tensors cross over" * doctest::test_suite("shim")) {
  REQUIRE(cuda_device_count() == 2);
  const Tensor x = randn({20, 20}, {Generator(1)}), first = x.to(gpu).requires_grad_(), second = first.to(cuda(1));
  const auto function = [](const Tensor& a) { return matmul(a, a.t()).sum(0) + 1; };
  CHECK((function(second).device() == cuda(1)));
  auto compiled = compile(function);
  for (int call = 0; call < 3; ++call) {
    for (const Tensor& input : {first, second}) CHECK_CLOSE(compiled(input.detach()), function(x), 1e-4);
  }
  sum(second * second).backward();
  CHECK((first.grad().device() == gpu));
  CHECK_CLOSE(first.grad(), 2 * x);
  CHECK_ERROR("on cuda:1, expected one device", first + second);
}
