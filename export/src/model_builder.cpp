#include "model_builder.h"

#include <gradcast/ops/creation.h>

#include <algorithm>

namespace gradcast::detail::onnx {
namespace {

constexpr size_t most_shared_bytes = 256;

ValueInfo info_for(const Name& name, const ValueType& type) {
  ValueInfo info{name, type.dtype, {}};
  for (const Dim& size : type.shape) {
    if (is_symbolic(size)) {
      info.shape.emplace_back(formula(size));
    } else {
      info.shape.emplace_back(sample(size));
    }
  }
  return info;
}

void remove_unused(Model& model) {
  std::unordered_set<std::string_view> used;
  for (const ValueInfo& output : model.outputs) used.insert(output.name);
  for (const ValueInfo& input : model.inputs) used.insert(input.name);
  std::vector<bool> kept(model.nodes.size());
  for (size_t i = model.nodes.size(); i-- > 0;) {
    const Node& node = model.nodes[i];
    kept[i] =
        std::any_of(node.outputs.begin(), node.outputs.end(), [&](const Name& name) { return used.contains(name); });
    if (kept[i]) used.insert(node.inputs.begin(), node.inputs.end());
  }
  std::erase_if(model.initializers, [&](const Initializer& initializer) { return !used.contains(initializer.name); });
  std::vector<Node> nodes;
  for (size_t i = 0; i < kept.size(); ++i) {
    if (kept[i]) nodes.push_back(std::move(model.nodes[i]));
  }
  model.nodes = std::move(nodes);
}

}  // namespace

Name ModelBuilder::unique_name(const std::string& wanted) {
  Name name = wanted;
  while (!taken_.insert(name).second) name = message(wanted, "_", ++next_suffix_[wanted]);
  return name;
}

void ModelBuilder::add_input(const Name& name, const ValueType& type) {
  model_.inputs.push_back(info_for(name, type));
  for (int axis = 0; axis < type.shape.size(); ++axis) {
    if (const Atom* symbol = lone_symbol(type.shape[axis])) symbol_axes_.try_emplace(symbol->hash, name, axis);
  }
}

void ModelBuilder::add_initializer(const Name& name, const Tensor& value, bool is_weight) {
  model_.initializers.push_back({name, snapshot(value), is_weight});
}

void ModelBuilder::add_output(const Name& name, const Name& value, const ValueType& type) {
  // A node's output can simply be renamed; an input, a weight or a second use of an output needs a node of its own.
  published_[computed_.contains(value) && !published_.contains(value) ? value : node("Identity", {value})] = name;
  model_.outputs.push_back(info_for(name, type));
}

Names ModelBuilder::node(const std::string& op_type, Names inputs, AttributeList attributes, int output_count) {
  const Name name = unique_name(prefix_ + op_type);
  Names outputs;
  for (int i = 0; i < output_count; ++i) outputs.push_back(i == 0 ? name : unique_name(message(name, "_output_", i)));
  computed_.insert(outputs.begin(), outputs.end());
  const bool may_vanish = op_type == "Cast" || op_type == "Slice" || op_type == "Expand" || op_type == "Reshape" ||
                          op_type == "Transpose" || op_type == "Add" || op_type == "Sub" || op_type == "Mul" ||
                          op_type == "Div";
  if (op_type == "Pad" || (may_vanish && (follows_pad(inputs.front()) || follows_pad(inputs.back()))))
    padded_.insert(name);
  model_.nodes.push_back({op_type, name, std::move(inputs), outputs, std::move(attributes)});
  return outputs;
}

Name ModelBuilder::node(const std::string& op_type, Names inputs, AttributeList attributes) {
  return node(op_type, std::move(inputs), std::move(attributes), 1)[0];
}

Name ModelBuilder::cast(const Name& value, DType to) { return node("Cast", {value}, {{"to", element_type(to)}}); }

Name ModelBuilder::constant(const Tensor& value) {
  Name unshared;
  Name* name = &unshared;
  const size_t bytes = value_of(value).view.count() * element_size(value.dtype());
  if (bytes <= most_shared_bytes) {
    const Tensor elements = host_copy(value, value.dtype());
    name =
        &constants_[message(value.dtype(), value.shape(), std::string_view(value_of(elements).view.as<char>(), bytes))];
  }
  if (name->empty()) add_initializer(*name = unique_name("constant"), value, false);
  return *name;
}

Name ModelBuilder::scalar(double value, DType dtype) { return constant(gradcast::scalar(value, dtype)); }
Name ModelBuilder::ints(const Ints& values) { return constant(from_memory(values.data(), {values.size()})); }

Name ModelBuilder::sizes(std::span<const Dim> sizes) {
  Names parts;
  Ints fixed;
  for (const Dim& size : sizes) {
    if (!is_symbolic(size)) {
      fixed.push_back(sample(size));
      continue;
    }
    if (!fixed.empty()) parts.push_back(ints(std::exchange(fixed, {})));
    parts.push_back(size_of(size));
  }
  if (!fixed.empty() || parts.empty()) parts.push_back(ints(fixed));
  if (parts.size() == 1) return parts[0];
  Name& joined = sizes_[message(parts)];
  if (joined.empty()) joined = node("Concat", parts, {{"axis", 0}});
  return joined;
}

Name ModelBuilder::size_scalar(const Dim& size) {
  return is_symbolic(size) ? node("Squeeze", {size_of(size), ints({0})}) : constant(gradcast::scalar(sample(size)));
}

Name ModelBuilder::size_of(const Dim& size) {
  if (!is_symbolic(size)) return ints({sample(size)});
  const std::string key = "=" + formula(size);
  if (const auto found = sizes_.find(key); found != sizes_.end()) return found->second;
  Name total;
  for (const Term& term : ordered_terms(size)) {
    Name product = term.coefficient != 1 || term.factors.empty() ? ints({term.coefficient}) : "";
    for (const AtomPtr& atom : term.factors)
      product = product.empty() ? size_of(*atom) : node("Mul", {product, size_of(*atom)});
    total = total.empty() ? product : node("Add", {total, product});
  }
  return sizes_[key] = total;
}

Name ModelBuilder::size_of(const Atom& atom) {
  const std::string key = formula(atom);
  if (const auto found = sizes_.find(key); found != sizes_.end()) return found->second;
  if (atom.kind == Atom::Kind::Symbol) {
    const auto source = symbol_axes_.find(atom.hash);
    if (source == symbol_axes_.end()) fail("export: a size depends on the axis '", atom.name, "', which no input has");
    return sizes_[key] = node("Gather", {node("Shape", {source->second.first}), ints({source->second.second})});
  }
  const Name left = size_of(atom.left), right = size_of(atom.right);
  if (atom.kind != Atom::Kind::FloorDivide)
    return sizes_[key] = node(atom.kind == Atom::Kind::Minimum ? "Min" : "Max", {left, right});
  // Div rounds towards zero, which differs for negative numbers.
  return sizes_[key] = node("Div", {node("Sub", {left, node("Mod", {left, right})}), right});
}

Model ModelBuilder::finish() {
  for (Node& node : model_.nodes) {
    for (Names* names : {&node.inputs, &node.outputs}) {
      for (Name& name : *names) {
        if (const auto found = published_.find(name); found != published_.end()) name = found->second;
      }
    }
  }
  remove_unused(model_);
  return std::move(model_);
}

}  // namespace gradcast::detail::onnx
