#pragma once

namespace gradcast {

enum class PadMode { Constant, Reflect, Replicate, Circular };

/// What a recurrent layer computes at each step.
enum class Cell { Tanh, ReLU, LSTM, GRU };

}  // namespace gradcast
