#include <google/protobuf/util/json_util.h>

#include <climits>

#include "autograd/node.h"
#include "elements.h"
#include "gradcast_onnx.pb.h"

namespace gradcast::detail::onnx {
namespace {

namespace proto = gradcast_onnx;

void fill(proto::AttributeProto& to, const Attribute& attribute) {
  to.set_name(attribute.name);
  if (const auto* integer = std::get_if<int64_t>(&attribute.value)) {
    to.set_type(proto::AttributeProto::INT);
    to.set_i(*integer);
  } else if (const auto* real = std::get_if<float>(&attribute.value)) {
    to.set_type(proto::AttributeProto::FLOAT);
    to.set_f(*real);
  } else if (const auto* text = std::get_if<std::string>(&attribute.value)) {
    to.set_type(proto::AttributeProto::STRING);
    to.set_s(*text);
  } else if (const auto* integers = std::get_if<Ints>(&attribute.value)) {
    to.set_type(proto::AttributeProto::INTS);
    to.mutable_ints()->Add(integers->begin(), integers->end());
  } else if (const auto* reals = std::get_if<std::vector<float>>(&attribute.value)) {
    to.set_type(proto::AttributeProto::FLOATS);
    to.mutable_floats()->Add(reals->begin(), reals->end());
  } else {
    to.set_type(proto::AttributeProto::STRINGS);
    for (const std::string& item : std::get<Names>(attribute.value)) to.add_strings(item);
  }
}

void fill(proto::NodeProto& to, const Node& node) {
  to.set_op_type(node.op_type);
  to.set_name(node.name);
  for (const std::string& input : node.inputs) to.add_input(input);
  for (const std::string& output : node.outputs) to.add_output(output);
  for (const Attribute& attribute : node.attributes) fill(*to.add_attribute(), attribute);
}

void fill(proto::ValueInfoProto& to, const ValueInfo& info) {
  to.set_name(info.name);
  if (!info.doc_string.empty()) to.set_doc_string(info.doc_string);
  proto::TypeProto::Tensor& type = *to.mutable_type()->mutable_tensor_type();
  type.set_elem_type(static_cast<int32_t>(element_type(info.dtype)));
  proto::TensorShapeProto& shape = *type.mutable_shape();  // Present but empty for a 0-d tensor.
  for (const auto& size : info.shape) {
    if (const auto* fixed = std::get_if<int64_t>(&size)) {
      shape.add_dim()->set_dim_value(*fixed);
    } else {
      shape.add_dim()->set_dim_param(std::get<std::string>(size));
    }
  }
}

void fill(proto::TensorProto& to, const Initializer& initializer) {
  const View& view = value_of(initializer.value).view;
  to.set_name(initializer.name);
  to.set_data_type(initializer.half ? proto::TensorProto::FLOAT16 : static_cast<int32_t>(element_type(view.dtype)));
  for (int64_t size : view.sizes) to.add_dims(size);
  std::string& raw = *to.mutable_raw_data();
  write_elements(initializer, [&](std::string_view bytes) { raw += bytes; });
}

proto::ModelProto to_message(const Model& model) {
  proto::ModelProto message;
  message.set_ir_version(ir_version(model.opset));
  message.set_producer_name("gradcast");
  message.set_producer_version(GC_VERSION);
  message.add_opset_import()->set_version(model.opset);
  if (!model.doc_string.empty()) message.set_doc_string(model.doc_string);
  for (const auto& [key, value] : model.metadata) {
    proto::StringStringEntryProto& entry = *message.add_metadata_props();
    entry.set_key(key);
    entry.set_value(value);
  }
  proto::GraphProto& graph = *message.mutable_graph();
  graph.set_name("main");
  for (const ValueInfo& input : model.inputs) fill(*graph.add_input(), input);
  for (const ValueInfo& output : model.outputs) fill(*graph.add_output(), output);
  for (const Initializer& initializer : model.initializers) fill(*graph.add_initializer(), initializer);
  for (const Node& node : model.nodes) fill(*graph.add_node(), node);
  if (message.ByteSizeLong() > INT_MAX)
    fail("export: the model takes ", message.ByteSizeLong(), " bytes, but protobuf allows 2 GiB");
  return message;
}

}  // namespace

int64_t element_type(DType dtype) {
  switch (dtype) {
    case DType::Bool: return proto::TensorProto::BOOL;
    case DType::UInt8: return proto::TensorProto::UINT8;
    case DType::Int32: return proto::TensorProto::INT32;
    case DType::Int64: return proto::TensorProto::INT64;
    case DType::Float32: return proto::TensorProto::FLOAT;
    case DType::Float64: return proto::TensorProto::DOUBLE;
  }
  fail("export: unknown dtype");
}

int ir_version(int opset) { return opset < 15 ? 7 : opset < 19 ? 8 : opset < 21 ? 9 : opset < 23 ? 10 : 11; }

std::string to_protobuf(const Model& model) { return to_message(model).SerializeAsString(); }

std::string to_json(const Model& model) {
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(to_message(model), &json);
  if (!status.ok()) fail("export: cannot write the model as JSON: ", status.ToString());
  return json;
}

}  // namespace gradcast::detail::onnx
