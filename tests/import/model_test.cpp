#include "building.h"

using namespace testing;

TEST_CASE("a loaded model is a module with the file's weights") {
  const Tensor w = randn({3, 2}), x = randn({5, 3});
  const Model model(model_of({{"x", float32, {"batch", 3}}}, {{"w", w}},
                             {{"MatMul", "", {"x", "w"}, {"h"}, {}}, {"Relu", "", {"h"}, {"y"}, {}}}, {"y"}));
  CHECK_CLOSE(model(x), relu(matmul(x, w)));
  CHECK(model.named_parameters().at(0).first == "w");
}
