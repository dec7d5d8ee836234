#pragma once

// The optional parts that the library opens on first use, so that programs neither link nor need what those do.
namespace gradcast::detail {

struct ModuleInfo {
  const char* user;      ///< Begins each message.
  const char* title;     ///< Such as "CUDA".
  const char* file;      ///< Without a folder.
  const char* variable;  ///< In the environment, for another path.
  const char* entry;     ///< A function from gradcast's version to the module's object, or to null if that differs.
  const char* needs;     ///< Completes "It is built where ...".
};

/// What the module's entry gives. Fails, with the cause, if it cannot be used.
void* open_module(const ModuleInfo& module);

}  // namespace gradcast::detail
