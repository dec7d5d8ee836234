#pragma once

#include <filesystem>

#include "specs.h"

namespace gradcast::cli {

/// The files that a command reads and writes, by option. A command lists them all before it writes any, and each
/// addition fails if it gives a written file a second role, under whatever name or link.
class FileRoles {
 public:
  /// Starts with the model's files and those of --fix.
  FileRoles(const ModelArguments& model, const OnnxModel& file);

  /// `arguments` are tensor files or numbers, which may name the model's inputs or `target`.
  void reads(const std::string& option, const Names& arguments, const std::string& target = "");
  /// Also fails if the file cannot be written. An empty path stands for an option that was not given.
  void writes(const std::string& option, const std::string& path);
  /// The same for a model and its data files. It may replace the model that was read.
  void writes_model(const std::string& option, const SaveArguments& save);

 private:
  enum class Use { ReadsModel, Reads, ReplacesModel, Writes, WritesModelData };
  struct Role {
    Use use;
    std::string option;
    std::filesystem::path given, place;

    bool is_written() const { return use != Use::ReadsModel && use != Use::Reads; }
    bool may_share_file_with(const Role& other) const;
    std::string description() const;
  };

  void add(Use use, const std::string& option, const std::filesystem::path& path);

  std::filesystem::path model_;
  Specs inputs_;
  std::vector<Role> roles_;
};

}  // namespace gradcast::cli
