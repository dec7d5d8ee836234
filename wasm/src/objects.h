#pragma once

#include "collections.h"

// Tensors, modules and the other things that stay in C++, and the types that several tables share.
namespace gradcast::js {

/// The class in JavaScript whose instances hold a T.
template <class T>
inline constexpr const char* class_name = nullptr;

#define GC_JS_CLASS(T, name) \
  template <>                \
  inline constexpr const char* class_name<T> = name

template <class T>
struct JsObject {
  static T& from(const val& value, const Place& place) {
    T* held = std::get_if<T>(object_of(value));
    if (held == nullptr) place.reject(value, std::string("a live ") + class_name<T>);
    return *held;
  }
  static val to(const T& object) { return wrap(class_name<T>, object); }
  static std::string type(Direction /*direction*/) { return class_name<T>; }
};

using Layer = std::shared_ptr<nn::AnyModule>;
using AnyOptimizer = std::shared_ptr<optim::Optimizer>;
using AnySchedule = std::shared_ptr<optim::Schedule>;
using CompiledFunction = std::shared_ptr<Compiled<TensorFunction>>;
template <class Net>
using ModuleOf = std::shared_ptr<Net>;

GC_JS_CLASS(Tensor, "Tensor");
GC_JS_CLASS(Dim, "DynamicSize");
GC_JS_CLASS(Generator, "Generator");
GC_JS_CLASS(Layer, "Layer");
GC_JS_CLASS(AnyOptimizer, "Optimizer");
GC_JS_CLASS(AnySchedule, "Schedule");
GC_JS_CLASS(CompiledFunction, "Plans");
GC_JS_CLASS(nn::ModuleBase, "Module");

// clang-format off
template <> struct Js<Generator> : JsObject<Generator> {};
template <> struct Js<Layer> : JsObject<Layer> {};
template <> struct Js<AnyOptimizer> : JsObject<AnyOptimizer> {};
template <> struct Js<AnySchedule> : JsObject<AnySchedule> {};
template <> struct Js<CompiledFunction> : JsObject<CompiledFunction> {};
// clang-format on

template <>
struct Js<Tensor> : JsObject<Tensor> {
  static val to(const Tensor& tensor) { return tensor.defined() ? JsObject::to(tensor) : val::null(); }
};

template <>
struct Js<Dim> : JsObject<Dim> {
  static Dim from(const val& value, const Place& place);
  static std::string type(Direction direction) {
    return direction == Direction::In ? "number | DynamicSize" : "DynamicSize";
  }
};

template <>
struct Js<Operand> {
  static Operand from(const val& value, const Place& place);
  static std::string type(Direction /*direction*/) { return "Operand"; }
};

template <std::derived_from<nn::ModuleBase> Net>
struct Js<ModuleOf<Net>> {
  static ModuleOf<Net> from(const val& value, const Place& place) {
    ModuleOf<Net> module = std::dynamic_pointer_cast<Net>(module_in(object_of(value)));
    if (!module) place.reject(value, std::string("a live ") + class_name<Net>);
    return module;
  }
  static val to(const ModuleOf<Net>& module) { return wrap(class_name<Net>, ModuleOf<nn::ModuleBase>(module)); }
  static std::string type(Direction /*direction*/) { return class_name<Net>; }
};

/// A tensor that may be undefined, as JavaScript's null.
inline std::optional<Tensor> or_null(const Tensor& tensor) {
  return tensor.defined() ? std::optional(tensor) : std::nullopt;
}

GC_JS_CHOICES(DType, "bool", "uint8", "int32", "int64", "float32", "float64", "int8", "int16", "uint16", "uint32",
              "uint64", "float16");
GC_JS_CHOICES(Approximate, "none", "tanh");
GC_JS_CHOICES(Interpolation, "nearest", "linear");
GC_JS_CHOICES(PadMode, "constant", "reflect", "replicate", "circular");
GC_JS_CHOICES(nn::Nonlinearity, "linear", "sigmoid", "tanh", "relu", "leakyRelu", "selu");
GC_JS_STRUCT(AvgPoolOptions, stride, padding, ceil_mode, count_include_pad);
GC_JS_STRUCT(DynamicAxis, axis, name);
GC_JS_STRUCT(InterpolateOptions, size, scale_factor, mode, align_corners);
GC_JS_STRUCT(MaxPoolOptions, stride, padding, dilation, ceil_mode);
GC_JS_STRUCT(PadOptions, mode, value);

}  // namespace gradcast::js
