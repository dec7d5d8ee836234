#include <gradcast/export/exportable.h>
#include <gradcast/ops/creation.h>

namespace gradcast {

Samples::Samples(const std::vector<Tensor>& tensors) {
  for (const Tensor& tensor : tensors) this->tensors.emplace_back("", tensor);
}

Samples::Samples(const std::vector<InputSpec>& specs) : dynamic_axes(std::in_place) {
  for (const InputSpec& spec : specs) {
    if (spec.name.empty()) throw Error("export: an input spec has no name");
    Shape shape;
    for (const AxisSpec& axis : spec.shape) {
      if (!axis.name.empty()) (*dynamic_axes)[spec.name].push_back({shape.size(), axis.name});
      shape.push_back(axis.size);
    }
    tensors.emplace_back(spec.name, zeros(shape, spec.dtype));
  }
}

NamedTensors detail::slot_paths(const nn::ModuleBase& module) {
  NamedTensors slots = module.named_parameters();
  for (const auto& buffer : module.named_buffers()) slots.push_back(buffer);
  return slots;
}

}  // namespace gradcast
