#pragma once

#include <span>
#include <vector>

namespace shim {

/// Gives each block garbage in its `__shared__` arrays. They lie among the thread-local variables of this binary, so
/// all of those are overwritten, and put back after the launch.
class SharedMemory {
 public:
  void start_block() { holds_garbage_ = false; }
  /// Called where an array is declared.
  void use();
  void restore();

 private:
  std::span<char> variables_;
  std::vector<char> saved_;
  bool holds_garbage_ = false;
};

}  // namespace shim
