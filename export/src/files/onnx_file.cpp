#include "onnx_file.h"

#include "data/atomic_file.h"
#include "kernels/message.h"
#include "utf8.h"

namespace gradcast::detail::onnx {
namespace {

namespace fs = std::filesystem;

// Below the limit by a margin, since runtimes add to a model, such as inferred shapes, and then serialize it again.
constexpr uint64_t most_inline_bytes = (uint64_t{2} << 30) - (uint64_t{64} << 20);

/// A graph's file, and the data files that belong to it. Writers of the same graph take turns.
class ModelFiles {
 public:
  explicit ModelFiles(const fs::path& path) : graph_(link_target(path)), lock_(graph_) {
    // Killed saves leave interim files, numbered without gaps, and the graph may point to one of them.
    while (is_present(interim(interim_count_))) ++interim_count_;
  }

  void replace_inline(const EncodedModel& encoded) const {
    write_graph(graph_, encoded);
    if (is_present(data()) || interim_count_ > 0) sync_folder_of(graph_);
    remove_file(data());
    remove_interim_files();
  }

  void replace_with_data(const Model& model, const SaveOptions& options) const {
    const std::string name = require_utf8("the file's name", data().filename().string());
    if (name.find("..") != std::string::npos)
      fail("export: ONNX cannot refer to the data file '", name, "': expected a name without '..'");
    DataLayout layout;
    layout.add(model);
    const EncodedModel encoded(model, layout, name);
    encoded.require_fit();
    AtomicFile data_file(data());
    if (is_present(graph_)) {
      switch_to_interim(model, layout, data_file, options);
    } else {
      layout.write([&](std::string_view bytes) { data_file.write(bytes); }, options.progress);
    }
    data_file.commit();
    sync_folder_of(graph_);
    write_graph(graph_, encoded);
    sync_folder_of(graph_);
    remove_interim_files();
  }

 private:
  fs::path beside(const std::string& suffix) const { return graph_.string() + suffix; }
  fs::path data() const { return beside(".data"); }
  fs::path interim(int number) const { return beside(message(".data.interim-", number)); }

  // No rename replaces two files at once. So while the data file changes, the graph is a new one that points to a
  // second copy of the new data. A link would spare the copy, but ONNX refuses both kinds.
  void switch_to_interim(const Model& model, const DataLayout& layout, AtomicFile& data_file,
                         const SaveOptions& options) const {
    const fs::path copy = interim(interim_count_);
    AtomicFile copy_file(copy), graph_file(graph_);
    const auto write_both = [&](std::string_view bytes) {
      data_file.write(bytes);
      copy_file.write(bytes);
    };
    layout.write(write_both, options.progress);
    EncodedModel(model, layout, copy.filename().string()).write([&](std::string_view bytes) {
      graph_file.write(bytes);
    });
    copy_file.commit();
    try {
      sync_folder_of(graph_);
      graph_file.commit();
    } catch (const Error&) {
      remove_file(copy);
      throw;
    }
    sync_folder_of(graph_);
  }

  void remove_interim_files() const {
    for (int number = interim_count_; number >= 0; --number) remove_file(interim(number));
  }

  fs::path graph_;
  WriterLock lock_;
  int interim_count_ = 0;
};

}  // namespace

void write_graph(const fs::path& path, const EncodedModel& encoded) {
  AtomicFile file(path);
  encoded.write([&](std::string_view bytes) { file.write(bytes); });
  file.commit();
}

void save_onnx(const Model& model, const fs::path& path, const SaveOptions& options) {
  if (options.external_data != ExternalData::Always) {
    const EncodedModel encoded(model);
    if (options.external_data == ExternalData::Never || encoded.size() <= most_inline_bytes) {
      encoded.require_fit();
      return ModelFiles(path).replace_inline(encoded);
    }
  }
  ModelFiles(path).replace_with_data(model, options);
}

}  // namespace gradcast::detail::onnx
