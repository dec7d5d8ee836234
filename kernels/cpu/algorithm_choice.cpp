#include <gradcast/cpu.h>

#include <atomic>

namespace gradcast {
namespace {

std::atomic<bool> winograd_enabled = true;

}  // namespace

void set_winograd_enabled(bool enabled) { winograd_enabled = enabled; }
bool is_winograd_enabled() { return winograd_enabled; }

}  // namespace gradcast
