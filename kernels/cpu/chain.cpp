#include "chain.h"

#include <algorithm>

#include "kernels/dispatch.h"
#include "scratch.h"
#include "thread_pool.h"

namespace gradcast::detail::cpu {

void run_chain(const Chain& chain) {
  using Kind = Chain::Operand::Kind;
  const int64_t tile_length = std::min<int64_t>(chain.count, 1024), tile_bytes = (tile_length + 7) / 8 * 64;
  parallel_for(chain.count, std::ssize(chain.links) + 1, [&](int64_t begin, int64_t end) {
    Scratch scratch;
    char* buffers = scratch.take<char>(chain.buffers * tile_bytes);
    for (int64_t first = begin; first < end; first += tile_length) {
      const auto place = [&](const Chain::Operand& operand) -> void* {
        const View& view = *operand.view;
        return visit_dtype(view.dtype, [&]<class T>(Type<T>) -> void* {
          if (operand.kind == Kind::Dense) return view.as<T>() + first;
          T* tile = reinterpret_cast<T*>(buffers + operand.buffer * tile_bytes);
          if (operand.kind == Kind::Repeated && first == begin) std::fill_n(tile, tile_length, *view.as<T>());
          return tile;
        });
      };
      for (const Chain::Link& link : chain.links) {
        const void* inputs[3];
        for (int i = 0; i < link.in.size(); ++i) inputs[i] = place(link.in[i]);
        link.function(inputs, place(link.out), std::min(tile_length, end - first));
      }
    }
  });
}

}  // namespace gradcast::detail::cpu
