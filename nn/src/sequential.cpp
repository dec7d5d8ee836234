#include <gradcast/nn/sequential.h>

#include "draw_order.h"
#include "kernels/message.h"

namespace gradcast::nn {

Tensor Sequential::forward(Tensor x) const {
  for (const AnyModule& layer : layers_) x = layer(x);
  return x;
}

void Sequential::visit_members(MemberVisitor& visitor) {
  for (size_t i = 0; i < layers_.size(); ++i) visitor.visit(std::to_string(i), layers_[i]);
}

void Sequential::order_draws(const std::vector<const ModuleBase*>& temporaries) const {
  std::vector<const ModuleBase*> made_in_call;
  for (size_t i = 0; i < layers_.size(); ++i) {
    if (temporaries[i] == nullptr) continue;
    detail::note_temporary(*temporaries[i]);
    made_in_call.push_back(layers_[i].operator->());
  }
  detail::put_draws_in_order(made_in_call);
}

size_t Sequential::position(int index) const {
  if (index < -size() || index >= size())
    detail::fail("Sequential: index ", index, " is out of range for ", size(), " layers");
  return index < 0 ? index + size() : index;
}

}  // namespace gradcast::nn
