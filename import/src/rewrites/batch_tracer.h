#pragma once

#include "lookup.h"

// The freed model gives each sample what the file gives it. So a value either has the batch in exactly one axis or is
// just what it is in the file: sizes are read as they were, and scaled only where they meet a value that has the batch.
// The nodes are traced one by one with a symbolic batch, and each result is compared with the file's own.
namespace gradcast::detail::importing {

/// An axis that has `outer` runs of the whole batch, with `inner` entries for each sample in a run.
struct BatchPlace {
  int axis;
  Dim outer, inner;
};

/// For use inside a trace.
class BatchTracer {
 public:
  /// `batch_axes` are those of the inputs that have the batch, whose size is `fixed`.
  BatchTracer(const onnx::Model& model, const std::map<std::string, int>& batch_axes, int64_t fixed);

  /// Appends the node to `nodes`, after any that it needs, or fails with the reason why it keeps the batch fixed.
  void add(onnx::Node node);
  /// `batch` is the name of the inputs' axis.
  void declare(onnx::ValueInfo& value, const std::string& batch) const;

  std::vector<onnx::Node> nodes;

 private:
  Tensors inputs_of(const onnx::Node& node) const;
  void run(const onnx::Node& node);
  /// Passes one of the node's inputs through a new node.
  void insert_before(onnx::Node& node, size_t index, const char* op_type, int64_t axis, int64_t outer = 1);
  void fit_other_inputs(onnx::Node& node, size_t lead, const BatchPlace& place);
  void require_equal_samples(const std::string& name, int axis, const BatchPlace& place);
  void scale_target(onnx::Node& node, const BatchPlace& place);
  /// Whether `axis` of `sizes` can hold the batch, when that comes after `before` entries in row-major order.
  bool can_hold(const Shape& sizes, int axis, const Dim& before) const;
  int axis_after_reshape(const Shape& from, const Shape& to, const BatchPlace& place,
                         const std::vector<Dim>& target) const;
  BatchPlace place_in_result(const onnx::Node& node, const std::string& input, const BatchPlace& place,
                             const std::string& output) const;

  int opset_;
  int64_t fixed_;
  FreshNames names_;
  Dim batch_;
  std::string anchor_;  ///< The first input, whose axis 0 tells the new nodes the batch size.
  std::unordered_map<std::string, Tensor> values_;
  std::unordered_map<std::string, Shape> sizes_in_file_;
  std::unordered_map<std::string, BatchPlace> places_;
  std::unordered_set<std::string> from_sizes_;
  Modes modes_;
  KnownValues known_;
};

}  // namespace gradcast::detail::importing
