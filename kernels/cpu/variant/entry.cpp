#include "variant.h"

extern "C" void GC_VARIANT_ENTRY(gradcast::detail::OpKind kind, gradcast::DType dtype,
                                 gradcast::detail::Kernel* kernel) {
  *kernel = visit_family(kind, [&](auto op) { return gradcast::detail::cpu::find_kernel(op, dtype); });
}
