#pragma once

#include <gradcast/nn/module.h>
#include <gradcast/ops/random.h>

#include <filesystem>
#include <functional>

namespace gradcast {

/// Refers to something whose state goes into a checkpoint, and must not outlive it.
class GC_API Stateful {
 public:
  /// A module, an optimizer, a schedule, a loader, or a class of your own with these two methods.
  template <class Part>
  requires(!std::same_as<std::remove_const_t<Part>, Stateful>) && requires(Part& part) {
    part.load_state_dict(part.state_dict());
  }
  Stateful(Part& part)
      : save_([&part] { return part.state_dict(); }),
        load_([&part](const StateDict& state) { part.load_state_dict(state); }) {}
  /// A parameter or a buffer, such as a count of epochs.
  Stateful(const Tensor& slot);
  Stateful(const Generator& generator) : Stateful(generator.state()) {}

  StateDict state_dict() const { return save_(); }
  void load_state_dict(const StateDict& state) const { load_(state); }

 private:
  std::function<StateDict()> save_;
  std::function<void(const StateDict&)> load_;
};

/// Parts under names of your choice, as in `{{"model", net}, {"optimizer", adam}, {"loader", loader}}`.
using CheckpointParts = std::map<std::string, Stateful>;

/// Writes the parts and the calling thread's generator to one file. If that fails or is killed, the previous file is
/// whole.
GC_API void save_checkpoint(const CheckpointParts& parts, const std::filesystem::path& path);

/// Restores the parts and the calling thread's generator. After an error nothing has changed. Without `strict`, a part
/// that only one side has is skipped and reported; the others must still fit exactly.
GC_API LoadResult load_checkpoint(const CheckpointParts& parts, const std::filesystem::path& path,
                                  LoadOptions options = {});

}  // namespace gradcast
