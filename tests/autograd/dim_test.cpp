#include "autograd/symbolic.h"
#include "testing.h"

using namespace testing;
using detail::formula;
using detail::Freedom;
using detail::sample;

TEST_CASE("sizes simplify without looking at the sample") {
  const Dim n = detail::new_symbol(6, Freedom::Dynamic, "n"), t = detail::new_symbol(6, Freedom::Dynamic, "t");
  CHECK(formula(n * t * 4 / (2 * n)) == "2*t");
  CHECK(formula((t + 2 - 3) / 1 + 1) == "t");
  CHECK(formula((t - 2) / 2 + 1) == "floor((t)/(2))");
  CHECK(formula(n - t) == "-1*t+n");
  CHECK(formula(minimum(t, t + n)) == "t");
  CHECK(formula(minimum(t, 6)) == "min(t,6)");
}

TEST_CASE("no symbol is mistaken for a number or for another symbol") {
  Dim total = 1;
  for (int i = 0; i < 100; ++i) total = total + detail::new_symbol(1, Freedom::Dynamic, "n");
  CHECK(detail::ordered_terms(total).size() == 101);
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
  CHECK(doctest::String(detail::binding_reason(compared).c_str()) == doctest::Contains("dim_test.cpp:"));
  static_assert(!std::is_convertible_v<Dim, int64_t>);
  CHECK_FALSE(detail::is_symbolic(ones({2, 3}).size(0)));
}

TEST_CASE("random size expressions hold at other sizes") {
  const RandomOptions seeded{Generator(1)};
  const auto pick = [&](int64_t count) { return randint(0, count, {}, seeded).item<int64_t>(); };
  for (int trial = 0; trial < 200; ++trial) {
    const std::vector<int64_t> others{1 + pick(20), 1 + pick(20)};
    // Each expression beside its value at the other sizes.
    std::vector<std::pair<Dim, Dim>> pool{{detail::new_symbol(4, Freedom::Dynamic, "a"), others[0]},
                                          {detail::new_symbol(7, Freedom::Dynamic, "b"), others[1]},
                                          {2, 2},
                                          {3, 3},
                                          {-5, -5}};
    for (int step = 0; step < 7; ++step) {
      const auto [a, a_value] = pool[pick(std::ssize(pool))];
      const auto [b, b_value] = pool[pick(std::ssize(pool))];
      const int64_t op = pick(sample(b) != 0 && sample(b_value) != 0 ? 7 : 5);
      const auto apply = [&](const Dim& x, const Dim& y) {
        return op == 0   ? x + y
               : op == 1 ? x - y
               : op == 2 ? x * y
               : op == 3 ? minimum(x, y)
               : op == 4 ? maximum(x, y)
               : op == 5 ? x / y
                         : x % y;
      };
      const auto& [result, expected] = pool.emplace_back(apply(a, b), apply(a_value, b_value));
      const Dim found = detail::substitute(
          result, [&](const detail::AtomPtr& symbol) { return Dim(others[symbol->name == "b" ? 1 : 0]); });
      const std::string text = formula(result);
      CHECK_MESSAGE(sample(found) == sample(expected), text);
    }
  }
}
