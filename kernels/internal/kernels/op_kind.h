#pragma once

#include <cstdint>
#include <string>
#include <type_traits>

// Every op, by family: X(kind, name in messages). Shape rules, gradients, kernels and ONNX lowering each switch over a
// family's enum without a default, so the compiler lists what a new entry still needs.
// clang-format off

// Values made from nothing but sizes.
#define GC_SOURCE_OPS(X) \
  X(Leaf, "tensor") \
  X(Size, "size") \
  X(Arange, "arange")

// The last input and the last output are the generator's state.
#define GC_RANDOM_OPS(X) \
  X(Uniform, "rand") \
  X(Normal, "randn") \
  X(Dropout, "dropout")

// The same elements, seen or stored differently.
#define GC_VIEW_OPS(X) \
  X(Identity, "identity") \
  X(Detach, "detach") \
  X(Assigned, "assign") \
  X(Contiguous, "contiguous") \
  X(Cast, "cast") \
  X(Reshape, "reshape") \
  X(Permute, "permute") \
  X(Expand, "expand") \
  X(Slice, "slice")

#define GC_INDEX_OPS(X) \
  X(SliceGrad, "slice_grad") \
  X(Gather, "gather") \
  X(ScatterAdd, "scatter_add") \
  X(Scatter, "scatter") \
  X(IndexSelect, "index_select") \
  X(IndexAdd, "index_add")

#define GC_UNARY_OPS(X) \
  X(Neg, "neg") \
  X(Exp, "exp") \
  X(Log, "log") \
  X(Sqrt, "sqrt") \
  X(Abs, "abs") \
  X(Sign, "sign") \
  X(Floor, "floor") \
  X(Ceil, "ceil") \
  X(Round, "round") \
  X(Log1p, "log1p") \
  X(Expm1, "expm1") \
  X(Erf, "erf") \
  X(Sin, "sin") \
  X(Cos, "cos") \
  X(Tan, "tan") \
  X(Asin, "asin") \
  X(Acos, "acos") \
  X(Atan, "atan") \
  X(Asinh, "asinh") \
  X(Acosh, "acosh") \
  X(Atanh, "atanh") \
  X(Sinh, "sinh") \
  X(Cosh, "cosh") \
  X(Tanh, "tanh") \
  X(Relu, "relu") \
  X(Sigmoid, "sigmoid") \
  X(Silu, "silu") \
  X(Softplus, "softplus") \
  X(HardSwish, "hardswish") \
  X(Gelu, "gelu") \
  X(GeluTanh, "gelu")

// An activation's Grad op takes the incoming gradient and the activation's output; for GELU, its input.
#define GC_BINARY_OPS(X) \
  X(Add, "add") \
  X(Sub, "sub") \
  X(Mul, "mul") \
  X(Div, "div") \
  X(Pow, "pow") \
  X(Atan2, "atan2") \
  X(TruncDivide, "trunc_divide") \
  X(Remainder, "remainder") \
  X(Fmod, "fmod") \
  X(Minimum, "minimum") \
  X(Maximum, "maximum") \
  X(AtLeast, "clamp") \
  X(AtMost, "clamp") \
  X(PRelu, "prelu") \
  X(Elu, "elu") \
  X(ReluGrad, "relu_grad") \
  X(SigmoidGrad, "sigmoid_grad") \
  X(TanhGrad, "tanh_grad") \
  X(GeluGrad, "gelu_grad")

#define GC_LOGIC_OPS(X) \
  X(Equal, "eq") \
  X(NotEqual, "ne") \
  X(Less, "lt") \
  X(LessEqual, "le") \
  X(And, "logical_and") \
  X(Or, "logical_or") \
  X(Xor, "logical_xor") \
  X(Where, "where")

#define GC_REDUCE_OPS(X) \
  X(Sum, "sum") \
  X(Mean, "mean") \
  X(Max, "max") \
  X(ArgMax, "argmax") \
  X(Min, "min") \
  X(ArgMin, "argmin") \
  X(Prod, "prod")

#define GC_SOFTMAX_OPS(X) \
  X(Softmax, "softmax") \
  X(LogSoftmax, "log_softmax") \
  X(SoftmaxGrad, "softmax_grad") \
  X(LogSoftmaxGrad, "log_softmax_grad")

#define GC_MATRIX_OPS(X) \
  X(MatMul, "matmul") \
  X(Linear, "linear")

#define GC_CONV_OPS(X) \
  X(Conv, "conv") \
  X(ConvTranspose, "conv_transpose") \
  X(ConvWeightGrad, "conv_weight_grad")

#define GC_POOL_OPS(X) \
  X(MaxPool, "max_pool") \
  X(MaxPoolIndices, "max_pool_indices") \
  X(MaxPoolGrad, "max_pool_grad") \
  X(AvgPool, "avg_pool") \
  X(AvgPoolGrad, "avg_pool_grad")

#define GC_NORM_OPS(X) \
  X(BatchNorm, "batch_norm") \
  X(BatchNormTraining, "batch_norm") \
  X(BatchNormGrad, "batch_norm_grad") \
  X(LayerNorm, "layer_norm") \
  X(LayerNormGrad, "layer_norm_grad")

#define GC_ASSEMBLE_OPS(X) \
  X(Concat, "cat") \
  X(Pad, "pad")

// Ops on each line of elements along one axis. A step of -1 makes the sum run backwards, or the order descend.
#define GC_LINE_OPS(X) \
  X(CumSum, "cumsum") \
  X(ArgSort, "sort")

#define GC_SPECTRAL_OPS(X) \
  X(Rfft, "rfft") \
  X(Irfft, "irfft")

#define GC_RECURRENT_OPS(X) \
  X(Recurrent, "recurrent") \
  X(RecurrentGrad, "recurrent_grad")

#define GC_CUSTOM_OPS(X) \
  X(CustomGradient, "custom_gradient")

// An optimizer's step for one parameter.
#define GC_UPDATE_OPS(X) \
  X(Adam, "adam")

// Work between the processes that train together.
#define GC_EXCHANGE_OPS(X) \
  X(SumOverRanks, "sum_over_ranks")

#define GC_OP_FAMILIES(F) \
  F(SourceOp, GC_SOURCE_OPS) \
  F(RandomOp, GC_RANDOM_OPS) \
  F(ViewOp, GC_VIEW_OPS) \
  F(IndexOp, GC_INDEX_OPS) \
  F(UnaryOp, GC_UNARY_OPS) \
  F(BinaryOp, GC_BINARY_OPS) \
  F(LogicOp, GC_LOGIC_OPS) \
  F(ReduceOp, GC_REDUCE_OPS) \
  F(SoftmaxOp, GC_SOFTMAX_OPS) \
  F(MatrixOp, GC_MATRIX_OPS) \
  F(ConvOp, GC_CONV_OPS) \
  F(PoolOp, GC_POOL_OPS) \
  F(NormOp, GC_NORM_OPS) \
  F(AssembleOp, GC_ASSEMBLE_OPS) \
  F(LineOp, GC_LINE_OPS) \
  F(SpectralOp, GC_SPECTRAL_OPS) \
  F(RecurrentOp, GC_RECURRENT_OPS) \
  F(CustomOp, GC_CUSTOM_OPS) \
  F(UpdateOp, GC_UPDATE_OPS) \
  F(ExchangeOp, GC_EXCHANGE_OPS)

namespace gradcast::detail {

#define GC_KIND(kind, name) kind,
#define GC_KINDS(Family, OPS) OPS(GC_KIND)
enum class OpKind : uint16_t { GC_OP_FAMILIES(GC_KINDS) };
#undef GC_KIND

#define GC_KIND(kind, name) OpKind::kind,
inline constexpr OpKind all_op_kinds[] = { GC_OP_FAMILIES(GC_KINDS) };
#undef GC_KIND
#undef GC_KINDS

#define GC_KIND(kind, name) kind = static_cast<uint16_t>(OpKind::kind),
#define GC_FAMILY(Family, OPS) enum class Family : uint16_t { OPS(GC_KIND) };
GC_OP_FAMILIES(GC_FAMILY)
#undef GC_KIND
#undef GC_FAMILY

/// The name that users know the op by.
std::string to_string(OpKind kind);

/// Ends a switch that has returned for every op.
[[noreturn]] void unknown_op();

/// Calls `use` with `kind` as a value of its family's enum.
template <class Use>
decltype(auto) visit_family(OpKind kind, Use&& use) {
#define GC_KIND(kind, name) case OpKind::kind:
#define GC_FAMILY(Family, OPS) OPS(GC_KIND) return use(static_cast<Family>(kind));
  switch (kind) { GC_OP_FAMILIES(GC_FAMILY) }
#undef GC_KIND
#undef GC_FAMILY
  unknown_op();
}
// clang-format on

template <class Family>
bool is_in_family(OpKind kind) {
  return visit_family(kind, []<class Own>(Own) { return std::is_same_v<Own, Family>; });
}

}  // namespace gradcast::detail
