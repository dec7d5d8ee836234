#include "bridge.h"

#include <emscripten/bind.h>
#include <emscripten/heap.h>
#include <malloc.h>

#include <bit>

#include "table.h"

namespace gradcast::js {
namespace {

void connect(const val& services) { bridge() = services; }

Object* object_at(uintptr_t pointer) { return std::bit_cast<Object*>(pointer); }
void release(uintptr_t pointer) { delete object_at(pointer); }

/// No exception crosses the border: that would leave the stack unwound on one side only.
val call_entry(size_t index, const val& arguments) {
  const auto failure = [](const char* type, const char* text) {
    return bridge().call<val>("failure", val::global(type).new_(std::string(text)));
  };
  try {
    return table().call(index, arguments);
  } catch (const Thrown& thrown) {
    return bridge().call<val>("failure", thrown.error);
  } catch (const TypeError& error) {
    return failure("TypeError", error.what());
  } catch (const std::bad_alloc&) {
    return failure("Error", "out of memory");
  } catch (const std::exception& error) {
    return failure("Error", error.what());
  }
}

val list_entries(bool with_types) { return table().list(with_types); }
size_t allocated_bytes() { return mallinfo().uordblks; }

}  // namespace

val& bridge() {
  static val services;
  return services;
}

val wrap(const char* class_name, Object object) {
  // Names are literals, so each is decoded once.
  static std::map<const char*, val> wrappers;
  val& wrapper = wrappers[class_name];
  if (wrapper.isUndefined()) wrapper = bridge().call<val>("wrapperOf", std::string(class_name));
  return wrapper(reinterpret_cast<uintptr_t>(new Object(std::move(object))));
}

Object* object_of(const val& value) { return object_at(bridge().call<uintptr_t>("pointerOf", value)); }

std::shared_ptr<nn::ModuleBase> module_in(const Object* object) {
  if (const auto* layer = std::get_if<std::shared_ptr<nn::AnyModule>>(object)) return {*layer, (*layer)->operator->()};
  const auto* module = std::get_if<std::shared_ptr<nn::ModuleBase>>(object);
  return module == nullptr ? nullptr : *module;
}

val attempt(const val& function, const val& arguments) {
  const val outcome = bridge().call<val>("attempt", function, arguments);
  if (outcome[0].isFalse()) throw Thrown{outcome[1]};
  return outcome[1];
}

EMSCRIPTEN_BINDINGS(gradcast) {
  emscripten::function("connect", connect);
  emscripten::function("release", release);
  emscripten::function("call", call_entry);
  emscripten::function("entries", list_entries);
  emscripten::function("allocatedBytes", allocated_bytes);
  emscripten::function("heapBytes", emscripten_get_heap_size);
}

}  // namespace gradcast::js
