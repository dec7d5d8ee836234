#include "autograd/trace.h"

#include "autograd/value.h"

namespace gradcast::detail {
namespace {
thread_local Trace* active_trace = nullptr;
}

Trace::Trace(Devices devices) : outer_(std::exchange(active_trace, this)), devices_(devices) {}

Trace::~Trace() {
  for (const Flag& entry : flags_) {
    if (entry.was_set) *entry.flag = entry.before;
  }
  active_trace = outer_;
}

Trace::Flag& Trace::entry_for(const std::shared_ptr<bool>& flag) {
  const auto [position, is_new] = flag_positions_.try_emplace(flag.get(), flags_.size());
  if (is_new) flags_.push_back({flag, *flag, *flag});
  return flags_[position->second];
}

bool Trace::read(const std::shared_ptr<bool>& flag) {
  Flag& entry = entry_for(flag);
  entry.was_read = entry.was_read || !entry.was_set;
  return *flag;
}

void Trace::set(const std::shared_ptr<bool>& flag, bool value) {
  Flag& entry = entry_for(flag);
  entry.was_set = true;
  entry.after = *flag = value;
}

bool read_flag(const std::shared_ptr<bool>& flag) { return active_trace == nullptr ? *flag : active_trace->read(flag); }

void set_flag(const std::shared_ptr<bool>& flag, bool value) {
  if (active_trace != nullptr) return active_trace->set(flag, value);
  *flag = value;
}

Trace* Trace::active() { return active_trace; }

const Trace::Write* Trace::find(const Node& slot) const {
  const auto found = positions_.find(&slot);
  return found == positions_.end() ? nullptr : &writes_[found->second];
}

void Trace::write(const Tensor& slot, const Tensor& value) {
  const auto [position, is_new] = positions_.try_emplace(&node_of(slot), writes_.size());
  if (is_new) writes_.push_back({slot, {}, 0});
  writes_[position->second].value = value;
  ++writes_[position->second].count;
}

OutsideTrace::OutsideTrace() : suspended_(std::exchange(active_trace, nullptr)) {}
OutsideTrace::~OutsideTrace() { active_trace = suspended_; }

Tensor placeholder(const std::string& name, const ValueType& type) {
  Tensor input = make_leaf(Value::of_type(type), Role::Input, name);
  node_of(input).exportable = true;
  return input;
}

Shape InputSymbols::shape_for(const std::string& input, const Sizes& sizes, const std::vector<DynamicAxis>& dynamic,
                              AxisKind leading) {
  InlineVector<std::string> names = InlineVector<std::string>::filled(sizes.size(), "");
  if (leading == AxisKind::Dynamic && !sizes.empty()) names[0] = "batch";
  for (const DynamicAxis& axis : dynamic) {
    if (sizes.empty()) fail("input '", input, "' is 0-d, so it has no axis to make dynamic");
    const int index = checked_axis(message("input '", input, "'"), axis.axis, sizes.size());
    names[index] = axis.name.empty() ? message(input, "_", index) : axis.name;
  }
  Shape shape;
  for (int axis = 0; axis < sizes.size(); ++axis) {
    const int64_t size = sizes[axis];
    if (!names[axis].empty()) {
      shape.push_back(named_.try_emplace(names[axis], new_symbol(size, AxisKind::Dynamic, names[axis])).first->second);
      if (sample(shape.back()) != size) {
        fail("input '", input, "': axis '", names[axis], "' has size ", size, " here and ", shape.back(), " elsewhere");
      }
    } else if (axis == 0 && leading == AxisKind::Leading) {
      shape.push_back(new_symbol(size, leading, "batch"));
    } else if (size == 0 || (size == 1 && (leading == AxisKind::Dynamic || !dynamic.empty()))) {
      shape.push_back(size);  // Where the caller has named the dynamic axes, another of size 1 is there to broadcast.
    } else {
      shape.push_back(new_symbol(size, AxisKind::Inferred, message(input, "_", axis)));
    }
  }
  return shape;
}

}  // namespace gradcast::detail
