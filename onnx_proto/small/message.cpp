#include "message.h"

namespace gradcast::detail::wire {

int Field::size() const {
  const Values& held = values();
  return static_cast<int>(held.numbers.size() + held.texts.size() + held.messages.size());
}

const Values& Field::values() const {
  static const Values none;
  return values_ ? *values_ : none;
}

Values& Field::mutable_values() {
  if (!values_) values_.reset(new Values);
  return *values_;
}

void Field::Delete::operator()(Values* values) const { delete values; }

void Message::choose(int number) {
  for (const FieldSchema& other : schema().fields) {
    if (other.form == Form::Alternative && other.number != number) field(other.number).clear();
  }
}

}  // namespace gradcast::detail::wire
