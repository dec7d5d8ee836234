// Prints the GFLOP/s of nothing but multiply-adds, in the instruction set that gradcast uses. Usage: peak THREADS
#include <gradcast/cpu.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <thread>
#include <vector>

namespace {

// Enough independent sums to hide the latency, and few enough for sixteen registers.
constexpr int chains = 12, repeats = 10'000'000;

/// Returns the number of operations.
template <class Vector>
[[gnu::always_inline]] inline double multiply_add() {
  volatile float opaque = 0.5F;
  const Vector factor = Vector{} + opaque;
  Vector sums[chains];
  for (Vector& sum : sums) sum = Vector{} + opaque;
  for (int i = 0; i < repeats; ++i) {
#pragma GCC unroll 12
    for (Vector& sum : sums) sum = sum * factor + factor;
  }
  for (const Vector& sum : sums) opaque = sum[0];
  return 2.0 * chains * repeats * sizeof(Vector) / sizeof(float);
}

using Floats4 [[gnu::vector_size(16)]] = float;

#ifdef __x86_64__
using Floats8 [[gnu::vector_size(32)]] = float;
using Floats16 [[gnu::vector_size(64)]] = float;
[[gnu::target("avx2,fma")]] double with_avx2() { return multiply_add<Floats8>(); }
[[gnu::target("avx512f")]] double with_avx512() { return multiply_add<Floats16>(); }
#endif

double work() {
#ifdef __x86_64__
  if (gradcast::cpu_instruction_set() == "avx512") return with_avx512();
  if (gradcast::cpu_instruction_set() == "avx2") return with_avx2();
#endif
  return multiply_add<Floats4>();
}

}  // namespace

int main(int argc, char** argv) {
  const int count = argc == 2 ? static_cast<int>(std::strtol(argv[1], nullptr, 10)) : 0;
  if (count < 1) {
    std::fputs("usage: peak THREADS\n", stderr);
    return 2;
  }
  double best = 0;
  for (int round = 0; round < 30; ++round) {
    const auto start = std::chrono::steady_clock::now();
    std::vector<std::thread> others(count - 1);
    for (std::thread& other : others) other = std::thread(work);
    const double operations = count * work();
    for (std::thread& other : others) other.join();
    best = std::max(best, operations / std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
  }
  std::printf("%.1f\n", best / 1e9);
}
