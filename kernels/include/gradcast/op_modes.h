#pragma once

namespace gradcast {

/// What `pad` adds: a value, the mirror image without the edge, the edge itself, or the other end.
enum class PadMode { Constant, Reflect, Replicate, Circular };

/// What a recurrent layer computes at each step.
enum class Cell { Tanh, ReLU, LSTM, GRU };

}  // namespace gradcast
