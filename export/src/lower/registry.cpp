#include <gradcast/export/options.h>
#include <gradcast/export/registry.h>

#include <algorithm>
#include <set>

#include "kernels/message.h"
#include "kernels/op_kind.h"

// The op table's tests hold these lists to what the lowering writes and to what ONNX Runtime runs.
namespace gradcast {

using namespace detail;
using enum OpKind;

namespace {

struct Operator {
  OpKind kind;
  const char* name;
  int first_opset = min_opset;
};

// clang-format off
constexpr Operator operators[] = {
    {Expand, "Expand"}, {Slice, "Slice"}, {Reshape, "Reshape"}, {Cast, "Cast"}, {Neg, "Neg"}, {Exp, "Exp"},
    {Log, "Log"}, {Sqrt, "Sqrt"}, {Abs, "Abs"}, {Sign, "Sign"}, {Floor, "Floor"}, {Ceil, "Ceil"}, {Round, "Round"},
    {Erf, "Erf"}, {Sin, "Sin"}, {Cos, "Cos"}, {Tan, "Tan"}, {Asin, "Asin"}, {Acos, "Acos"}, {Atan, "Atan"},
    {Asinh, "Asinh"}, {Acosh, "Acosh"}, {Atanh, "Atanh"}, {Sinh, "Sinh"}, {Cosh, "Cosh"}, {Tanh, "Tanh"},
    {Relu, "Relu"}, {Sigmoid, "Sigmoid"}, {Softplus, "Softplus"}, {Add, "Add"}, {Sub, "Sub"}, {Mul, "Mul"},
    {Div, "Div"}, {Pow, "Pow"}, {Elu, "Elu"}, {PRelu, "PRelu"}, {Equal, "Equal"}, {Less, "Less"}, {And, "And"},
    {Or, "Or"}, {Xor, "Xor"}, {Where, "Where"}, {ArgMax, "ArgMax"}, {ArgMin, "ArgMin"}, {Softmax, "Softmax"},
    {LogSoftmax, "LogSoftmax"}, {MatMul, "MatMul"}, {Conv, "Conv"}, {ConvTranspose, "ConvTranspose"},
    {MaxPool, "MaxPool"}, {Concat, "Concat"}, {Pad, "Pad"}, {CumSum, "CumSum"}, {Arange, "Range"},
    {Uniform, "RandomUniformLike"}, {Normal, "RandomNormalLike"}, {Permute, "Transpose"}, {Gather, "GatherElements"},
    {Scatter, "ScatterElements"}, {IndexSelect, "Gather"}, {Fmod, "Mod"}, {Remainder, "Mod"}, {TruncDivide, "Div"},
    {Minimum, "Min"}, {Maximum, "Max"}, {AtLeast, "Max"}, {AtMost, "Min"}, {NotEqual, "Equal"},
    {LessEqual, "LessOrEqual"}, {Sum, "ReduceSum"}, {Mean, "ReduceMean"}, {Max, "ReduceMax"}, {Min, "ReduceMin"},
    {Prod, "ReduceProd"}, {Linear, "Gemm"}, {AvgPool, "AveragePool"},
    {BatchNorm, "BatchNormalization"}, {ArgSort, "TopK"}, {Recurrent, "LSTM, GRU, RNN"}, {Size, "Shape"},
    {HardSwish, "HardSwish", 14}, {Gelu, "Gelu", 20}, {GeluTanh, "Gelu", 20}, {ScatterAdd, "ScatterElements", 16},
    {LayerNorm, "LayerNormalization", 17}, {Rfft, "DFT", 17}, {Irfft, "DFT", 17},
};
// clang-format on

constexpr OpKind without_float64[] = {Erf,  Gelu,          GeluGrad,       Asin,    Acos,        Atan,     Atan2,
                                      Conv, ConvTranspose, ConvWeightGrad, AvgPool, AvgPoolGrad, Recurrent};

}  // namespace

std::vector<OpInfo> op_registry() {
  std::vector<OpInfo> ops;
  for (const OpKind kind : all_op_kinds) {
    if (kind == SumOverRanks) continue;  // No file can hold it.
    OpInfo& info = ops.emplace_back(OpInfo{
        to_string(kind), "", min_opset, std::count(std::begin(without_float64), std::end(without_float64), kind) == 0});
    for (const Operator& entry : operators) {
      if (entry.kind != kind) continue;
      info.onnx_operator = entry.name;
      info.first_opset = entry.first_opset;
    }
  }
  return ops;
}

std::string op_registry_table() {
  std::set<std::string> rows;
  for (const OpInfo& op : op_registry()) {
    const bool native = !op.onnx_operator.empty();
    rows.insert(message("| ", op.name, " | ", native ? op.onnx_operator : "simpler ops", " | ", op.first_opset, " to ",
                        max_opset, " | ", op.float64_runs_in_onnx_runtime ? "yes" : "no", " |\n"));
  }
  std::string table = "| Op | Written as | In opsets | float64 runs in ONNX Runtime |\n|---|---|---|---|\n";
  for (const std::string& row : rows) table += row;
  return table;
}

}  // namespace gradcast
