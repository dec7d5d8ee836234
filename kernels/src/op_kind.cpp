#include "kernels/op_kind.h"

#include "kernels/message.h"

namespace gradcast::detail {

std::string to_string(OpKind kind) {
#define GC_NAME(kind, name) name,
#define GC_NAMES(Family, OPS) OPS(GC_NAME)
  static constexpr const char* names[] = {GC_OP_FAMILIES(GC_NAMES)};
  return names[static_cast<int>(kind)];
}

void unknown_op() { fail("internal error: an op reached a rule that does not cover it"); }

}  // namespace gradcast::detail
