#include "support.h"

#include "autograd/slots.h"

namespace gradcast::optim {

using namespace detail;

namespace {

void list_under(const char* title, std::string& list, const std::string& item) {
  list += (list.empty() ? message("\n  ", title, ": ") : ", ") + item;
}

}  // namespace

StateDict save_slots(const Slots& slots) {
  StateDict state;
  for (const auto& [name, slot] : slots) state[name] = read_slot(slot);
  return state;
}

void load_slots(const char* owner, const Slots& slots, const StateDict& state) {
  std::string missing, unexpected, misshapen;
  for (const auto& [name, slot] : slots) {
    const auto found = state.find(name);
    if (found == state.end() || !found->second.defined()) {
      list_under("missing", missing, name);
    } else if (snapshot(found->second).shape() != slot.shape()) {
      list_under("wrong shape", misshapen,
                 message(name, " (found ", found->second.shape(), ", expected ", slot.shape(), ")"));
    }
  }
  for (const auto& [name, value] : state) {
    if (!slots.contains(name)) list_under("unexpected", unexpected, name);
  }
  if (const std::string problems = missing + unexpected + misshapen; !problems.empty())
    fail("load_state_dict: the values do not fit the ", owner, ", which is unchanged", problems);
  for (const auto& [name, slot] : slots) slot.assign(state.at(name));
}

}  // namespace gradcast::optim
