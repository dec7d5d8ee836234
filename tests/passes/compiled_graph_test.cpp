#include <gradcast/compile.h>

#include "random_graph.h"

using namespace testing;

TEST_CASE("random graphs compile to what they compute eagerly") {
  for (int seed = 0; seed < 2 * RandomGraph::covering_seeds; ++seed) {
    const RandomGraph graph(seed);
    INFO(seed, ": ", graph.description());
    auto compiled = compile(graph.function());
    for (const int batch : {3, 1, 3}) {
      const Tensors inputs = graph.inputs(batch), expected = graph.function()(inputs), found = compiled(inputs);
      REQUIRE(found.size() == expected.size());
      for (size_t i = 0; i < found.size(); ++i) CHECK_CLOSE(found[i], expected[i], 1e-4);
    }
  }
}
