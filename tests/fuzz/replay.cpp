#include <cstdio>

#include "targets.h"

// Each target must read its seeds, and survive them cut short or with a byte changed.
int main() {
  int refused = 0;
  for (const fuzzing::Target& target : fuzzing::targets()) {
    const fuzzing::Seeds seeds = target.seeds();
    for (size_t i = 0; i < seeds.size(); ++i) {
      if (const std::string error = target.try_bytes(seeds[i]); !error.empty()) {
        std::printf("%s seed %zu is refused: %s\n", target.name.c_str(), i, error.c_str());
        ++refused;
      }
      for (size_t place = 0; place < seeds[i].size(); place += seeds[i].size() / 4 + 1) {
        std::string changed = seeds[i];
        changed[place] ^= 1;
        target.try_bytes(changed);
        target.try_bytes(seeds[i].substr(0, place));
      }
    }
    std::printf("%s: %zu seeds\n", target.name.c_str(), seeds.size());
  }
  return refused == 0 ? 0 : 1;
}
