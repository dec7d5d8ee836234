#include "generated_classes.h"

#include "kernels/message.h"

namespace gradcast::detail::wire {
namespace {

[[noreturn]] void reject_unlisted() { fail("ONNX's table lacks a message or a field that the library uses"); }

}  // namespace

#define GC_FIELD(form, T, name, number, json_name, constant) \
  case number:                                               \
    return name##_;
#define GC_MESSAGE(Name)                                                     \
  Field& Name::field(int number) {                                           \
    switch (number) { GC_ONNX_##Name(GC_ONNX_SKIP, GC_ONNX_SKIP, GC_FIELD) } \
    reject_unlisted();                                                       \
  }
GC_ONNX_MESSAGES(GC_MESSAGE)
#undef GC_MESSAGE
#undef GC_FIELD

std::unique_ptr<Message> make_message(const Type& type) {
#define GC_MAKE(Name) \
  if (&type == &types::Name) return std::unique_ptr<Message>(new Name);
  GC_ONNX_MESSAGES(GC_MAKE)
#undef GC_MAKE
  reject_unlisted();
}

}  // namespace gradcast::detail::wire
