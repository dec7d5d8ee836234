#pragma once

#include <gradcast/tensor.h>

namespace gradcast::nn {

/// `Linear` also stands for convolutions.
enum class Nonlinearity { Linear, Sigmoid, Tanh, ReLU, LeakyReLU, SELU };

// These assign a parameter or a buffer, drawing from the default generator. One seed gives the same bits everywhere.
namespace init {

/// The factor that keeps the variance of what passes through the nonlinearity.
double calculate_gain(Nonlinearity nonlinearity, double negative_slope = 0.01);

void constant_(const Tensor& slot, double value);
void zeros_(const Tensor& slot);
void ones_(const Tensor& slot);
void uniform_(const Tensor& slot, double low = 0, double high = 1);
void normal_(const Tensor& slot, double mean = 0, double stddev = 1);

// The rest take a weight of [out, in, ...].

void xavier_uniform_(const Tensor& weight, double gain = 1);
void xavier_normal_(const Tensor& weight, double gain = 1);

/// `FanIn` keeps the variance of the activations, `FanOut` that of their gradients.
enum class FanMode { FanIn, FanOut };

struct KaimingOptions {
  double a = 0;  ///< The negative slope of a leaky ReLU.
  FanMode mode = FanMode::FanIn;
  Nonlinearity nonlinearity = Nonlinearity::LeakyReLU;
};

void kaiming_uniform_(const Tensor& weight, const KaimingOptions& options = {});
void kaiming_normal_(const Tensor& weight, const KaimingOptions& options = {});

/// With all axes but the first flattened, the rows or the columns, whichever are fewer, are orthogonal and of length
/// `gain`.
void orthogonal_(const Tensor& weight, double gain = 1);

}  // namespace init
}  // namespace gradcast::nn
