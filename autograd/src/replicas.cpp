#include "autograd/replicas.h"

#include <gradcast/ops.h>

#include <algorithm>
#include <cstring>

#include "autograd/run_op.h"
#include "autograd/slots.h"
#include "autograd/trace.h"
#include "autograd/value.h"

namespace gradcast::detail {
namespace {

// Small gradients travel together to save waits. One of this size is worth a message of its own, and is not copied.
constexpr size_t large_gradient_bytes = size_t{256} << 10, most_bucket_bytes = size_t{4} << 20;

BatchShare present_share;
int64_t replicas_so_far = 0;

const Tensor& share_slot() {
  static const auto* const slot = [] {
    const OutsideTrace outside;
    return new Tensor(make_slot(scalar(1, float64), Role::Buffer, "batch share"));
  }();
  return *slot;
}

size_t bytes_in(const Tensor& tensor) { return value_of(tensor).view.count() * element_size(tensor.dtype()); }

/// A number by which ranks can tell that they mean the same tensors: FNV-1a of their numbers, types and shapes.
int64_t fingerprint(const Tensors& tensors) {
  uint32_t hash = 0x811C9DC5;
  for (const Tensor& tensor : tensors) {
    const auto& identity = node_of(tensor).identity;
    const int64_t number = identity ? std::max<int64_t>(identity->replica, 0) : 0;
    for (const char letter : message(number, tensor.dtype(), sizes_of(tensor)))
      hash = (hash ^ static_cast<uint8_t>(letter)) * 0x01000193;
  }
  return hash;
}

/// Replaces gradients of one type and device by their sums over the ranks, in one message.
void exchange_bucket(const std::vector<Tensor*>& bucket, const Shape& label) {
  Tensors flat;
  for (const Tensor* gradient : bucket) flat.push_back(gradient->flatten());
  const Tensor sums = run_op(OpKind::SumOverRanks, {flat.size() == 1 ? flat[0] : cat(flat)}, {}, label);
  Dim start = 0;
  for (Tensor* gradient : bucket) {
    const Dim count = gradient->numel();
    *gradient = sums.narrow(0, start, count).reshape(gradient->shape());
    start = start + count;
  }
}

void exchange_in_buckets(const std::vector<Tensor*>& gradients, const Shape& label) {
  std::vector<Tensor*> bucket;
  size_t bucket_bytes = 0;
  for (Tensor* gradient : gradients) {
    const size_t bytes = bytes_in(*gradient);
    if (bytes >= large_gradient_bytes) {
      exchange_bucket({gradient}, label);
      continue;
    }
    if (!bucket.empty() && (bucket_bytes + bytes > most_bucket_bytes || gradient->dtype() != bucket[0]->dtype() ||
                            gradient->device() != bucket[0]->device())) {
      exchange_bucket(std::exchange(bucket, {}), label);
      bucket_bytes = 0;
    }
    bucket.push_back(gradient);
    bucket_bytes += bytes;
  }
  if (!bucket.empty()) exchange_bucket(bucket, label);
}

}  // namespace

Ranks* watched_ranks() { return read_flag({std::shared_ptr<void>(), &has_other_ranks()}) ? ranks() : nullptr; }

BatchShare batch_share() { return present_share; }

void set_batch_share(const BatchShare& share) {
  const OutsideTrace outside;
  if (share.weight != present_share.weight) write_slot(share_slot(), from_memory(&share.weight, {}));
  present_share = share;
}

Tensor times_batch_share(const Tensor& x) {
  return watched_ranks() == nullptr ? x : x * read_slot(share_slot()).to(x.dtype());
}

Tensor sum_over_ranks(const Tensor& x) { return watched_ranks() == nullptr ? x : run_op(OpKind::SumOverRanks, {x}); }

Tensor mean_over_ranks(const Tensor& x) {
  return sum_over_ranks(times_batch_share(is_floating_point(x.dtype()) ? x : x.to(float32)));
}

Tensors differing_on_first_rank(const Tensors& tensors) {
  Tensors differing(tensors.size());
  Ranks* all = ranks();
  if (all == nullptr) return differing;
  if (Trace::active() != nullptr) fail("distributed: a broadcast cannot be part of a compiled or exported function");
  all->meet(message("a broadcast of ", tensors.size(), " tensors (set ", fingerprint(tensors), ")"));
  for (size_t i = 0; i < tensors.size(); ++i) {
    const Tensor own = host_copy(tensors[i], tensors[i].dtype());
    const Tensor first = all->rank == 0 ? own : uninitialized(own.dtype(), own.shape());
    const size_t bytes = bytes_in(own);
    all->broadcast(value_of(first).view.data, bytes);
    if (bytes > 0 && std::memcmp(value_of(first).view.data, value_of(own).view.data, bytes) != 0)
      differing[i] = first.to(tensors[i].device());
  }
  return differing;
}

void replicate(const Tensors& slots) {
  if (ranks() == nullptr) return;
  const Tensors values = differing_on_first_rank(slots);
  for (size_t i = 0; i < slots.size(); ++i) {
    if (values[i].defined()) slots[i].assign(values[i]);
    if (int64_t& number = node_of(slots[i]).identity->replica; number <= 0) number = ++replicas_so_far;
  }
}

void exchange_gradients(Collected& collected) {
  if (watched_ranks() == nullptr) return;
  // The order in which backward finds them may depend on a rank's batch; the order of their making does not.
  std::sort(collected.begin(), collected.end(),
            [](const auto& a, const auto& b) { return node_of(a.first).sequence < node_of(b.first).sequence; });
  Tensors parameters;
  std::vector<Tensor*> gradients;
  for (auto& [leaf, gradient] : collected) {
    if (node_of(leaf).identity->replica < 0) {
      gradient = gradient / read_slot(share_slot()).to(gradient.dtype());
    } else {
      parameters.push_back(leaf);
      gradients.push_back(&gradient);
    }
  }
  exchange_in_buckets(gradients, {std::ssize(parameters), fingerprint(parameters)});
}

}  // namespace gradcast::detail
