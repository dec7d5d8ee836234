#pragma once

#include <filesystem>

namespace gradcast::detail::onnx {

/// The protobuf bytes of an .onnx or .json file, without its external data.
std::string read_model_bytes(const std::filesystem::path& path);

/// The first node, or else weight, in which `file` departs from the export `fresh`; empty if there is none. Both are
/// protobuf bytes, and the file's external data is in `folder`.
std::string first_departure(const std::string& file, const std::filesystem::path& folder, const std::string& fresh);

}  // namespace gradcast::detail::onnx
