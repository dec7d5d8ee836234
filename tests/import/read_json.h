#pragma once

#include "building.h"
#include "kernels/message.h"

// Files that gradcast would not write, spelled in JSON.
namespace testing {

/// The tests write single quotes, bare keys and trailing commas, which only protobuf's parser would take.
inline std::string strict_json(const std::string& relaxed) {
  std::string json;
  bool in_string = false;
  for (const char letter : relaxed) {
    in_string ^= letter == '\'';
    if (!in_string && letter == ' ') continue;
    if (!in_string && (letter == '}' || letter == ']') && json.ends_with(',')) json.pop_back();
    if (!in_string && letter == ':') json.insert(json.find_last_of("{,") + 1, "\"") += '"';
    json += letter == '\'' ? '"' : letter;
  }
  return json;
}

inline std::string json_value(const std::string& name, const std::string& type = "{tensorType: {elemType: 1}}") {
  return "{name: '" + name + "', type: " + type + "}";
}

inline std::string json_node(const std::string& op_type, const std::string& inputs, const std::string& outputs,
                             const std::string& more = "") {
  return "{opType: '" + op_type + "', input: [" + inputs + "], output: [" + outputs + "], " + more + "},";
}

/// A model from the input x to the output y.
inline std::string json_model(const std::string& nodes, const std::string& in_graph = "",
                              const std::string& in_model = "", int opset = 17) {
  return strict_json(detail::message("{irVersion: 8, opsetImport: [{version: ", opset, "}], graph: {input: [",
                                     json_value("x"), "], output: [", json_value("y"), "], node: [", nodes, "], ",
                                     in_graph, "}, ", in_model, "}"));
}

/// A model that adds the initializers to x. The first must be named w.
inline std::string json_weights(const std::string& tensors) {
  return json_model(json_node("Add", "'x', 'w'", "'y'"), "initializer: [" + tensors + "]");
}

inline std::string json_external(const std::string& name, int64_t count, const std::string& location,
                                 const std::string& offset = "0", const std::string& more = "") {
  return detail::message("{name: '", name, "', dataType: 2, dims: [", count,
                         "], dataLocation: 'EXTERNAL', externalData: [{key: 'location', value: '", location,
                         "'}, {key: 'offset', value: '", offset, "'}, ", more, "]},");
}

/// A function from a to b in the domain f.
inline std::string json_function(const std::string& name, const std::string& nodes, const std::string& more = "") {
  return "{name: '" + name + "', domain: 'f', input: ['a'], output: ['b'], node: [" + nodes + "], " + more + "},";
}

inline std::string json_call(const std::string& name, const std::string& from, const std::string& to,
                             const std::string& more = "") {
  return json_node(name, "'" + from + "'", "'" + to + "'", "domain: 'f', " + more);
}

inline OnnxModel read_with_functions(const std::string& nodes, const std::string& functions) {
  return read_onnx_bytes(json_model(nodes, "", "functions: [" + functions + "]"));
}

inline OnnxModel read_written(const std::string& path, const std::string& bytes) {
  write_bytes(path, bytes);
  return read_onnx(path);
}

}  // namespace testing
