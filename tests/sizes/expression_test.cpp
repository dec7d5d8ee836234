#include "autograd/samples.h"
#include "autograd/size_program.h"
#include "testing.h"

using namespace testing;
using detail::at_least, detail::formula, detail::is_proved, detail::sample, detail::size_at;

namespace {

Dim axis_named(const char* name, int64_t size) { return detail::new_symbol(size, detail::AxisKind::Dynamic, name); }

}  // namespace

TEST_CASE("sizes simplify without looking at the sample") {
  const Dim n = axis_named("n", 6), t = axis_named("t", 6);
  CHECK(formula(n * t * 4 / (2 * n)) == "2*t");
  CHECK(formula((t + 2 - 3) / 1 + 1) == "t");
  CHECK(formula((t - 2) / 2 + 1) == "floor((t)/(2))");
  CHECK(formula(n - t) == "-1*t+n");
  CHECK(formula(minimum(t, t + n)) == "t");
  CHECK(formula(minimum(t, 6)) == "min(t,6)");
  CHECK(formula(minimum(t, 1)) == "min(t,1)");
  CHECK(formula((t - 2) * (n + 3) / (t - 2)) == "n+3");
  CHECK(formula(t / 2 / 2 / 3) == "floor((t)/(12))");
  CHECK(formula(maximum(maximum(t - 3, 0) - 2, 0)) == "max(t-5,0)");
  CHECK(formula(minimum(t % 4, 3)) == formula(t % 4));
  CHECK(formula(detail::choose(detail::below(t, 16), 16 - t, 0)) == "max(-1*t+16,0)");
}

TEST_CASE("a recorded condition proves later ones, in its own recording alone") {
  const Dim n = axis_named("n", 20), other = axis_named("n", 20);
  CHECK_FALSE(is_proved(at_least(n, 8)));
  CHECK(detail::require(at_least(n / 2, 4), "a test"));
  CHECK(is_proved(at_least(n, 8)));
  CHECK_FALSE(is_proved(at_least(n, 9)));
  CHECK(formula(maximum(n - 8, 0)) == "n-8");
  CHECK_FALSE(is_proved(at_least(other, 8)));
}

TEST_CASE("no symbol is mistaken for a number or for another symbol") {
  const Dim first = axis_named("n", 1);
  for (int i = 0; i < 100; ++i) CHECK_FALSE(detail::always_equal(axis_named("n", 1), i % 2 == 0 ? first : 1));
}

TEST_CASE("arithmetic and printing keep an axis dynamic; values and comparisons pin it") {
  const auto batch = [] { return ones({2, 3}).as_input("x").size(0); };
  const Dim kept = batch(), read = batch(), compared = batch();
  CHECK(to_string(kept * 2 + 1) == "5");
  CHECK((kept == kept + 0));
  CHECK(detail::is_dynamic(kept));
  CHECK((read * 2).value() == 4);
  CHECK_FALSE(detail::is_dynamic(read));
  CHECK((compared < 3));
  CHECK_FALSE(detail::is_dynamic(compared));
  static_assert(!std::is_convertible_v<Dim, int64_t>);
  static_assert(!std::is_constructible_v<bool, detail::Condition>);
  CHECK_FALSE(detail::is_symbolic(ones({2, 3}).size(0)));
}

TEST_CASE("an expression that uses its parts twice stays small") {
  Dim size = axis_named("n", 1000);
  int64_t at_77 = 77;
  for (int64_t level = 0; level < 200; ++level) {
    size = maximum(size - size / 7, size % 5 + level) + 3;
    at_77 = std::max(at_77 - at_77 / 7, at_77 % 5 + level) + 3;
  }
  CHECK(size_at(size, {{"n", 77}}) == at_77);
  CHECK(formula(size).size() < 1000);
  detail::SizeProgram program;
  program.add(size);
  CHECK(program.instructions().size() < 200 * 40);
}

TEST_CASE("random size expressions, and what is proved of them, hold wherever the recorded conditions do") {
  const RandomOptions seeded{Generator(1)};
  const auto pick = [&](int64_t count) { return randint(0, count, {}, seeded).item<int64_t>(); };
  /// An expression beside its values at other sizes. Those that a condition excludes are dropped.
  struct Tracked {
    Dim size;
    std::vector<int64_t> values{};
  };
  for (int trial = 0; trial < 400; ++trial) {
    std::vector<Tracked> pool{{axis_named("a", pick(12))}, {axis_named("b", pick(12))}, {2}, {3}, {-5}, {1}};
    std::vector<size_t> points;
    for (size_t point = 0; point < 12; ++point) {
      points.push_back(point);
      for (Tracked& entry : pool)
        entry.values.push_back(detail::is_symbolic(entry.size) ? pick(14) : sample(entry.size));
    }
    for (int step = 0; step < 8; ++step) {
      const Tracked a = pool[pick(std::ssize(pool))], b = pool[pick(std::ssize(pool))],
                    c = pool[pick(std::ssize(pool))];
      const int64_t op = pick(sample(b.size) != 0 ? 9 : 7);
      if (op == 6) {
        const bool answer = detail::decide(at_least(a.size, b.size), "a test");
        std::erase_if(points, [&](size_t point) { return (a.values[point] >= b.values[point]) != answer; });
        continue;
      }
      const auto apply = [&](const Dim& x, const Dim& y, const Dim& z) {
        switch (op) {
          case 0: return x + y;
          case 1: return x - y;
          case 2: return x * y;
          case 3: return minimum(x, y);
          case 4: return maximum(x, y);
          case 5: return detail::choose(at_least(z, 2), x, y);
          case 7: return x / y;
          default: return x % y;
        }
      };
      if (op > 6) std::erase_if(points, [&](size_t point) { return b.values[point] == 0; });
      Tracked result{apply(a.size, b.size, c.size), std::vector<int64_t>(a.values.size())};
      const bool proved = is_proved(at_least(result.size, c.size));
      INFO(formula(result.size), ", against ", formula(c.size));
      for (const size_t point : points) {
        result.values[point] = sample(apply(a.values[point], b.values[point], c.values[point]));
        CHECK(size_at(result.size, {{"a", pool[0].values[point]}, {"b", pool[1].values[point]}}) ==
              result.values[point]);
        CHECK((!proved || result.values[point] >= c.values[point]));
      }
      pool.push_back(result);
    }
  }
}
