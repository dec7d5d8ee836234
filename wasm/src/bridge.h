#pragma once

#include <emscripten/val.h>
#include <gradcast/gradcast.h>

#include <variant>

// The objects that JavaScript holds, and the services of js/bridge.ts.
namespace gradcast::js {

using detail::TensorFunction;

using emscripten::val;

/// What a `Resource` in JavaScript points to. Calls copy it, so one that is disposed in a callback outlasts the call.
using Object = std::variant<Tensor, Dim, Generator, std::shared_ptr<nn::AnyModule>, std::shared_ptr<nn::ModuleBase>,
                            std::shared_ptr<optim::Optimizer>, std::shared_ptr<optim::Schedule>,
                            std::shared_ptr<Compiled<TensorFunction>>>;

/// An argument of the wrong type, which JavaScript sees as a TypeError.
class TypeError : public Error {
 public:
  using Error::Error;
};

/// What a callback threw, on its way back to JavaScript.
struct Thrown {
  val error;
};

val& bridge();

/// A new instance of the class of that name, which owns `object`.
val wrap(const char* class_name, Object object);

/// The object behind a `Resource`. Null for anything else, and for one that has been disposed.
Object* object_of(const val& value);

/// Null if the object is no module.
std::shared_ptr<nn::ModuleBase> module_in(const Object* object);

/// Calls a function with an array of arguments. What it throws becomes `Thrown`.
val attempt(const val& function, const val& arguments);

/// While it lives, it collects the resources that are made, and then it disposes them.
class Scope {
 public:
  Scope() { bridge().call<void>("openScope"); }
  ~Scope() { bridge().call<void>("closeScope"); }
  Scope(const Scope&) = delete;
  Scope& operator=(const Scope&) = delete;
};

}  // namespace gradcast::js
