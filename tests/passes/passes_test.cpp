#include "autograd/passes.h"

#include <gradcast/export.h>
#include <gradcast/nn.h>

#include <algorithm>
#include <cmath>

#include "autograd/run_op.h"
#include "export/capture.h"
#include "export/lower.h"
#include "judges.h"

using namespace testing;
using namespace gradcast::detail;

namespace {

using X = const Tensor&;
using Pass = void (*)(Graph&);

template <class Function>
Graph graph_of(const Function& function, const Tensors& inputs, const ExportOptions& options = {}) {
  return capture(source_of(Exportable(function, inputs)), options);
}

/// The graph after `pass`, which must not have changed its results.
template <class Function>
Graph after(Pass pass, const Function& function, const Tensor& input) {
  Graph graph = graph_of(function, {input});
  const auto results = [&] {
    const TemporaryConditions unpinned(graph);  // Running on a plain input pins the batch.
    return replay(graph, Tensors{input});
  };
  const Tensors expected = results();
  pass(graph);
  remove_dead_nodes(graph);
  const Tensors found = results();
  REQUIRE(found.size() == expected.size());
  for (size_t i = 0; i < found.size(); ++i) CHECK_CLOSE(found[i], expected[i]);
  return graph;
}

std::string kinds(const Graph& graph) {
  std::string text;
  for (const Graph::Op& op : graph.ops) text += (text.empty() ? "" : " ") + to_string(op.kind);
  return text;
}

std::string weight_names(const Graph& graph) {
  std::string text;
  for (const Graph::Weight& weight : graph.weights) text += (text.empty() ? "" : " ") + weight.name;
  return text;
}

template <class Function>
std::string kinds_after(Pass pass, const Function& function, const Shape& shape = {2, 3, 4}) {
  return kinds(after(pass, function, randn(shape)));
}

template <class Norm>
Norm trained(Norm norm) {
  for (const auto& [name, slot] : norm.named_parameters()) slot.assign(randn(slot.shape()));
  norm.running_mean.assign(randn(norm.running_mean.shape()));
  norm.running_var.assign(rand(norm.running_var.shape()) + 0.5);
  return norm;
}

}  // namespace

TEST_CASE("ops that pass their input through are dropped") {
  const auto nothing = [](X x) {
    const Tensor same = run_op(OpKind::Contiguous, {run_op(OpKind::Identity, {x.detach()})});
    return cat({same.reshape(x.shape()).expand(x.shape()).permute({0, 1, 2}).narrow(0, 0, x.size(0))});
  };
  CHECK(kinds_after(merge_views, nothing) == "");
  CHECK(kinds_after(merge_views, [](X x) { return flip(x, 1); }) == "slice");
}

TEST_CASE("chains of views cancel or become one") {
  CHECK(kinds_after(merge_views, [](X x) { return x.permute({1, 2, 0}).permute({2, 0, 1}); }) == "");
  CHECK(kinds_after(merge_views, [](X x) { return x.transpose(0, 1).transpose(1, 2); }) == "permute");
  CHECK(kinds_after(merge_views, [](X x) { return x.flatten().reshape(x.shape()); }) == "");
  CHECK(kinds_after(merge_views, [](X x) { return x.unsqueeze(1).transpose(1, 2).flatten(1); }) == "reshape");
  CHECK(kinds_after(merge_views, [](X x) {
          return x.expand({2, -1, -1, -1}).expand({3, -1, -1, -1, -1});
        }) == "expand");
  CHECK(kinds_after(merge_views, [](X x) { return x.transpose(1, 2); }, {2, 3, 3}) == "permute");
}

TEST_CASE("only a cast that loses nothing is skipped") {
  CHECK(kinds_after(merge_views, [](X x) { return x.to(float64).to(float32); }) == "");
  CHECK(kinds_after(merge_views, [](X x) { return x.to(int64).to(float32); }) == "cast cast");
  CHECK(kinds_after(merge_views, [](X x) { return x.to(int32).to(float32).to(int32); }) == "cast cast cast");
}

TEST_CASE("no pass relies on the sample's batch size") {
  CHECK(kinds_after(optimize, [](X x) { return x.narrow(0, 0, 1); }, {1, 3}) == "slice");
  CHECK(kinds_after(optimize, [](X x) { return x.t(); }, {1, 1}) == "permute");
  CHECK(kinds_after(optimize, [](X x) { return x.t().flatten(); }, {1, 3}) == "permute reshape");
  CHECK(kinds_after(optimize, [](X x) { return arange(x.size(0)) + x.size(0); }) == "arange size add");
  CHECK(kinds_after(optimize,
                    [](X x) {
                      return std::tuple{x.narrow(0, 0, 1), x.narrow(0, x.size(0) - 1, 1)};
                    },
                    {1, 3}) == "slice slice");
}

TEST_CASE("equal ops are computed once") {
  CHECK(kinds_after(merge_common_subexpressions, [](X x) { return tanh(x * 2) - tanh(2 * x); }) == "mul tanh sub");
  CHECK(kinds_after(merge_common_subexpressions, [](X x) { return (x - 2) * (2 - x); }) == "sub sub mul");
  CHECK(kinds_after(merge_common_subexpressions, [](X x) { return softmax(x, 1) + softmax(x, 2); }) ==
        "softmax softmax add");
  CHECK(kinds_after(merge_common_subexpressions, [](X x) { return std::tuple{x * 0.0, x * -0.0}; }) == "mul mul");
  const auto padded = [](X x) { return std::tuple{pad(x, {1, 1}), pad(x, {1, 1}, {.value = -0.0})}; };
  CHECK(kinds_after(merge_common_subexpressions, padded) == "pad pad");
}

TEST_CASE("random ops are neither merged nor folded") {
  const Tensor x = zeros({2, 3}).as_input("x");
  // Outside a trace, both draws read the generator's slot.
  Graph live = capture(source_of(Exportable(x + rand_like(x) - rand_like(x))), {});
  Graph traced = graph_of([](X x) { return x + rand({3}) - rand({3}); }, {zeros({2, 3})});
  for (Graph* graph : {&live, &traced}) {
    optimize(*graph);
    CHECK(std::count_if(graph->ops.begin(), graph->ops.end(),
                        [](const Graph::Op& op) { return op.kind == OpKind::Uniform; }) == 2);
  }
}

TEST_CASE("dead ops and weights go, and inputs stay") {
  const Parameter used(ones({3}), "used"), unused(ones({3}), "unused");
  Graph graph = graph_of([&](X x, X y) { return std::tuple{x * used, exp(y * unused)}; }, {ones({2, 3}), ones({3})});
  graph.outputs.pop_back();
  remove_dead_nodes(graph);
  CHECK(kinds(graph) == "mul");
  CHECK(weight_names(graph) == "used");
  CHECK(graph.inputs.size() == 2);
}

TEST_CASE("constants are folded where every platform gets the same bits") {
  const Graph graph = after(
      fold_constants, [](X x) { return x * sqrt(arange(4, float32) / 3 + 1); }, randn({2, 4}));
  REQUIRE(kinds(graph) == "mul");
  REQUIRE(graph.weights.size() == 1);
  CHECK(graph.weights[0].tensor[2].item<float>() == std::sqrt(2.0F / 3 + 1));
  CHECK(kinds_after(fold_constants, [](X x) { return x * exp(arange(4, float32)); }) == "exp mul");
  CHECK(kinds_after(fold_constants, [](X x) { return x * sum(arange(4, float32)); }) == "sum mul");
  CHECK(kinds_after(fold_constants, [](X x) { return x * sum(arange(4)); }) == "mul");
  CHECK(kinds_after(fold_constants, [](X x) { return where(isnan(zeros({4}) / 0), x, 0); }) == "div ne where");
}

TEST_CASE("folding does not make a graph much larger") {
  CHECK(kinds_after(optimize, [](X x) { return matmul(x, ones({4, 1000})); }) == "expand matmul");
  const Tensor table = randn({4, 1000});
  CHECK(kinds_after(optimize, [&](X x) { return matmul(x, table * 2); }) == "matmul");
  CHECK(kinds_after(optimize, [&](X x) { return matmul(matmul(x, table), table.t()); }) == "matmul permute matmul");
}

TEST_CASE("an op that fails is left unfolded") {
  Graph graph = graph_of([](X x) { return x + index_select(ones({3}), 0, tensor({5})); }, {ones({2, 1})});
  optimize(graph);
  CHECK(kinds(graph) == "index_select add");
}

TEST_CASE("an optional input is no constant") {
  Graph graph = graph_of([](X x, X scale) { return x * (scale + 1); }, {ones({2, 3}), ones({})},
                         {.defaults = {{"input_1", ones({})}}});
  optimize(graph);
  CHECK(kinds(graph) == "add mul");
}

TEST_CASE("simplify follows later assignments, and optimize builds the weights in") {
  const Parameter weight(ones({3}), "weight");
  const Tensor x = ones({2, 3});
  const auto scaled = [&](X x) { return x * (weight * 2); };
  const Graph simplified = after(simplify, scaled, x), optimized = after(optimize, scaled, x);
  CHECK(kinds(optimized) == "mul");
  CHECK(weight_names(optimized) == "weight");
  CHECK_SAME(weight, ones({3}));
  weight.assign(weight * 5);
  CHECK_SAME(replay(simplified, Tensors{x})[0], x * 10);
  CHECK_SAME(replay(optimized, Tensors{x})[0], x * 2);

  Graph unnamed = graph_of(scaled, {x});
  for (Graph::Weight& slot : unnamed.weights) slot.name.clear();
  simplify(unnamed);
  CHECK(kinds(unnamed) == "mul mul");
}

TEST_CASE("BatchNorm is folded into the layer before it") {
  const auto folded = [](const nn::Sequential& net, const Shape& shape) {
    StateDict before;
    for (const auto& [name, slot] : net.state_dict()) before[name] = slot * 1;
    const Graph graph = after(optimize, net, randn(shape));
    for (const auto& [name, slot] : net.state_dict()) CHECK_SAME(slot, before.at(name));
    return kinds(graph) + ": " + weight_names(graph);
  };
  const auto norm = [] { return trained(nn::BatchNorm2d(6)); };
  CHECK(folded(nn::Sequential(nn::Conv2d(4, 6, 3, {.groups = 2}), norm()), {2, 4, 5, 5}) == "conv: 0.weight 0.bias");
  CHECK(folded(nn::Sequential(nn::Conv2d(4, 6, 3, {.bias = false}), norm(), norm()), {2, 4, 5, 5}) ==
        "conv: 0.weight 0.bias");
  CHECK(folded(nn::Sequential(nn::ConvTranspose2d(4, 6, 2, {.stride = 2, .groups = 2}), norm()), {2, 4, 3, 3}) ==
        "conv_transpose: 0.weight 0.bias");
  CHECK(folded(nn::Sequential(nn::Linear(3, 100), trained(nn::BatchNorm1d(100, {.affine = false}))), {2, 3}) ==
        "linear: 0.weight 0.bias");
}

TEST_CASE("BatchNorm stays where folding would be wrong") {
  const nn::Linear layer(4, 4);
  const nn::BatchNorm1d norm = trained(nn::BatchNorm1d(4)).in_eval_mode();
  const auto chained = [&](X x) { return norm(layer(x)); };
  CHECK(kinds_after(simplify, chained, {2, 4}) == "linear batch_norm");
  CHECK(kinds_after(optimize, chained, {2, 4, 4}) == "linear batch_norm");
  CHECK(kinds_after(optimize, [&](X x) { return norm(layer(x)) + layer(x); }, {2, 4}) == "linear batch_norm add");
  CHECK(kinds_after(optimize, [&](X x) { return norm(layer(layer(x))); }, {2, 4}) == "linear linear batch_norm");
  norm.running_var.assign(full({4}, -1.0));
  Graph graph = graph_of(chained, {ones({2, 4})});
  optimize(graph);
  CHECK(kinds(graph) == "linear batch_norm");
}

TEST_CASE("a bias that two layers share is left to the other") {
  const nn::Linear layer(4, 4);
  const nn::BatchNorm1d norm = trained(nn::BatchNorm1d(4)).in_eval_mode();
  CHECK(kinds_after(optimize, [&](X x) { return norm(layer(x)) + layer.bias; }, {2, 4}) == "linear add");
}

TEST_CASE("a long chain needs no deep stack" * doctest::test_suite("large")) {
  const auto chain = [](Tensor x) {
    for (int i = 0; i < 20000; ++i) x = x.t().detach();
    return x;
  };
  CHECK(kinds_after(optimize, chain, {2, 3}) == "");
}

JUDGED_CASE("optimized files keep the names of their weights, and store a tied one once") {
  const auto claim_optimized = [](const std::string& name, const auto& function, const Shape& item, const char* holds) {
    const auto batch_of = [&](int size) {
      Shape shape = item;
      shape.insert(0, size);
      return randn(shape);
    };
    Graph graph = graph_of(function, {batch_of(1)});
    optimize(graph);
    const Tensor x = batch_of(3);
    const OnnxModel model(std::make_shared<onnx::Model>(onnx::lower(graph, 17)));
    claim(OnnxClaim{name, model.bytes(), {{{x}, {function(x)}}}, holds});
  };
  const nn::Sequential net(nn::Conv2d(1, 3, 3, {.bias = false}), trained(nn::BatchNorm2d(3)), nn::ReLU(), nn::Flatten(),
                           nn::Linear(12, 2));
  claim_optimized("names after optimizing", net.in_eval_mode(), {1, 4, 4},
                  "'BatchNormalization' not in ops and {n for n in initializers if '.' in n} == "
                  "{'0.weight', '0.bias', '4.weight', '4.bias'}");
  const Parameter tied(randn({3, 4}), "tied");
  claim_optimized(
      "a tied weight after optimizing", [&](X x) { return matmul(matmul(x, tied), tied.t()); }, {3},
      "initializers == {'tied': [3, 4]}");
}

TEST_CASE("batch norm's gradient absorbs that of the ReLU after it") {
  const Tensor weight = randn({3}), bias = randn({3});
  const auto gradient_through = [&](Tensor (*after_norm)(X, X)) {
    return [=](X input) {
      const GradMode recording(true);
      const Tensor x = run_op(OpKind::Identity, {input}).requires_grad_();
      return grad({sum(square(after_norm(batch_norm(x, {}, {}, weight, bias, {.training = true}), x) - 1))}, {x})[0];
    };
  };
  const auto has_relu_grad = [&](Tensor (*after_norm)(X, X)) {
    const Pass pass = [](Graph& graph) {
      simplify(graph);
      absorb_relu_gradients(graph);
    };
    return kinds_after(pass, gradient_through(after_norm)).find("relu_grad") != std::string::npos;
  };
  CHECK_FALSE(has_relu_grad([](X y, X) { return relu(y); }));
  CHECK(has_relu_grad([](X y, X x) { return relu(y + x); }));
}

TEST_CASE("the gradients of slices that cover an axis become one cat") {
  const auto slice_gradients = [](const std::vector<std::pair<int, int>>& ranges) {
    const Graph graph = after(
        join_slice_gradients,
        [&](X input) {
          const GradMode recording(true);
          const Tensor x = run_op(OpKind::Identity, {input}).requires_grad_();
          Tensor total = scalar(0.0);
          for (const auto& [start, length] : ranges) total += sum(sin(x.narrow(1, start, length) + start));
          return grad({total}, {x})[0];
        },
        randn({2, 6}));
    return std::count_if(graph.ops.begin(), graph.ops.end(),
                         [](const Graph::Op& op) { return op.kind == OpKind::SliceGrad; });
  };
  CHECK(slice_gradients({{3, 1}, {0, 3}, {4, 2}}) == 0);
  CHECK(slice_gradients({{0, 3}, {4, 2}}) == 2);
  CHECK(slice_gradients({{0, 3}, {2, 3}}) == 2);
}
