#include "column_sums.h"
#include "copy.h"

namespace gradcast::detail::cpu {
namespace {

/// An input as a row-major [outer, length, inner] array whose middle axis is reduced.
template <class T>
struct Reduction {
  Reduction(const KernelCall& call, Scratch& scratch) {
    const View& x = call.in[0];
    const InlineVector<int>& axes = call.get<AxisList>().axes;
    AxisOrder reduced;
    AxisOrder order;
    // The reduced axes may be in any order, unless their position is the result.
    for (int axis : memory_order(x)) {
      if (std::find(axes.begin(), axes.end(), axis) != axes.end()) reduced.push_back(axis);
    }
    for (int axis : reduced) length *= x.sizes[axis];
    for (int axis = 0; axis < x.rank(); ++axis) {
      if (std::find(axes.begin(), axes.end(), axis) == axes.end()) order.push_back(axis);
    }
    // Look for a place among the kept axes where the reduced ones already lie; failing that, copy them to the end.
    const auto strides_with_reduced_at = [&](int place) {
      AxisOrder joined = order;
      for (int axis : reduced) joined.insert(place++, axis);
      return dense_strides(x.sizes, joined);
    };
    int place = order.size();
    while (place >= 0 && !has_strides(x, strides_with_reduced_at(place))) --place;
    if (place < 0) place = order.size();
    for (int i = 0; i < order.size(); ++i) (i < place ? outer : inner) *= x.sizes[order[i]];
    data = arranged<T>(x, strides_with_reduced_at(place), scratch);
  }

  const T* data;
  int64_t outer = 1, length = 1, inner = 1;
};

template <class T>
Total<T> sum_of_run(const T* x, int64_t length) {
  constexpr int64_t block = 32 * width<T>;
  Total<T> total = 0;
  for (int64_t first = 0; first < length; first += block) {
    Vec<T> sum(0);
    for_each_vector<T>(std::min(block, length - first),
                       [&](int64_t i, auto count) { sum = sum + load(x + first + i, count); });
    total += lane_sum(sum);
  }
  return total;
}

template <class T, bool Mean>
void sum(const KernelCall& call) {
  Scratch scratch;
  const Reduction<T> x(call, scratch);
  T* y = call.out[0].as<T>();
  const auto finish = [&](Total<T> total) {
    return static_cast<T>(Mean ? total / static_cast<Total<T>>(x.length) : total);
  };
  parallel_for(x.outer, x.length * x.inner, [&](int64_t begin, int64_t end) {
    for (int64_t outer = begin; outer < end; ++outer) {
      const T* matrix = x.data + outer * x.length * x.inner;
      if (x.inner == 1) {
        y[outer] = finish(sum_of_run(matrix, x.length));
      } else {
        Scratch local;
        const Total<T>* totals = column_sums(matrix, x.length, x.inner, local);
        std::transform(totals, totals + x.inner, y + outer * x.inner, finish);
      }
    }
  });
}

// The first of the largest elements, or the first NaN.
template <class T>
int64_t position_of_largest(const T* x, int64_t length, int64_t step) {
  int64_t best = 0;
  for (int64_t i = 0; i < length; ++i) {
    if (is_nan(x[i * step])) return i;
    if (x[i * step] > x[best * step]) best = i;
  }
  return best;
}

template <class T, bool Position>
void largest(const KernelCall& call) {
  Scratch scratch;
  const Reduction<T> x(call, scratch);
  parallel_for(x.outer * x.inner, 8 * x.length, [&](int64_t begin, int64_t end) {
    for (int64_t i = begin; i < end; ++i) {
      const T* line = x.data + i / x.inner * x.length * x.inner + i % x.inner;
      const int64_t best = position_of_largest(line, x.length, x.inner);
      if constexpr (Position) {
        call.out[0].as<int64_t>()[i] = best;
      } else {
        call.out[0].as<T>()[i] = line[best * x.inner];
      }
    }
  });
}

}  // namespace

Kernel find_kernel(ReduceOp op, DType dtype) {
  switch (op) {
    case ReduceOp::Sum: return kernel_for<Numbers>(dtype, []<class T>(Type<T>) { return Kernel{sum<T, false>}; });
    case ReduceOp::Mean: return kernel_for<Floats>(dtype, []<class T>(Type<T>) { return Kernel{sum<T, true>}; });
    case ReduceOp::Max: return kernel_for<AllTypes>(dtype, []<class T>(Type<T>) { return Kernel{largest<T, false>}; });
    case ReduceOp::ArgMax:
      return kernel_for<AllTypes>(dtype, []<class T>(Type<T>) { return Kernel{largest<T, true>}; });
  }
  unknown_op();
}

}  // namespace gradcast::detail::cpu
