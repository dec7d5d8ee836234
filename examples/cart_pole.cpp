// Teaches a DQN agent to balance a pole on a cart, and exports its Q-network. Usage: cart_pole OUTPUT_FOLDER
#include <gradcast/gradcast.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdio>

namespace gc = gradcast;
namespace nn = gradcast::nn;

/// The cart's position and speed, and the pole's angle and rate of turn.
using State = std::array<float, 4>;
constexpr int longest_episode = 500;

static State start() {
  State state;
  (gc::rand({4}) * 0.1 - 0.05).copy_to(state.data(), state.size());
  return state;
}

/// Pushes the cart left (0) or right (1) for 20 ms.
static State push(const State& state, int64_t action) {
  constexpr float gravity = 9.8F, pole_mass = 0.1F, total_mass = 1.1F, half_length = 0.5F, dt = 0.02F;
  const auto [position, speed, angle, turn] = state;
  const float sine = std::sin(angle), cosine = std::cos(angle), force = action == 1 ? 10 : -10;
  const float drive = (force + pole_mass * half_length * turn * turn * sine) / total_mass;
  const float tilt =
      (gravity * sine - cosine * drive) / (half_length * (4.0F / 3 - pole_mass * cosine * cosine / total_mass));
  const float acceleration = drive - pole_mass * half_length * tilt * cosine / total_mass;
  return {position + dt * speed, speed + dt * acceleration, angle + dt * turn, turn + dt * tilt};
}

static bool has_failed(const State& state) { return std::abs(state[0]) > 2.4F || std::abs(state[2]) > 0.2095F; }

static int64_t best_action(const nn::Sequential& q, const State& state) {
  const gc::NoGrad no_grad;
  return gc::argmax(q(gc::from_memory(state.data(), {1, 4}))).item<int64_t>();
}

/// For how many steps the agent keeps the pole up, on average.
static double score(const nn::Sequential& q, int episodes) {
  int total = 0;
  for (int episode = 0; episode < episodes; ++episode) {
    State state = start();
    for (int step = 0; step < longest_episode && !has_failed(state); ++step, ++total)
      state = push(state, best_action(q, state));
  }
  return static_cast<double>(total) / episodes;
}

struct Transition {
  State state, next;
  int64_t action;
};

/// How far the Q-values of a random batch of memories are from what the target network expects of their next states.
static gc::Tensor bellman_loss(const nn::Sequential& q, const nn::Sequential& target,
                               const std::vector<Transition>& memory) {
  std::vector<float> states, nexts;
  std::vector<int64_t> actions;
  std::vector<bool> failed;
  for (int64_t index : gc::randint(0, memory.size(), {128}).to_vector<int64_t>()) {
    const auto& [state, next, action] = memory[index];
    states.insert(states.end(), state.begin(), state.end());
    nexts.insert(nexts.end(), next.begin(), next.end());
    actions.push_back(action);
    failed.push_back(has_failed(next));
  }
  // The only reward is -1, for failing.
  const gc::Tensor wanted = gc::where(gc::tensor(failed), -1, 0.98 * gc::amax(target(gc::tensor(nexts, {-1, 4})), 1));
  return gc::mse_loss(gc::gather(q(gc::tensor(states, {-1, 4})), 1, gc::tensor(actions, {-1, 1})).squeeze(1), wanted);
}

int main(int argc, char** argv) try {
  if (argc != 2) throw gc::Error("usage: cart_pole OUTPUT_FOLDER");
  gc::manual_seed(1);
  const gc::Tensor typical_size = gc::tensor({1.0, 1.0, 0.1, 1.0});
  const nn::Sequential q([=](const gc::Tensor& state) { return state / typical_size; }, nn::Linear(4, 64), nn::ReLU(),
                         nn::Linear(64, 64), nn::ReLU(), nn::Linear(64, 2));
  const nn::Sequential target = q.clone();
  target.freeze();
  const gc::optim::Adam adam(q.parameters(), {.lr = 1e-3});

  std::vector<Transition> memory;
  State state = start();
  for (int step = 1, age = 0; step <= 40000; ++step) {
    const bool explores = gc::rand({}).item<double>() < std::max(0.1, 1 - step / 3000.0);
    const int64_t action = explores ? gc::randint(0, 2, {}).item<int64_t>() : best_action(q, state);
    memory.push_back({state, push(state, action), action});
    state = memory.back().next;
    if (has_failed(state) || ++age == longest_episode) {
      state = start();
      age = 0;
    }

    adam.zero_grad();
    bellman_loss(q, target, memory).backward();
    gc::optim::clip_grad_norm_(q.parameters(), 1);
    adam.step();
    if (step % 100 == 0) target.load_state_dict(q.state_dict());
    // Q-learning does not improve steadily, so it stops at the first flawless trial.
    if (step % 500 == 0 && score(q, 25) == longest_episode) break;
  }

  const double result = score(q, 20);
  std::printf("after %zu steps of training, the pole stays up for %.1f of %d steps\n", memory.size(), result,
              longest_episode);
  const std::filesystem::path path = std::filesystem::path(argv[1]) / "cart_pole.onnx";
  gc::export_to_onnx(q, {gc::zeros({1, 4})}, path, {.input_names = {"state"}, .output_names = {"q"}});
  std::printf("wrote %s\n", path.c_str());
  if (result < 400) throw gc::Error("the agent did not learn");
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
