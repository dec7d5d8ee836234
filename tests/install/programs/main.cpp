#include <cstdio>

#include "train_and_export.h"

// With an argument, it says what became of opening the CUDA module.
int main(int argc, char** /*argv*/) {
  try {
    if (argc > 1) gc::synchronize(gc::cuda());
  } catch (const gc::Error& error) {
    std::puts(error.what());
    return 0;
  }
  train_and_export();
  std::puts(gc::cpu_instruction_set().c_str());
}
