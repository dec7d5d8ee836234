#include <gradcast/ops/creation.h>

#include <bit>

#include "op_lowering.h"

namespace gradcast::detail::onnx {
namespace {

// Along axis 1 of [signals, length, 1 or 2].
Name dft(ModelBuilder& model, const Name& x, Attribute mode) {
  if (model.opset() >= 20) return model.node("DFT", {x, "", model.scalar(1, int64)}, {std::move(mode)});
  return model.node("DFT", {x}, {{"axis", 1}, std::move(mode)});
}

Name inverse(const OpLowering& call, int64_t length) {
  ModelBuilder& model = call.model;
  // The upper half of a real signal's spectrum mirrors the lower half's conjugate.
  Ints bins;
  std::vector<float> signs;
  for (int64_t bin = 0; bin < length; ++bin) {
    bins.push_back(std::min(bin, length - bin));
    signs.insert(signs.end(), {1, 2 * bin > length ? -1.0F : 1.0F});
  }
  const Name half = model.node("Reshape", {call.in[0], model.ints({-1, length / 2 + 1, 2})});
  const Name mirrored = model.node("Gather", {half, model.ints(bins)}, {{"axis", 1}});
  const Name whole = model.node("Mul", {mirrored, model.constant(tensor(signs, {length, 2}).to(call.input().dtype))});
  return model.node("Gather", {dft(model, whole, {"inverse", 1}), model.scalar(0, int64)}, {{"axis", 2}});
}

}  // namespace

Names lower(SpectralOp op, const OpLowering& call) {
  ModelBuilder& model = call.model;
  const Shape& signal = (op == SpectralOp::Rfft ? call.input() : call.output()).shape;
  const int64_t length = constant_of(signal.back()).value_or(0);
  // At other lengths than powers of two, ONNX Runtime's DFT loses several digits.
  if (model.opset() < 17 || length < 2 || !std::has_single_bit(static_cast<uint64_t>(length))) return call.decomposed();
  switch (op) {
    case SpectralOp::Rfft: {
      const Name signals = model.node("Reshape", {call.in[0], model.ints({-1, length, 1})});
      return {reshape(model, dft(model, signals, {"onesided", 1}), call.output())};
    }
    case SpectralOp::Irfft: return {reshape(model, inverse(call, length), call.output())};
  }
  unknown_op();
}

}  // namespace gradcast::detail::onnx
