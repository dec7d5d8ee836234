// The nets of held_out.py. Do not change them, and do not tune on them.
#include <gradcast/nn.h>
#include <gradcast/ops.h>

#include "workloads.h"

namespace bench {

using namespace gradcast;
using namespace gradcast::nn;

namespace {

Sequential separable(int fan_in, int fan_out, int stride) {
  return Sequential{Conv2d(fan_in, fan_in, 3, {.stride = stride, .padding = 1, .groups = fan_in, .bias = false}),
                    BatchNorm2d(fan_in),
                    ReLU(),
                    Conv2d(fan_in, fan_out, 1, {.bias = false}),
                    BatchNorm2d(fan_out),
                    ReLU()};
}

Sequential depthwise() {
  return Sequential{Conv2d(3, 19, 3, {.padding = 1, .bias = false}),
                    BatchNorm2d(19),
                    ReLU(),
                    separable(19, 37, 2),
                    separable(37, 53, 1),
                    AdaptiveAvgPool2d(1),
                    Flatten(),
                    Linear(53, 7)};
}

struct Gru : Module<Gru> {
  Tensor forward(const Tensor& x) const { return head(std::get<0>(gru(x)).select(1, -1)); }

  GRU gru{11, 45, {.batch_first = true}};
  Linear head{45, 5};
  GC_MEMBERS(gru, head);
};

struct Attention : Module<Attention> {
  Tensor forward(const Tensor& input) const {
    const Tensor x = embed(input);
    const Tensor y = norm1(x + std::get<0>(attention(x, x, x, {.need_weights = false})));
    return head(norm2(y + ffn(y)).mean(1));
  }

  Linear embed{21, 57};
  MultiheadAttention attention{57, 3, {.batch_first = true}};
  LayerNorm norm1{57}, norm2{57};
  Sequential ffn{Linear(57, 115), ReLU(), Linear(115, 57)};
  Linear head{57, 9};
  GC_MEMBERS(embed, attention, norm1, norm2, ffn, head);
};

Sequential autoencoder() {
  return Sequential{Conv2d(3, 13, 3, {.stride = 2, .padding = 1}),           ReLU(),
                    Conv2d(13, 27, 3, {.stride = 2, .padding = 1}),          ReLU(),
                    ConvTranspose2d(27, 13, 4, {.stride = 2, .padding = 1}), ReLU(),
                    ConvTranspose2d(13, 3, 4, {.stride = 2, .padding = 1}),  Sigmoid()};
}

std::pair<Tensor, Tensor> images() {
  const Tensor x = gradcast::rand({19, 3, 28, 28});
  return {x, x};
}

Sequential normed_mlp() {
  return Sequential{Linear(123, 211), LayerNorm(211), GELU(), Linear(211, 97), LayerNorm(97), GELU(), Linear(97, 11)};
}

}  // namespace

const std::vector<Workload>& held_out() {
  static const std::vector<Workload> all{
      {"depthwise", depthwise, classes({27, 3, 30, 30}, 7)},
      {"gru", [] { return Gru(); }, classes({23, 37, 11}, 5)},
      {"attention", [] { return Attention(); }, classes({13, 29, 21}, 9)},
      {"autoencoder", autoencoder, images},
      {"normed_mlp", normed_mlp, classes({77, 123}, 11)},
  };
  return all;
}

}  // namespace bench
