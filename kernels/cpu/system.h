#pragma once

#include <cstdint>
#include <string>

// What the CPU backend asks of the operating system and the processor.
namespace gradcast::detail::cpu {

/// The cores that affinity and the CPU quota leave this process.
int usable_cores();

/// The whole cores that the control groups under `root` allow the process described by `membership` (the text of
/// /proc/self/cgroup), or 0 without a quota.
int quota_cores(const std::string& root, const std::string& membership);

/// Has `prepare` run before each fork, and `parent` and `child` after it. Any may be null.
void on_fork(void (*prepare)(), void (*parent)(), void (*child)());

/// The shared library or the program that holds gradcast; empty if that cannot be told.
std::string path_of_this_code();

/// Opens a shared library for good and finds a symbol in it, or gives null and says why.
void* find_in_library(const std::string& path, const char* symbol, std::string& problem);

/// Tells the core that this thread is spinning.
void spin_pause();

/// The calling thread's rounding and denormal settings.
uint32_t float_mode();
void set_float_mode(uint32_t mode);

/// Treats denormals as zero while it lives, on processors where they are slow.
class FlushDenormals {
 public:
  FlushDenormals();
  ~FlushDenormals() { set_float_mode(saved_); }
  FlushDenormals(const FlushDenormals&) = delete;
  FlushDenormals& operator=(const FlushDenormals&) = delete;

 private:
  uint32_t saved_;
};

}  // namespace gradcast::detail::cpu
