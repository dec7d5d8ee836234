#pragma once

#include "repeated.h"

// A class for each message of the table, with those of protoc's accessors that the library uses.
namespace gradcast::detail::wire {

using Int32 = int32_t;
using Int64 = int64_t;
using UInt64 = uint64_t;
using Float = float;
using Double = double;
using String = std::string;
using Bytes = std::string;

// An accessor that suits only some types is a template, so that it is compiled only where it is called.
#define GC_Single(T, name, number, choice)                           \
  bool has_##name() const { return !name##_.empty(); }               \
  Repeated<T>::Element name() const { return name##_.or_default(); } \
  template <class U = T>                                             \
  void set_##name(typename Repeated<U>::Element value) {             \
    Repeated<U> replacement;                                         \
    replacement.Add(value);                                          \
    if (choice) choose(number);                                      \
    name##_ = std::move(replacement);                                \
  }                                                                  \
  template <class U = T>                                             \
  U* mutable_##name() {                                              \
    if (choice) choose(number);                                      \
    return static_cast<Repeated<U>&>(name##_).made_present();        \
  }
#define GC_List(T, name, number, choice)                                \
  int name##_size() const { return name##_.size(); }                    \
  const Repeated<T>& name() const { return name##_; }                   \
  Repeated<T>::Element name(int index) const { return name##_[index]; } \
  Repeated<T>* mutable_##name() { return &name##_; }                    \
  template <class U = T>                                                \
  U* mutable_##name(int index) {                                        \
    return &static_cast<Repeated<U>&>(name##_)[index];                  \
  }                                                                     \
  template <class... Value>                                             \
  auto add_##name(const Value&... value) {                              \
    return name##_.Add(value...);                                       \
  }
#define GC_Alternative GC_Single
#define GC_Packed GC_List

#define GC_FIELD(form, T, name, number, json_name, constant) \
 private:                                                    \
  Repeated<T> name##_;                                       \
                                                             \
 public:                                                     \
  static constexpr int constant = number;                    \
  GC_##form(T, name, number, Form::form == Form::Alternative)
#define GC_NESTED(Name, Class) using Name = Class;
#define GC_VALUE(name, number) name = number,
#define GC_ENUM(Name)                               \
  enum Name : int32_t { GC_ONNX_##Name(GC_VALUE) }; \
  static const char* Name##_Name(Name number) { return types::Name.value(number)->name; }
#define GC_DECLARE(Name) class Name;
#define GC_MESSAGE(Name)                                        \
  class Name final : public Message {                           \
   public:                                                      \
    static constexpr const Type& type_schema = types::Name;     \
    const Type& schema() const override { return type_schema; } \
    Field& field(int number) override;                          \
    void Swap(Name* other) { std::swap(*this, *other); }        \
    GC_ONNX_##Name(GC_NESTED, GC_ENUM, GC_FIELD)                \
  };

GC_ONNX_MESSAGES(GC_DECLARE)
GC_ONNX_MESSAGES(GC_MESSAGE)

#undef GC_MESSAGE
#undef GC_DECLARE
#undef GC_ENUM
#undef GC_VALUE
#undef GC_NESTED
#undef GC_FIELD
#undef GC_Packed
#undef GC_Alternative
#undef GC_List
#undef GC_Single

}  // namespace gradcast::detail::wire
