#pragma once

#include "kernels/backend.h"

namespace gradcast::detail::cpu {

void run_chain(const Chain& chain);

}  // namespace gradcast::detail::cpu
