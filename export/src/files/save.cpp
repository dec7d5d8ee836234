#include <gradcast/export/model.h>

#include <ostream>

#include "data/atomic_file.h"
#include "export/onnx_model.h"
#include "kernels/message.h"

namespace gradcast {

using namespace detail;

std::string OnnxModel::bytes() const { return onnx::to_protobuf(*model_); }
std::string OnnxModel::json() const { return onnx::to_json(*model_); }

void OnnxModel::write(std::ostream& stream) const {
  if (!(stream << bytes())) fail("export: the stream did not take the model");
}

std::filesystem::path OnnxModel::save(const std::filesystem::path& path, const SaveOptions& /*options*/) const {
  const bool as_json = path.extension() == ".json";
  if (!as_json && path.extension() != ".onnx")
    fail("export: cannot tell the format of '", path.string(), "': expected the extension .onnx or .json");
  write_file(path, as_json ? json() : bytes());
  return path;
}

}  // namespace gradcast
