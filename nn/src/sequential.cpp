#include <gradcast/nn/sequential.h>

#include "kernels/message.h"

namespace gradcast::nn {

Tensor Sequential::forward(Tensor x) const {
  for (const AnyModule& layer : layers_) x = layer(x);
  return x;
}

void Sequential::visit_members(MemberVisitor& visitor) {
  for (size_t i = 0; i < layers_.size(); ++i) visitor.visit(std::to_string(i), layers_[i]);
}

size_t Sequential::position(int index) const {
  if (index < -size() || index >= size())
    detail::fail("Sequential: index ", index, " is out of range for ", size(), " layers");
  return index < 0 ? index + size() : index;
}

}  // namespace gradcast::nn
