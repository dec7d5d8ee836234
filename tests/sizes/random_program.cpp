#include "random_program.h"

#include <random>

#include "kernels/message.h"

namespace testing {
namespace {

using detail::message;

/// A size that is computed from the signal's present length, m, and the input's, n.
struct Formula {
  std::string text;
  std::function<Dim(const Dim& m, const Dim& n)> of;

  Dim operator()(const Tensor& x, const Dim& n) const { return of(x.size(2), n); }
};

struct NamedStep {
  std::string text;
  RandomProgram::Step run;
};

// Each draw has a statement of its own, since compilers differ in the order in which they make arguments.
class Dice {
 public:
  explicit Dice(int seed) : engine_(seed) {}

  int64_t between(int64_t low, int64_t high) { return low + static_cast<int64_t>(engine_() % (high - low + 1)); }

  template <class T>
  T one_of(std::initializer_list<T> choices) {
    return choices.begin()[between(0, std::ssize(choices) - 1)];
  }

  Formula formula(int depth = 2) {
    const int64_t kind = between(0, depth == 0 ? 2 : 11), k = between(-20, 20), d = between(2, 5);
    if (kind == 0) return {message(k / 2), [k](const Dim&, const Dim&) { return Dim(k / 2); }};
    if (kind == 1) return {"m", [](const Dim& m, const Dim&) { return m; }};
    if (kind == 2) return {"n", [](const Dim&, const Dim& n) { return n; }};
    const Formula a = formula(depth - 1), b = formula(depth - 1);
    const auto of_both = [&](const std::string& text, std::function<Dim(const Dim&, const Dim&)> join) {
      return Formula{"(" + text + ")", [a, b, join = std::move(join)](const Dim& m, const Dim& n) {
                       return join(a.of(m, n), b.of(m, n));
                     }};
    };
    switch (kind) {
      case 3: return of_both(message(a.text, " - ", b.text), std::minus());
      case 4: return of_both(message(a.text, " / ", d), [d](const Dim& x, const Dim&) { return x / d; });
      case 5: return of_both(message(a.text, " % ", d), [d](const Dim& x, const Dim&) { return x % d; });
      case 6: return of_both("-" + a.text, [](const Dim& x, const Dim&) { return -x; });
      case 7:
        return of_both(message("min ", a.text, " ", b.text), [](const Dim& x, const Dim& y) { return minimum(x, y); });
      case 8:
        return of_both(message("max ", a.text, " ", b.text), [](const Dim& x, const Dim& y) { return maximum(x, y); });
      case 9: return of_both(message(k, " / ", a.text), [k](const Dim& x, const Dim&) { return k / x; });
      default: return of_both(message(a.text, " + ", k), [k](const Dim& x, const Dim&) { return x + k; });
    }
  }

 private:
  std::mt19937 engine_;
};

NamedStep random_step(Dice& dice) {
  using X = const Tensor&;
  using N = const Dim&;
  const Formula a = dice.formula(), b = dice.formula();
  const int64_t k = dice.between(1, 4), stride = dice.between(1, 3);
  const PadMode mode = dice.one_of({PadMode::Constant, PadMode::Reflect, PadMode::Replicate, PadMode::Circular});
  const Interpolation how = dice.one_of({Interpolation::Nearest, Interpolation::Linear});
  const double scale = dice.one_of({0.5, 0.75, 1.125, 1.25, 1.5, 2.0});
  const std::vector<NamedStep> steps{
      {"slice a:b:stride", [=](X x, N n) { return slice(x, 2, a(x, n), b(x, n), stride); }},
      {"slice a:", [=](X x, N n) { return slice(x, 2, a(x, n)); }},
      {"slice :a", [=](X x, N n) { return slice(x, 2, {}, a(x, n)); }},
      {"narrow a, b", [=](X x, N n) { return x.narrow(2, a(x, n), b(x, n)); }},
      {"narrow a, k", [=](X x, N n) { return x.narrow(2, a(x, n), k); }},
      {"add entry a", [=](X x, N n) { return x + x.select(2, a(x, n)).unsqueeze(2); }},
      {"pad a, b",
       [=](X x, N n) {
         return pad(x, {a(x, n), b(x, n)}, {mode});
       }},
      {"pad k, a",
       [=](X x, N n) {
         return pad(x, {k, a(x, n)}, {mode});
       }},
      {"columns of a",
       [=](X x, N n) {
         return x.reshape({1, 2, a(x, n), -1}).transpose(2, 3).flatten(2);
       }},
      {"reshape to a",
       [=](X x, N n) {
         return flip(x.reshape({a(x, n), 2}), 0).reshape(x.shape());
       }},
      {"expand to a",
       [=](X x, N n) {
         return slice(x, 2, {}, k).expand({1, 2, a(x, n)});
       }},
      {"scale", [=](X x, N) { return interpolate(x, {.scale_factor = {scale}, .mode = how}); }},
      {"resize to a", [=](X x, N n) { return interpolate(x, {.size = {a(x, n)}, .mode = Interpolation::Linear}); }},
      {"last of k chunks", [=](X x, N) { return chunk(x, k, 2).back(); }},
      {"last piece of a", [=](X x, N n) { return split(x, a(x, n), 2).back(); }},
      {"tile a % 3", [=](X x, N n) { return tile(x, {a(x, n) % 3}); }},
      {"roll a", [=](X x, N n) { return roll(x, a(x, n), 2); }},
      {"top a", [=](X x, N n) { return topk(x, a(x, n)).values; }},
      {"conv",
       [=](X x, N) {
         return conv1d(x, ones({2, 2, k}) / 4, {}, {.stride = stride});
       }},
      {"pool", [=](X x, N) { return max_pool1d(x, k, {.stride = stride, .ceil_mode = scale > 1}); }},
      {"append a ones",
       [=](X x, N n) {
         return cat({x, ones({1, 2, a(x, n)})}, 2);
       }},
      {"where before a", [=](X x, N n) { return where(arange(x.size(2)) < a(x, n), x, b(x, n)); }},
      {"add slice a:b", [=](X x, N n) { return x + slice(x, 2, a(x, n), b(x, n)); }},
      {"add :a to b:", [=](X x, N n) { return slice(x, 2, {}, a(x, n)) + slice(x, 2, b(x, n)); }},
  };
  NamedStep step = steps[dice.between(0, std::ssize(steps) - 1)];
  step.text += message(", with a = ", a.text, ", b = ", b.text, ", k = ", k, ", stride = ", stride, ", scale = ", scale,
                       ", mode ", static_cast<int>(mode), "\n");
  return step;
}

}  // namespace

RandomProgram::RandomProgram(int seed) {
  constexpr int64_t longest = 300;
  Dice dice(seed);
  traced_length_ = dice.one_of({2, 5, 14, 16, 24, 33});
  Tensor x = input(traced_length_);
  for (const int64_t count = dice.between(1, 4); std::ssize(steps_) < count;) {
    const NamedStep step = random_step(dice);
    try {
      const Tensor next = step.run(x, traced_length_);
      if (next.size(2) > longest) continue;
      x = next;
    } catch (const Error&) {
      continue;  // The step does not fit the signal.
    }
    steps_.push_back(step.run);
    description_ += step.text;
  }
}

Tensor RandomProgram::input(int64_t length) { return sin(arange(2 * length, float32) + 1).reshape({1, 2, length}); }

Tensor RandomProgram::operator()(const Tensor& x) const {
  Tensor signal = x;
  for (const Step& step : steps_) signal = step(signal, x.size(2));
  return signal;
}

}  // namespace testing
