#include "tiles.h"

#include "scratch.h"
#include "simd.h"
#include "strided_walk.h"
#include "thread_pool.h"

namespace gradcast::detail::cpu {
namespace {

constexpr int64_t tile_length = 1024;
constexpr int most_inputs = 3;

class TileSource {
 public:
  TileSource(const View& input, const View& output, const AxisOrder& order, Scratch& scratch)
      : input_(&input),
        walk_(output.sizes, order, {broadcast_strides(input, output.sizes)}),
        in_place_(walk_.is_flat() && (walk_.steps()[0] == 1 || walk_.count() == 1)),
        constant_(walk_.is_flat() && walk_.steps()[0] == 0),
        buffer_(in_place_ ? nullptr : scratch.take_bytes(tile_length * element_size(input.dtype))) {}

  /// The input's values for output positions `begin` to `end`. No tile is longer than the first.
  const void* tile(int64_t begin, int64_t end) {
    if (in_place_) return input_->as<char>() + begin * element_size(input_->dtype);
    if (!constant_ || !std::exchange(filled_, true)) {
      visit_dtype(input_->dtype, [&]<class T>(Type<T>) { gather<T>(begin, end); });
    }
    return buffer_;
  }

 private:
  template <class T>
  void gather(int64_t begin, int64_t end) {
    T* to = static_cast<T*>(buffer_);
    const int64_t step = walk_.steps()[0];
    walk_.runs(begin, end, [&](const auto& offsets, int64_t length) {
      const T* from = input_->as<T>() + offsets[0];
      if (step == 1) {
        copy_run(to, from, length);
      } else if (step == 0) {
        fill_run(to, *from, length);
      } else {
        for (int64_t i = 0; i < length; ++i) to[i] = from[i * step];
      }
      to += length;
    });
  }

  const View* input_;
  StridedWalk<1> walk_;
  bool in_place_, constant_, filled_ = false;
  void* buffer_;
};

}  // namespace

void map_tiles(const KernelCall& call, TileFunction function) {
  const View& output = call.out[0];
  const size_t bytes = element_size(output.dtype);
  const bool all_in_place = std::all_of(call.in.begin(), call.in.end(), [&](const View& input) {
    return input.sizes == output.sizes && has_strides(input, output.strides);
  });
  parallel_for(output.count(), all_in_place ? 1 : 2, [&](int64_t begin, int64_t end) {
    const void* tiles[most_inputs];
    if (all_in_place) {
      for (size_t i = 0; i < call.in.size(); ++i) {
        tiles[i] = call.in[i].as<char>() + begin * element_size(call.in[i].dtype);
      }
      return function(tiles, output.as<char>() + begin * bytes, end - begin);
    }
    Scratch scratch;
    const AxisOrder order = memory_order(output);
    InlineVector<TileSource, most_inputs> sources;
    for (const View& input : call.in) sources.push_back({input, output, order, scratch});
    for (int64_t first = begin; first < end; first += tile_length) {
      const int64_t last = std::min(first + tile_length, end);
      for (int i = 0; i < sources.size(); ++i) tiles[i] = sources[i].tile(first, last);
      function(tiles, output.as<char>() + first * bytes, last - first);
    }
  });
}

}  // namespace gradcast::detail::cpu
