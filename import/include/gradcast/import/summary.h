#pragma once

#include <gradcast/import/model.h>

namespace gradcast {

struct NodeSummary {
  std::string op_type;
  std::vector<std::string> outputs;
  /// Empty if the node can run. Otherwise its operator, with the form that is refused, if there is one.
  std::string unsupported;
};

/// What a file says, whether or not it can run.
struct ModelSummary {
  int opset;
  std::string producer, doc_string;
  std::map<std::string, std::string> metadata;
  std::vector<ValueSpec> inputs{}, outputs{};
  NamedTensors initializers{};
  std::vector<NodeSummary> nodes{};
};

GC_API ModelSummary summarize(const OnnxModel& file);

}  // namespace gradcast
