#include "table.h"

#include "kernels/message.h"

namespace gradcast::js {

void Definitions::append(const char* name, const char* parameters, size_t required, void (*function)(),
                         decltype(Entry::call) call, decltype(Entry::types) types) const {
  entries_.push_back({owner_, camel_case(name), camel_case_names(parameters), required, function, call, types});
}

Table::Table() {
  for (const auto define : {define_files, define_layers, define_modules, define_ops, define_optimizers, define_tensors})
    define({entries_, "gc"});
}

val Table::call(size_t index, const val& arguments) const {
  const Entry& entry = entries_.at(index);
  if (const auto count = arguments["length"].as<size_t>(); count > entry.parameters.size())
    throw TypeError(detail::message(entry.name, ": found ", count, " arguments, expected ", entry.parameters));
  return entry.call(entry, arguments);
}

val Table::list(bool with_types) const {
  val list = val::array();
  for (const Entry& entry : entries_) {
    val item = val::object();
    item.set("owner", entry.owner);
    item.set("name", entry.name);
    item.set("parameters", to_js(entry.parameters));
    item.set("required", entry.required);
    if (with_types) item.set("types", to_js(entry.types()));
    list.call<void>("push", item);
  }
  return list;
}

const Table& table() {
  static const Table all;
  return all;
}

}  // namespace gradcast::js
