#pragma once

#include <cstdint>

namespace gradcast::detail {

/// The seed of the stream with this number under `seed`: an output of SplitMix64 (Steele, Lea and Flood, 2014).
inline uint64_t derived_seed(uint64_t seed, uint64_t number) {
  uint64_t bits = seed + (number + 1) * 0x9E3779B97F4A7C15;
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

}  // namespace gradcast::detail
