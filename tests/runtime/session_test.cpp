#include <gradcast/export/runtime.h>
#include <gradcast/nn.h>

#include <cstdlib>
#include <thread>

#include "testing.h"

using namespace testing;

namespace {

using Names = std::vector<std::string>;

OnnxModel scaled_sum() {
  const auto function = [](const Tensor& x, const Tensor& scale) {
    return StateDict{{"scaled", x * scale}, {"total", sum(x)}};
  };
  return to_onnx(Exportable(function, {{"x", ones({2, 3})}, {"scale", ones({3})}}),
                 {.defaults = {{"scale", full({3}, 2.0)}}});
}

/// Sets GRADCAST_ONNXRUNTIME for as long as it lives.
class NamedLibrary {
 public:
  explicit NamedLibrary(const std::string& path) {
    if (const char* value = std::getenv(variable)) before_ = value;
    setenv(variable, path.c_str(), 1);
  }
  ~NamedLibrary() { setenv(variable, before_.c_str(), 1); }

 private:
  static constexpr const char* variable = "GRADCAST_ONNXRUNTIME";
  std::string before_;
};

}  // namespace

TEST_CASE("verify checks its tolerance before it needs ONNX Runtime") {
  const Exportable source(nn::ReLU(), {ones({2})});
  CHECK_ERROR("found the tolerance -1", verify(source, to_onnx(source), {.tolerance = -1}));
}

TEST_CASE("a JSON model that is missing or malformed is named") {
  const TempFolder folder;
  CHECK_ERROR("absent.json", OnnxSession(folder / "absent.json"));
  write_bytes(folder / "cut.json", R"({"graph": )");
  CHECK_ERROR("cut.json' is not an ONNX model in JSON", OnnxSession(folder / "cut.json"));
}

TEST_CASE("without the library, the error says how to get it" * doctest::test_suite("processes")) {
  const TempFolder folder;
  const NamedLibrary named(folder / "from_variable.so");
  CHECK_ERROR("from_variable.so", OnnxSession(scaled_sum()));
  CHECK_ERROR("onnxruntime-cpp", OnnxSession(scaled_sum()));
  CHECK_ERROR("from_option.so", OnnxSession(scaled_sum(), {.library = folder / "from_option.so"}));
  CHECK_ERROR("'libz.so.1' is not ONNX Runtime", OnnxSession(scaled_sum(), {.library = "libz.so.1"}));
}

TEST_SUITE_BEGIN("onnxruntime");

TEST_CASE("a session opens a model, its bytes and its files") {
  const nn::Linear net(3, 2);
  const OnnxModel model = to_onnx(Exportable(net, {ones({2, 3})}));
  const TempFolder folder;
  const Tensor x = randn({5, 3});
  for (const OnnxSession& session :
       {OnnxSession(model), OnnxSession::from_bytes(model.bytes(), {.threads = 2, .optimize = false}),
        OnnxSession(model.save(folder / "net.onnx")), OnnxSession(model.save(folder / "net.json")),
        OnnxSession(model.save(folder / "split.onnx", {.external_data = ExternalData::Always}))}) {
    CHECK_CLOSE(session.run({{"input", x}}).at("output"), net(x));
  }
}

TEST_CASE("the option names the library ahead of the variable") {
  const std::string library = std::getenv("GRADCAST_ONNXRUNTIME");
  const NamedLibrary named("absent.so");
  CHECK(OnnxSession(scaled_sum(), {.library = library}).output_names().size() == 2);
}

TEST_CASE("the loader finds the library by its usual name") {
  // Once it is loaded, the loader knows it by that name wherever it is.
  const OnnxSession first(scaled_sum());
  const NamedLibrary named("");
  CHECK(OnnxSession(scaled_sum()).output_names() == first.output_names());
}

TEST_CASE("inputs and outputs go by name, and an optional input has its default") {
  const OnnxSession session(scaled_sum());
  CHECK(session.input_names() == Names{"x"});
  CHECK(session.optional_input_names() == Names{"scale"});
  CHECK(session.output_names() == Names{"scaled", "total"});
  const Tensor x = randn({3, 4}).t(), scale = randn({3});
  CHECK_SAME(session.run({{"x", x}}).at("scaled"), x * 2);
  CHECK_SAME(session.run({{"x", x}, {"scale", scale}}).at("scaled"), x * scale);
  CHECK_CLOSE(session.run({{"x", x}}).at("total"), sum(x));
  CHECK_SAME(session.run({{"x", zeros({0, 3})}}).at("scaled"), zeros({0, 3}));
}

TEST_CASE("every dtype goes in and comes out") {
  for (const DType dtype : {boolean, uint8, int32, int64, float32, float64}) {
    const Tensor x = arange(6).reshape({2, 3}).to(dtype);
    CHECK_SAME(OnnxSession(to_onnx(x.as_input("x").t())).run({{"x", x}}).at("output"), x.t());
  }
}

TEST_CASE("threads share a session") {
  const OnnxSession session(scaled_sum(), {.threads = 1});
  std::vector<float> totals(4);
  std::vector<std::thread> threads;
  threads.reserve(4);
  for (int i = 0; i < 4; ++i)
    threads.emplace_back([&, i] { totals[i] = session.run({{"x", ones({i + 1, 3})}}).at("total").item<float>(); });
  for (std::thread& thread : threads) thread.join();
  CHECK(totals == std::vector<float>{3, 6, 9, 12});
}

TEST_CASE("wrong inputs, models and options are errors") {
  const OnnxSession session(scaled_sum());
  const Tensor x = ones({2, 3});
  CHECK_ERROR("found the input 'y', expected [x] and optionally [scale]", session.run({{"y", x}}));
  CHECK_ERROR("the input 'x' is missing", session.run({{"scale", ones({3})}}));
  CHECK_ERROR("'x' is an undefined tensor", session.run({{"x", Tensor()}}));
  CHECK_ERROR("tensor(double)", session.run({{"x", x.to(float64)}}));
  CHECK_ERROR("invalid dimensions", session.run({{"x", x.t()}}));
  const TempFolder folder;
  CHECK_ERROR("absent.onnx", OnnxSession(folder / "absent.onnx"));
  CHECK_ERROR("cannot load the model", OnnxSession::from_bytes("not a model"));
  CHECK_ERROR("cannot load the model", OnnxSession::from_bytes({}));
  CHECK_ERROR("found -1 threads", OnnxSession(scaled_sum(), {.threads = -1}));
}

TEST_CASE("a build without CUDA refuses that provider") {
  CHECK_ERROR("cannot use its CUDA provider", OnnxSession(scaled_sum(), {.provider = Provider::Cuda}));
}

TEST_SUITE_END();
