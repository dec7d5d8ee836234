#include <gradcast/nn.h>

#include <bit>
#include <set>

#include "testing.h"

using namespace testing;
using namespace gradcast::nn;

namespace {

/// A hash of the bits of the module's weights, and of where the generator stands.
uint32_t fingerprint(const ModuleBase& module) {
  uint32_t hash = default_generator().state()[1].item<uint32_t>();
  for (const auto& [name, value] : module.state_dict()) {
    for (const float element : value.to_vector<float>()) hash = hash * 16777619 + std::bit_cast<uint32_t>(element);
  }
  return hash;
}

#define CHECK_FINGERPRINT(expected, ...)           \
  do {                                             \
    manual_seed(1);                                \
    CHECK(fingerprint(__VA_ARGS__) == (expected)); \
  } while (false)

Linear orthogonal_linear(int64_t inputs, int64_t outputs) {
  Linear layer(inputs, outputs);
  init::orthogonal_(layer.weight, 2);
  init::zeros_(layer.bias);
  return layer;
}

Sequential stack_of_linears(int count) {
  Sequential layers;
  for (int i = 0; i < count; ++i) layers.push_back(Linear(3, 3));
  return layers;
}

Linear seeded_linear(uint64_t seed) {
  manual_seed(seed);
  return {3, 3};
}

double length_of(const Tensor& weight) { return norm(weight).item<double>(); }

struct Doubling : Module<Doubling> {
  static Tensor forward(const Tensor& x) { return 2 * x; }
};

/// Sets `g` to the norm of a weight that it draws itself.
struct NormedWeight : Module<NormedWeight> {
  NormedWeight() {
    init::normal_(weight);
    g = Parameter(norm(weight).detach());
  }
  Tensor forward(const Tensor& x) const { return linear(x, weight * g / norm(weight)); }

  Parameter weight{zeros({3, 3})}, g;
  GC_MEMBERS(weight, g);
};

/// The same for the weight of a member.
struct NormedMember : Module<NormedMember> {
  Tensor forward(const Tensor& x) const { return inner(x) / g; }

  Linear inner{3, 3};
  double g = length_of(inner.weight);
  GC_MEMBERS(inner);
};

/// The same for the weight of a base class.
struct NormedBase : Linear {
  NormedBase() : Linear(3, 3) {}
  double g = length_of(weight);
};

}  // namespace

// The fingerprints are those of version 0.1.0.
TEST_CASE("a seed gives each layer the same first weights in every version") {
  CHECK_FINGERPRINT(3646301022U, Linear(3, 4));
  CHECK_FINGERPRINT(2378572455U, Conv2d(2, 4, 3));
  CHECK_FINGERPRINT(2988076041U, Embedding(5, 3));
  CHECK_FINGERPRINT(1113019348U, Embedding(5, 3, {.padding_idx = 1}));
  CHECK_FINGERPRINT(574681928U, LSTM(2, 3, {.num_layers = 2, .bidirectional = true}));
  CHECK_FINGERPRINT(2553508630U, MultiheadAttention(4, 2, {.add_bias_kv = true, .kdim = 3}));
  CHECK_FINGERPRINT(3016101793U, orthogonal_linear(3, 4));
}

TEST_CASE("a seed gives a Sequential the same first weights in every version and under every compiler") {
  CHECK_FINGERPRINT(2656325714U, Sequential(Linear(2, 3), Tanh(), Linear(3, 1, {.bias = false})));
  CHECK_FINGERPRINT(2656325714U, Sequential{Linear(2, 3), Tanh(), Linear(3, 1, {.bias = false})});
  CHECK_FINGERPRINT(1034863859U,
                    Sequential(Conv1d(1, 2, 2), Conv2d(1, 2, 2), BatchNorm2d(2), Conv3d(1, 2, 2), PReLU(),
                               ConvTranspose1d(1, 2, 2), ConvTranspose2d(1, 2, 2), ConvTranspose3d(1, 2, 2)));
  CHECK_FINGERPRINT(4101489094U, Sequential(Embedding(3, 4, {.padding_idx = 1}), RNNCell(4, 2), GRUCell(2, 4),
                                            TransformerEncoderLayer(4, 2, {.dim_feedforward = 4})));
  CHECK_FINGERPRINT(349398501U,
                    Sequential(Sequential(Sequential(Linear(1, 2), Linear(2, 3)), Sequential{Linear(3, 4), ReLU()}),
                               Sequential(Linear(4, 5)), Linear(5, 6)));
  CHECK_FINGERPRINT(3221305589U, Sequential(orthogonal_linear(2, 3), stack_of_linears(2), orthogonal_linear(3, 1)));
  CHECK_FINGERPRINT(2731114043U,
                    Sequential(Sequential(Linear(2, 3), Doubling()), Lambda(Doubling::forward), Linear(3, 1)));
  CHECK_FINGERPRINT(2656325714U, Sequential(AnyModule(Linear(2, 3)), Tanh(), AnyModule(Linear(3, 1, {.bias = false}))));

  manual_seed(1);
  const Linear named(3, 3);
  CHECK(fingerprint(Sequential(Linear(2, 3), named, Linear(3, 1))) == 3044544082U);
}

TEST_CASE("a Sequential never draws the weights of a user's layer again") {
  const Sequential net(NormedWeight(), NormedWeight(), Sequential(NormedMember(), NormedBase()), Linear(3, 3));
  for (const int index : {0, 1}) {
    const auto& layer = net[index].as<NormedWeight>();
    CHECK_SAME(layer.g, norm(layer.weight));
  }
  const auto& member = net[2].as<Sequential>()[0].as<NormedMember>();
  CHECK(member.g == length_of(member.inner.weight));
  const auto& derived = net[2].as<Sequential>()[1].as<NormedBase>();
  CHECK(derived.g == length_of(derived.weight));
}

TEST_CASE("no layer gets the numbers that a user's layer beside it has drawn") {
  const Sequential net(Linear(3, 3), NormedMember(), Linear(3, 3, {.bias = false}), NormedMember());
  std::set<float> first_elements;
  for (const Tensor& parameter : net.parameters()) first_elements.insert(parameter.to_vector<float>()[0]);
  CHECK(first_elements.size() == net.parameters().size());
}

TEST_CASE("a Sequential leaves weights alone that another handle can see") {
  const NormedMember first, second;
  const Sequential copies(Linear(second.inner), Linear(first.inner));
  CHECK(first.g == length_of(first.inner.weight));

  const Sequential early(Linear(3, 3), ReLU()), late(Linear(3, 3), ReLU());
  const double length = length_of(early.parameters()[0]);
  const Sequential nested{Sequential{Sequential{late}, ReLU()}, Sequential{early}};
  CHECK(length_of(early.parameters()[0]) == length);
}

TEST_CASE("a Sequential leaves a layer alone whose bias was computed from its weight") {
  const auto balanced = [] {
    Linear layer(3, 3);
    layer.bias = Parameter(-layer.weight.sum(1).detach());
    return layer;
  };
  const Sequential net(balanced(), balanced());
  CHECK_CLOSE(net[0](ones({3})), zeros({3}));
  CHECK_CLOSE(net[1](ones({3})), zeros({3}));
}

TEST_CASE("layers that were made under seeds of their own keep their weights") {
  for (const uint64_t other_seed : {1, 2}) {
    const Sequential net(seeded_linear(other_seed), seeded_linear(1));
    CHECK_SAME(net[0].as<Linear>().weight, seeded_linear(other_seed).weight);
    CHECK_SAME(net[1].as<Linear>().bias, seeded_linear(1).bias);
  }
}

TEST_CASE("the order of first weights does not depend on how many there are") {
  manual_seed(1);
  const uint32_t in_order = fingerprint(Sequential{stack_of_linears(1100), stack_of_linears(1100)});
  CHECK_FINGERPRINT(in_order, Sequential(stack_of_linears(1100), stack_of_linears(1100)));
}
