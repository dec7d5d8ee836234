#pragma once

#include <gradcast/nn/module.h>

#include <functional>

namespace gradcast::nn {

/// A function without parameters as a layer.
class Lambda : public Module<Lambda> {
 public:
  explicit Lambda(std::function<Tensor(const Tensor&)> function) : function_(std::move(function)) {}
  Tensor forward(const Tensor& x) const { return function_(x); }

 private:
  std::function<Tensor(const Tensor&)> function_;
};

/// Holds any module, or function, from one tensor to one tensor.
class GC_API AnyModule {
 public:
  template <std::derived_from<ModuleBase> Held>
  AnyModule(const Held& module)
      : module_(std::make_unique<Held>(module)),
        copy_([](const ModuleBase& held) -> std::unique_ptr<ModuleBase> {
          return std::make_unique<Held>(static_cast<const Held&>(held));
        }),
        call_([](ModuleBase& held, const Tensor& x) -> Tensor { return static_cast<Held&>(held)(x); }) {}

  template <std::derived_from<ModuleBase> Held>
  AnyModule(const Held&& module) : AnyModule(module) {
    detail::note_temporary(module);
  }

  template <class Function>
  requires(!std::derived_from<Function, ModuleBase> && !std::same_as<Function, AnyModule> &&
           std::is_invocable_r_v<Tensor, Function, const Tensor&>) AnyModule(Function function)
      : AnyModule(Lambda(std::move(function))) {}

  AnyModule(const AnyModule& other) : module_(other.copy_(*other.module_)), copy_(other.copy_), call_(other.call_) {}
  AnyModule(AnyModule&&) = default;
  AnyModule& operator=(const AnyModule& other) { return *this = AnyModule(other); }
  AnyModule& operator=(AnyModule&&) = default;
  ~AnyModule() = default;

  Tensor operator()(const Tensor& x) const { return call_(*module_, x); }
  operator ModuleBase&() const { return *module_; }
  ModuleBase* operator->() const { return module_.get(); }

  /// The held module, which must be a `Held`.
  template <class Held>
  Held& as() const {
    auto* held = dynamic_cast<Held*>(module_.get());
    if (held == nullptr) throw Error("AnyModule::as: the module is of another type");
    return *held;
  }

 private:
  std::unique_ptr<ModuleBase> module_;
  std::unique_ptr<ModuleBase> (*copy_)(const ModuleBase&);
  Tensor (*call_)(ModuleBase&, const Tensor&);
};

/// Layers that run one after another. Their names are their positions.
class GC_API Sequential : public Module<Sequential> {
 public:
  Sequential() = default;
  /// gradcast's own layers that are made in the call get their first weights from left to right, whichever order the
  /// compiler makes them in; they may be drawn again for that. A layer of your own class keeps the weights that it
  /// drew, and so does any layer that something else holds too. Write braces, which fix the order, to get the same
  /// weights from every compiler with such layers, or if a function computes from the weights of a layer that it
  /// returns.
  template <class... Layers>
  requires(sizeof...(Layers) > 1) explicit Sequential(Layers&&... layers) : layers_{AnyModule(layers)...} {
    order_draws({temporary_module<Layers>(layers)...});
  }
  explicit Sequential(const AnyModule& only) : layers_{only} {}
  explicit Sequential(const AnyModule&& only) : Sequential(only) { detail::note_temporary(only); }

  void push_back(AnyModule layer) { layers_.push_back(std::move(layer)); }
  int size() const { return static_cast<int>(layers_.size()); }
  /// A negative index counts from the end.
  AnyModule& operator[](int index) { return layers_[position(index)]; }
  const AnyModule& operator[](int index) const { return layers_[position(index)]; }

  Tensor forward(Tensor x) const;
  void visit_members(MemberVisitor& visitor) override;

 private:
  /// Null for an argument that is named, or a function.
  template <class Layer>
  static const ModuleBase* temporary_module([[maybe_unused]] Layer& layer) {
    if constexpr (!std::is_reference_v<Layer> && std::is_convertible_v<Layer&, const ModuleBase&>) {
      return &static_cast<const ModuleBase&>(layer);
    } else {
      return nullptr;
    }
  }

  size_t position(int index) const;
  void order_draws(const std::vector<const ModuleBase*>& temporaries) const;

  std::vector<AnyModule> layers_;
};

}  // namespace gradcast::nn
