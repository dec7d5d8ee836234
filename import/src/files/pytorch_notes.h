#pragma once

#include <unordered_map>

#include "node_reader.h"

// What PyTorch's dynamo exporter notes in a file about the module that it came from.
namespace gradcast::detail::importing {

/// Whether each initializer was a parameter.
std::unordered_map<std::string, bool> pytorch_parameters(const proto::GraphProto& graph);

/// A weight that the exporter left out because it equals another.
struct LostWeight {
  std::string name, equal;
  bool is_parameter;
};

/// Lets the nodes that read such weights do so under the weights' own names. The caller defines those.
std::vector<LostWeight> restore_lost_weights(proto::GraphProto& graph);

}  // namespace gradcast::detail::importing
