#include "node_order.h"

#include <unordered_map>

#include "data/input_file.h"
#include "import/program.h"

namespace gradcast::detail::importing {
namespace {

using NodeOfValue = std::unordered_map<std::string_view, size_t>;

NodeOfValue defining_nodes(const onnx::Model& model, const std::unordered_set<std::string>& given) {
  NodeOfValue definitions(model.nodes.size());
  for (size_t i = 0; i < model.nodes.size(); ++i) {
    for (const std::string& name : model.nodes[i].outputs) {
      if (!name.empty() && (given.contains(name) || !definitions.try_emplace(name, i).second))
        fail(describe(model.nodes[i]), ": the value ", quoted_text(name), " is defined twice");
    }
  }
  for (const onnx::ValueInfo& output : model.outputs) {
    if (!given.contains(output.name) && !definitions.contains(output.name))
      fail("nothing defines the output ", quoted_text(output.name));
  }
  return definitions;
}

std::vector<size_t> dependency_order(const onnx::Model& model, const std::unordered_set<std::string>& given) {
  enum class State : uint8_t { Waiting, OnPath, Placed };
  struct Visit {
    size_t node, next_input = 0;
  };
  const NodeOfValue definitions = defining_nodes(model, given);
  std::vector<State> states(model.nodes.size(), State::Waiting);
  std::vector<size_t> order;
  std::vector<Visit> path;
  const auto enter = [&](size_t node) {
    if (states[node] != State::Waiting) return;
    states[node] = State::OnPath;
    path.push_back({node});
  };
  for (size_t first = 0; first < model.nodes.size(); ++first) {
    for (enter(first); !path.empty();) {
      Visit& visit = path.back();
      const onnx::Node& node = model.nodes[visit.node];
      if (visit.next_input == node.inputs.size()) {
        states[order.emplace_back(visit.node)] = State::Placed;
        path.pop_back();
        continue;
      }
      const std::string& name = node.inputs[visit.next_input++];
      if (name.empty() || given.contains(name)) continue;
      const auto source = definitions.find(name);
      if (source == definitions.end()) fail(describe(node), ": nothing defines the input ", quoted_text(name));
      if (states[source->second] == State::OnPath)
        fail("the graph has a cycle through ", describe(node), " and the value ", quoted_text(name));
      enter(source->second);
    }
  }
  return order;
}

}  // namespace

void sort_nodes(onnx::Model& model, const std::unordered_set<std::string>& given) {
  std::vector<onnx::Node> sorted;
  sorted.reserve(model.nodes.size());
  for (const size_t index : dependency_order(model, given)) sorted.push_back(std::move(model.nodes[index]));
  model.nodes = std::move(sorted);
}

}  // namespace gradcast::detail::importing
