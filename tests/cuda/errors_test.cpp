#include <gradcast/compile.h>

#include <cstdlib>

#include "devices.h"
#include "train/samples.h"

using namespace testing;

namespace {

bool has_loaded_cuda() { return read_bytes("/proc/self/maps").find("libgradcast_cuda") != std::string::npos; }

/// Leaves the first GPU this many bytes beyond what the backend holds.
class LittleMemory {
 public:
  explicit LittleMemory(size_t bytes) { controls_.capacity = controls_.allocated[0] + bytes; }
  ~LittleMemory() { controls_.capacity = shim::Controls().capacity; }

 private:
  shim::Controls& controls_ = shim_controls();
};

}  // namespace

FRESH_CASE("a program on the CPU never loads the module") {
  set_allow_tf32(false);
  nn::Sequential net = sample_net();
  net.to(cpu());
  Trainer(net, optim::Adam(net.parameters()), cross_entropy).fit(data::Loader(sample_rows(8), {.batch_size = 4}));
  CHECK(to_string(cuda(1)) == "cuda:1");
  CHECK(!has_loaded_cuda());
  ones({2}).to(gpu);
  CHECK(has_loaded_cuda());
}

FRESH_CASE("without the module there is an error and no GPU") {
  const TempFolder empty;
  setenv("GRADCAST_CUDA_MODULE", (empty / "missing.so").c_str(), 1);
  CHECK(cuda_device_count() == 0);
  CHECK_ERROR("cannot load gradcast's CUDA module", ones({2}).to(gpu));
  const nn::Linear net(2, 2);
  CHECK_ERROR("missing.so", net.to(gpu));
  CHECK(net(ones({1, 2})).device().is_cpu());
}

FRESH_CASE("without a driver there is an error and no GPU", *doctest::test_suite("shim")) {
  shim_controls().has_driver = false;
  CHECK(cuda_device_count() == 0);
  CHECK_ERROR("there is no NVIDIA driver", ones({2}).to(gpu));
}

TEST_CASE("a GPU that is not there is an error") {
  CHECK_ERROR("there is no GPU", ones({2}).to(cuda(cuda_device_count())));
  CHECK_ERROR("found the index -1", cuda(-1));
  CHECK_ERROR("found the device 'cuda:x'", Device("cuda:x"));
  CHECK((Device("cuda:3") == cuda(3)));
}

TEST_CASE("tensors on different devices are an error, but numbers and constants follow") {
  const Tensor here = randn({3, 3}), there = here.to(gpu);
  CHECK_ERROR("add: found a tensor of shape [3, 3] on cpu and a tensor of shape [3, 3] on cuda:0", here + there);
  CHECK_ERROR("expected one device", nn::Linear(3, 2)(there));
  CHECK_ERROR("expected one device", compile([](const Tensor& a, const Tensor& b) { return a * b; })(here, there));
  CHECK_ERROR("to the CPU", compile([](const Tensor& a) { return a.to(cpu()); })(there));
  CHECK_CLOSE(there * here.sum() + eye(3) - 1, here * here.sum() + eye(3) - 1);
}

TEST_CASE("an index out of range is reported once, at the next read") {
  const Tensor x = arange(4, float32).to(gpu), good = tensor({1, 3}).to(gpu), bad = tensor({1, 7}).to(gpu);
  const auto pick = [&](const Tensor& indices) { return index_select(x, 0, indices); };
  const Tensor picked = pick(bad);
  CHECK_ERROR("index 7 is out of range for axis 0 of size 4", picked.to(cpu()));
  CHECK_SAME(pick(good), tensor({1.0F, 3.0F}));

  auto compiled = compile(pick);
  for (int call = 0; call < 3; ++call) compiled(good);
  compiled(bad);
  CHECK_ERROR("index 7 is out of range", synchronize(gpu));
  CHECK_SAME(compiled(good), tensor({1.0F, 3.0F}));

  CHECK_ERROR("7", cross_entropy(zeros({2, 3}).to(gpu), bad).item<float>());
  CHECK_ERROR("by zero", (good % (good - 1)).to(cpu()));
}

TEST_CASE("after running out of memory the program goes on") {
  const Tensor x = arange(4, float32).to(gpu);
  const auto huge = [](const Tensor& a) { return a.expand({1 << 20, 1 << 18, 4}).contiguous(); };
  CHECK_ERROR("out of memory", huge(x));
  CHECK_ERROR("out of memory", compile(huge)(x));
  CHECK_SAME(x + x, 2 * arange(4, float32));
}

FRESH_CASE("memory that was released makes room and a net that does not fit stays put", *doctest::test_suite("shim")) {
  const Tensor one = ones({1}).to(gpu), uploaded = randn({100}).to(gpu);
  const LittleMemory little(9 << 20);
  const auto megabytes = [&](int64_t count) { return one.expand({count << 18}).contiguous(); };
  for (const int count : {3, 4, 5, 6}) CHECK(megabytes(count)[-1].item<float>() == 1);
  const Tensor held = megabytes(4);
  CHECK_ERROR("out of memory", megabytes(6));

  const nn::Sequential net(nn::Linear(4, 1024), nn::Linear(1024, 2048));
  CHECK_ERROR("out of memory", net.to(gpu));
  for (const Tensor& parameter : net.parameters()) CHECK(parameter.device().is_cpu());
  CHECK(held[-1].item<float>() == 1);
}
