#pragma once

#include <map>

#include "stored_elements.h"

namespace gradcast::detail {

/// The JSON at the start of a safetensors file.
struct SafetensorsHeader {
  /// The limit of the format's own library.
  static constexpr uint64_t most_bytes = 100'000'000;

  struct Entry {
    std::string name;
    StoredTensor stored;
    uint64_t begin = 0, end = 0;  ///< In bytes from the end of the header.
  };

  std::vector<Entry> entries;
  std::map<std::string, std::string> metadata;
};

/// Checks the form of `text`, but not that its numbers fit the file.
SafetensorsHeader parse_safetensors_header(const InputFile& file, std::string_view text);

/// `writer` begins every message.
std::string safetensors_header_text(std::string_view writer, const SafetensorsHeader& header);

}  // namespace gradcast::detail
