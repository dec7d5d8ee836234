#pragma once

#include <gradcast/api.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <map>
#include <string>

namespace gradcast {

/// A progress bar with the running means of some figures. Off a terminal it prints a plain line now and then.
class GC_API ProgressBar {
 public:
  /// `done` steps were taken before, as in a resumed run. With a null `out`, nothing is printed.
  ProgressBar(std::string label, int64_t total, std::FILE* out = stderr, int64_t done = 0);
  /// Prints the final state.
  ~ProgressBar();
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;

  /// Counts one step, as in `bar.step({{"loss", 0.3}})`.
  void step(const std::map<std::string, double>& figures = {});
  /// Shows these values in place of their means so far.
  void show(const std::map<std::string, double>& figures);

 private:
  using Clock = std::chrono::steady_clock;
  void print(bool last) const;

  std::string label_;
  int64_t total_, done_;
  std::FILE* out_;
  bool terminal_;
  std::map<std::string, std::pair<double, int64_t>> sums_;
  Clock::time_point start_ = Clock::now(), printed_ = start_;
};

}  // namespace gradcast
