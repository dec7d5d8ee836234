#include "safetensors_header.h"

#include <algorithm>
#include <nlohmann/json.hpp>
#include <set>

namespace gradcast::detail {
namespace {

using nlohmann::json;

constexpr std::string_view metadata_key = "__metadata__";
// In the order of StoredType.
constexpr std::array<std::string_view, 13> type_names = {"BOOL", "U8",  "I8",  "U16",  "I16", "U32", "I32",
                                                         "U64",  "I64", "F16", "BF16", "F32", "F64"};

/// Takes the header token by token. No tree is built, so nesting and repeated names are refused where they begin.
class HeaderParser final : public json::json_sax_t {
 public:
  HeaderParser(const InputFile& file, SafetensorsHeader& header) : file_(file), header_(header) {}

  bool start_object(size_t /*count*/) override {
    if (depth_ == Depth::Outside) return move_to(Depth::Names);
    if (depth_ != Depth::Names) unexpected("an object");
    fields_.clear();
    entry_ = {name_, {"tensor " + quoted_text(name_)}};
    offsets_.clear();
    return move_to(Depth::Fields);
  }

  bool key(std::string& text) override {
    const bool is_name = depth_ == Depth::Names;
    if (!(is_name ? names_ : fields_).insert(text).second) file_.reject("the header has ", quoted_text(text), " twice");
    (is_name ? name_ : field_) = text;
    return true;
  }

  bool end_object() override {
    if (depth_ == Depth::Fields && name_ != metadata_key) finish_entry();
    return move_to(depth_ == Depth::Fields ? Depth::Names : Depth::Outside);
  }

  bool start_array(size_t /*count*/) override {
    if (!at_field("shape") && !at_field("data_offsets")) unexpected("a list");
    return move_to(Depth::List);
  }

  bool end_array() override { return move_to(Depth::Fields); }

  bool number_unsigned(uint64_t number) override {
    if (depth_ != Depth::List) unexpected("a number");
    std::vector<uint64_t>& list = field_ == "shape" ? entry_.stored.sizes : offsets_;
    if (list.size() == max_rank) unexpected(message("more than ", max_rank, " numbers"));
    list.push_back(number);
    return true;
  }

  bool string(std::string& text) override {
    if (depth_ == Depth::Fields && name_ == metadata_key) {
      header_.metadata[field_] = text;
      return true;
    }
    const size_t found = std::find(type_names.begin(), type_names.end(), text) - type_names.begin();
    if (!at_field("dtype") || found == type_names.size()) unexpected(quoted_text(text));
    entry_.stored.type = static_cast<StoredType>(found);
    return true;
  }

  bool null() override {
    if (depth_ != Depth::Names || name_ != metadata_key) unexpected("null");
    return true;
  }

  bool boolean(bool value) override { unexpected(value ? "true" : "false"); }
  bool number_integer(int64_t number) override { unexpected(message(number)); }
  bool number_float(double /*number*/, const std::string& text) override { unexpected(quoted_text(text)); }
  bool binary(json::binary_t& /*bytes*/) override { unexpected("binary data"); }
  bool parse_error(size_t position, const std::string& /*token*/, const json::exception& /*error*/) override {
    file_.reject("the header is not valid JSON at its byte ", position);
  }

 private:
  enum class Depth { Outside, Names, Fields, List };

  bool move_to(Depth depth) {
    depth_ = depth;
    return true;
  }

  bool at_field(std::string_view field) const {
    return depth_ == Depth::Fields && name_ != metadata_key && field_ == field;
  }

  void finish_entry() {
    for (const char* field : {"dtype", "shape", "data_offsets"}) {
      if (!fields_.contains(field)) file_.reject(entry_.stored.description, " has no '", field, "'");
    }
    if (offsets_.size() != 2 || offsets_[0] > offsets_[1])
      file_.reject(entry_.stored.description, " has the offsets ", offsets_, ", expected a start and an end");
    entry_.begin = offsets_[0];
    entry_.end = offsets_[1];
    header_.entries.push_back(std::move(entry_));
  }

  std::string expectation() const {
    if (name_ == metadata_key) return "a string";
    if (field_ == "dtype") return message("one of ", type_names);
    if (field_ == "shape" || field_ == "data_offsets") return "a short list of whole numbers from 0";
    return "only 'dtype', 'shape' and 'data_offsets'";
  }

  [[noreturn]] void unexpected(const std::string& found) const {
    if (depth_ == Depth::Outside) file_.reject("found ", found, " as the header, expected an object");
    if (depth_ == Depth::Names) file_.reject("found ", found, " for ", quoted_text(name_), ", expected an object");
    file_.reject("found ", found, " in ", quoted_text(field_), " of ", quoted_text(name_), ", expected ",
                 expectation());
  }

  const InputFile& file_;
  SafetensorsHeader& header_;
  Depth depth_ = Depth::Outside;
  std::string name_, field_;
  std::set<std::string> names_, fields_;
  SafetensorsHeader::Entry entry_;
  std::vector<uint64_t> offsets_;
};

}  // namespace

SafetensorsHeader parse_safetensors_header(const InputFile& file, std::string_view text) {
  SafetensorsHeader header;
  HeaderParser parser(file, header);
  json::sax_parse(text, &parser);
  return header;
}

std::string safetensors_header_text(std::string_view writer, const SafetensorsHeader& header) {
  json object = json::object();
  if (!header.metadata.empty()) object[std::string(metadata_key)] = header.metadata;
  for (const auto& [name, stored, begin, end] : header.entries) {
    if (name == metadata_key) fail(writer, ": found a tensor named '", name, "', which the format reserves");
    object[name] = {
        {"dtype", type_names[static_cast<int>(stored.type)]}, {"shape", stored.sizes}, {"data_offsets", {begin, end}}};
  }
  try {
    return object.dump();
  } catch (const json::type_error&) {
    fail(writer, ": found a name or metadata that is not text, expected UTF-8");
  }
}

}  // namespace gradcast::detail
