#include <gradcast/nn/sequential.h>

#include "init_order.h"
#include "kernels/message.h"

namespace gradcast::nn {

Tensor Sequential::forward(Tensor x) const {
  for (const AnyModule& layer : layers_) x = layer(x);
  return x;
}

void Sequential::visit_members(MemberVisitor& visitor) {
  for (size_t i = 0; i < layers_.size(); ++i) visitor.visit(std::to_string(i), layers_[i]);
}

void Sequential::order_draws(std::initializer_list<bool> is_temporary) const {
  std::vector<const ModuleBase*> fresh;
  for (size_t i = 0; i < layers_.size(); ++i) {
    if (is_temporary.begin()[i]) fresh.push_back(layers_[i].operator->());
  }
  detail::draw_in_order(fresh);
}

size_t Sequential::position(int index) const {
  if (index < -size() || index >= size())
    detail::fail("Sequential: index ", index, " is out of range for ", size(), " layers");
  return index < 0 ? index + size() : index;
}

}  // namespace gradcast::nn
