#include "workloads.h"

#include <gradcast/nn.h>
#include <gradcast/ops.h>

namespace bench {

using namespace gradcast;
using namespace gradcast::nn;

namespace {

template <class Activation = ReLU>
Sequential mlp(const std::vector<int>& widths) {
  Sequential layers;
  for (size_t i = 1; i < widths.size(); ++i) {
    if (i > 1) layers.push_back(Activation());
    layers.push_back(Linear(widths[i - 1], widths[i]));
  }
  return layers;
}

Sequential cnn() {
  return Sequential{Conv2d(1, 16, 3, {.padding = 1}),
                    BatchNorm2d(16),
                    ReLU(),
                    MaxPool2d(2),
                    Conv2d(16, 32, 3, {.padding = 1}),
                    BatchNorm2d(32),
                    ReLU(),
                    MaxPool2d(2),
                    Flatten(),
                    Linear(32L * 7 * 7, 128),
                    ReLU(),
                    Linear(128, 10)};
}

Sequential conv1d_net() {
  return Sequential{Conv1d(4, 32, 5, {.padding = 2}),
                    BatchNorm1d(32),
                    ReLU(),
                    Conv1d(32, 32, 5, {.stride = 2, .padding = 2}),
                    BatchNorm1d(32),
                    ReLU(),
                    Flatten(),
                    Dropout(0.1),
                    Linear(32L * 64, 6)};
}

struct Residual : Module<Residual> {
  Residual(int fan_in, int fan_out, int stride)
      : body(Conv2d(fan_in, fan_out, 3, {.stride = stride, .padding = 1, .bias = false}), BatchNorm2d(fan_out), ReLU(),
             Conv2d(fan_out, fan_out, 3, {.padding = 1, .bias = false}), BatchNorm2d(fan_out)),
        skip(stride == 1 ? AnyModule(Identity()) : Conv2d(fan_in, fan_out, 1, {.stride = stride})) {}

  Tensor forward(const Tensor& x) const { return relu(body(x) + skip(x)); }

  Sequential body;
  AnyModule skip;
  GC_MEMBERS(body, skip);
};

Sequential resnet8() {
  return Sequential{Conv2d(3, 16, 3, {.padding = 1, .bias = false}),
                    BatchNorm2d(16),
                    ReLU(),
                    Residual(16, 16, 1),
                    Residual(16, 32, 2),
                    Residual(32, 64, 2),
                    AdaptiveAvgPool2d(1),
                    Flatten(),
                    Linear(64, 10)};
}

struct Lstm : Module<Lstm> {
  Tensor forward(const Tensor& x) const { return head(std::get<0>(lstm(x)).select(1, -1)); }

  LSTM lstm{16, 64, {.batch_first = true}};
  Linear head{64, 4};
  GC_MEMBERS(lstm, head);
};

struct Block : Module<Block> {
  Block(int width, int heads)
      : heads(heads),
        norm1(width),
        norm2(width),
        qkv(width, 3L * width),
        out(width, width),
        ffn(mlp<GELU>({width, 4 * width, width})) {}

  Tensor forward(const Tensor& x) const {
    const Tensor parts = qkv(norm1(x)).reshape({x.size(0), x.size(1), 3, heads, -1}).permute({2, 0, 3, 1, 4});
    const Tensor mixed = scaled_dot_product_attention(parts[0], parts[1], parts[2], {.is_causal = true});
    const Tensor y = x + out(mixed.transpose(1, 2).reshape(x.shape()));
    return y + ffn(norm2(y));
  }

  int heads;
  LayerNorm norm1, norm2;
  Linear qkv, out;
  Sequential ffn;
  GC_MEMBERS(norm1, norm2, qkv, out, ffn);
};

struct Gpt : Module<Gpt> {
  static constexpr int vocabulary = 96, width = 128, context = 64;

  Tensor forward(const Tensor& ids) const { return head(blocks(tokens(ids) + positions.narrow(0, 0, ids.size(1)))); }

  Embedding tokens{vocabulary, width};
  Parameter positions{0.02 * randn({context, width})};
  Sequential blocks{Block(width, 4), Block(width, 4), LayerNorm(width)};
  Linear head{width, vocabulary};
  GC_MEMBERS(positions, tokens, blocks, head);
};

}  // namespace

decltype(Workload::batch) classes(const Shape& shape, int count) {
  return [=] { return std::pair{randn(shape), randint(0, count, {shape[0]})}; };
}

const std::vector<Workload>& workloads() {
  static const std::vector<Workload> all{
      {"tiny",
       [] {
         return mlp<Tanh>({16, 64, 64, 4});
       },
       [] {
         return std::pair{randn({32, 16}), randn({32, 4})};
       }},
      {"mlp",
       [] {
         return mlp({784, 256, 128, 10});
       },
       classes({128, 784}, 10)},
      {"conv1d", conv1d_net, classes({32, 4, 128}, 6)},
      {"cnn", cnn, classes({64, 1, 28, 28}, 10)},
      {"resnet8", resnet8, classes({32, 3, 32, 32}, 10)},
      {"lstm", [] { return Lstm(); }, classes({32, 50, 16}, 4)},
      {"gpt", [] { return Gpt(); },
       [] {
         return std::pair{randint(0, 96, {16, 64}), randint(0, 96, {16, 64})};
       }},
  };
  return all;
}

const Workload& find_workload(const std::string& name) {
  for (const auto* list : {&workloads(), &held_out()}) {
    for (const Workload& workload : *list) {
      if (workload.name == name) return workload;
    }
  }
  throw Error("there is no workload '" + name + "'");
}

Tensor loss_of(const Tensor& output, const Tensor& target) {
  if (is_floating_point(target.dtype())) return mse_loss(output, target);
  return cross_entropy(output.flatten(0, -2), target.flatten());
}

}  // namespace bench
