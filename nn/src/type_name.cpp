#include <cxxabi.h>

#include <cstdlib>
#include <typeinfo>

#include "nn/call_observer.h"

namespace gradcast::detail {

std::string type_name(const nn::ModuleBase& module) {
  const char* mangled = typeid(module).name();
  const std::unique_ptr<char, void (*)(void*)> demangled(abi::__cxa_demangle(mangled, nullptr, nullptr, nullptr),
                                                         std::free);
  const std::string_view full = demangled ? demangled.get() : mangled;
  std::string name;
  int depth = 0;
  for (const char letter : full) {
    if (letter == '<' || letter == '>') {
      depth += letter == '<' ? 1 : -1;
    } else if (depth == 0) {
      name += letter;
    }
  }
  name.erase(0, name.rfind(':') + 1);
  // Our own templates over a rank go by their aliases: Conv<2> is Conv2d.
  if (full.starts_with("gradcast::nn::") && full.ends_with('>') && full[full.size() - 3] == '<')
    name += {full[full.size() - 2], 'd'};
  return name;
}

}  // namespace gradcast::detail
