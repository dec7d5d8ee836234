#include "batch_tracer.h"

#include <algorithm>

#include "autograd/shapes.h"
#include "autograd/trace.h"
#include "batch_rules.h"
#include "operators/operators.h"

namespace gradcast::detail::importing {
namespace {

Dim count_before(const Shape& sizes, int axis) { return part_of(sizes, 0, axis).numel(); }

}  // namespace

BatchTracer::BatchTracer(const onnx::Model& model, const std::map<std::string, int>& batch_axes, int64_t fixed)
    : opset_(model.opset), fixed_(fixed), names_(model) {
  const Program file(model);
  Tensors weights;
  for (const onnx::Initializer& weight : model.initializers) weights.push_back(values_[weight.name] = weight.value);
  const AxisSizes sizes = workable_sizes(file, weights, {});
  const Tensors inputs = placeholders_for(file, sizes);
  const auto note = [&](const onnx::Node& node, const Tensors& outputs) {
    for (size_t i = 0; i < outputs.size(); ++i) {
      if (outputs[i].defined()) sizes_in_file_[node.outputs[i]] = outputs[i].shape();
    }
  };
  file.run(inputs, weights, {}, {.after = note});
  batch_ = new_symbol(3 * fixed, AxisKind::Dynamic, "batch");
  // The freed model is traced as if it had samples, which its nodes that read sizes need.
  record_if_true(at_least(batch_, 1), ConditionKind::Requirement, [] { return "dynamic_batch"; });
  for (size_t i = 0; i < inputs.size(); ++i) {
    const std::string& name = file.input_specs[i].name;
    Shape shape = inputs[i].shape();
    if (batch_axes.contains(name)) shape[(places_[name] = {batch_axes.at(name), 1, 1}).axis] = batch_;
    if (anchor_.empty()) anchor_ = name;
    sizes_in_file_[name] = inputs[i].shape();
    values_[name] = placeholder(name, {inputs[i].dtype(), shape});
  }
}

void BatchTracer::add(onnx::Node node) {
  std::optional<size_t> lead;
  for (size_t i = 0; i < node.inputs.size() && (i == 0 || node.op_type != "CastLike"); ++i) {
    if (!lead && places_.contains(node.inputs[i])) lead = i;
    if (from_sizes_.contains(node.inputs[i])) from_sizes_.insert(node.outputs.begin(), node.outputs.end());
  }
  if (!lead) {
    if (node.op_type.starts_with("Random") || is_one_of(node.op_type, "Bernoulli Multinomial") ||
        (node.op_type == "Dropout" && !input_of(node, 2).empty() &&
         known_.numbers(values_.at(node.inputs[2])) != std::vector{0.0}))
      fail("all samples would get the same random numbers");
    return run(node);
  }
  const BatchPlace place = places_.at(node.inputs[*lead]);
  if (is_one_of(node.op_type, "Shape Size")) {
    insert_before(node, 0, "gradcast.AtFixedBatch", place.axis);
    from_sizes_.insert(node.outputs.begin(), node.outputs.end());
    return run(node);
  }
  fit_other_inputs(node, *lead, place);
  scale_target(node, place);
  run(node);
  for (const std::string& output : node.outputs) {
    if (!output.empty()) places_[output] = place_in_result(node, node.inputs[*lead], place, output);
  }
}

void BatchTracer::declare(onnx::ValueInfo& value, const std::string& batch) const {
  const auto found = places_.find(value.name);
  if (found == places_.end() && from_sizes_.contains(value.name))
    fail("dynamic_batch: output '", value.name, "' is computed from the inputs' sizes alone, so it has no batch axis");
  if (found == places_.end() || found->second.axis >= std::ssize(value.shape)) return;
  auto& size = value.shape[found->second.axis];
  const std::optional<int64_t> each = constant_of(found->second.outer * found->second.inner);
  size = each == 1 ? batch : each && std::holds_alternative<int64_t>(size) ? message(*each, "*", batch) : "";
}

Tensors BatchTracer::inputs_of(const onnx::Node& node) const {
  Tensors in;
  for (const std::string& input : node.inputs) in.push_back(input.empty() ? Tensor() : values_.at(input));
  return in;
}

void BatchTracer::run(const onnx::Node& node) {
  const Tensors out = find_operator(node.op_type)->translate({{node, opset_}, inputs_of(node), modes_, known_});
  if (constant_of(batch_)) fail("it needs one particular batch size");
  for (size_t i = 0; i < node.outputs.size() && i < out.size(); ++i) values_[node.outputs[i]] = out[i];
  nodes.push_back(node);
}

void BatchTracer::insert_before(onnx::Node& node, size_t index, const char* op_type, int64_t axis, int64_t outer) {
  const std::string result = names_.like(node.inputs[index] + "_rebatched");
  run({op_type,
       node.name,
       {node.inputs[index], anchor_},
       {result},
       {{"axis", axis}, {"outer", outer}, {"fixed", fixed_}}});
  node.inputs[index] = result;
}

// A class token, a first state or a mask that was written out for the fixed batch is repeated for the new one.
void BatchTracer::fit_other_inputs(onnx::Node& node, size_t lead, const BatchPlace& place) {
  const Tensors in = inputs_of(node);
  const Call call{{node, opset_}, in, modes_, known_};
  for (size_t i = 0; i < in.size() && (i == 0 || node.op_type != "CastLike"); ++i) {
    if (const auto own = places_.find(node.inputs[i]); own != places_.end()) {
      if (!keeps_samples_apart(call, i, own->second.axis) || !always_equal(own->second.outer, place.outer))
        fail("it may mix the samples of its input '", node.inputs[i], "'");
      continue;
    }
    const std::optional<int> axis = in[i].defined() ? matching_axis(call, lead, place.axis, i) : std::nullopt;
    if (!axis || !always_equal(in[i].size(*axis), place.outer * fixed_ * place.inner)) continue;
    const bool broadcasts = always_equal(in[i].size(*axis), 1) && !recurrent_batch_axis(call, i) &&
                            !is_one_of(node.op_type, "Attention Concat GatherElements GridSample ScatterElements");
    if (broadcasts) continue;
    const std::optional<int64_t> outer = constant_of(place.outer);
    if (!outer || (*outer > 1 && !constant_of(in[i].size(*axis))))
      fail("the batch shares an axis of its input '", node.inputs[i], "' with another dynamic size");
    if (fixed_ > 1) require_equal_samples(node.inputs[i], *axis, place);
    insert_before(node, i, "gradcast.RepeatForBatch", *axis, *outer);
  }
}

void BatchTracer::require_equal_samples(const std::string& name, int axis, const BatchPlace& place) {
  const Tensor& value = values_.at(name);
  const Tensor samples = value.reshape({count_before(value.shape(), axis) * place.outer, fixed_, -1});
  if (known_.numbers(any(samples != narrow(samples, 1, 0, 1)))[0] != 0)
    fail("its input '", name, "' differs between the ", fixed_, " samples");
}

void BatchTracer::scale_target(onnx::Node& node, const BatchPlace& place) {
  const size_t index = node.op_type == "Resize" ? 3 : 1;
  if (!is_one_of(node.op_type, "Reshape Expand Resize") || input_of(node, index).empty()) return;
  const Shape &from = sizes_in_file_.at(node.inputs[0]), &to = sizes_in_file_.at(node.outputs[0]);
  const std::vector<Dim> target = known_.dims(values_.at(node.inputs[index]));
  int64_t entry = std::ssize(target) - from.size() + place.axis;
  if (node.op_type == "Reshape") {
    entry = axis_after_reshape(from, to, place, target);
  } else if (const Ints axes = Settings{node, opset_}.integers("axes", Ints()); !axes.empty()) {
    const auto is_batch = [&](int64_t axis) { return axis_of(axis, from.size()) == place.axis; };
    entry = std::find_if(axes.begin(), axes.end(), is_batch) - axes.begin();
  }
  if (entry < 0 || entry >= std::ssize(target) || is_proved(at_most(target[entry], 0))) return;
  if (node.op_type == "Reshape" || always_equal(target[entry], from[place.axis]))
    insert_before(node, index, "gradcast.ScaleSize", entry);
}

bool BatchTracer::can_hold(const Shape& sizes, int axis, const Dim& before) const {
  const Dim earlier = count_before(sizes, axis);
  return has_factor(before, earlier) && has_factor(sizes[axis], before / earlier * fixed_);
}

// A batch of 1 fits in several places. Each is right for this node; the order is that in which later ones expect it.
int BatchTracer::axis_after_reshape(const Shape& from, const Shape& to, const BatchPlace& place,
                                    const std::vector<Dim>& target) const {
  const Dim before = count_before(from, place.axis) * place.outer;
  std::vector<int> axes;
  for (int axis = 0; axis < to.size(); ++axis) {
    if (can_hold(to, axis, before)) axes.push_back(axis);
  }
  if (axes.empty()) fail("it spreads the batch over several axes");
  const auto preference = [&](int axis) {
    const bool alone = always_equal(to[axis], fixed_);
    return std::tuple(alone && axis == place.axis, alone && is_proved(at_most(target[axis], 0)), alone,
                      alone                  ? -axis
                      : axis + 1 < to.size() ? axis
                                             : -1);
  };
  return *std::max_element(axes.begin(), axes.end(), [&](int a, int b) { return preference(a) < preference(b); });
}

BatchPlace BatchTracer::place_in_result(const onnx::Node& node, const std::string& input, const BatchPlace& place,
                                        const std::string& output) const {
  const Shape& expected = sizes_in_file_.at(output);
  const Shape shape = values_.at(output).shape();
  std::vector<int> axes;
  for (int axis = 0; axis < shape.size(); ++axis) {
    if (axis >= expected.size() || !always_equal(shape[axis], expected[axis])) axes.push_back(axis);
  }
  if (shape.size() != expected.size() || axes.size() != 1)
    fail("its result has ", axes.empty() ? "no axis" : "no single axis", " for the batch");
  const int axis = axes[0];
  if (has_factor(shape[axis], batch_) && always_equal(shape[axis] / batch_ * fixed_, expected[axis])) {
    const Dim each = shape[axis] / batch_;
    if (is_one_of(node.op_type, "Flatten Reshape Squeeze Unsqueeze")) {
      const Dim before = count_before(sizes_in_file_.at(input), place.axis) * place.outer;
      if (can_hold(expected, axis, before)) {
        const Dim outer = before / count_before(expected, axis);
        return {axis, outer, each / outer};
      }
    } else if (always_equal(each, place.outer * place.inner)) {
      return {axis, place.outer, place.inner};
    }
  }
  fail("it changes the axis that holds the batch");
}

}  // namespace gradcast::detail::importing
