#include "uploader.h"

#include <algorithm>
#include <cstring>

#include "check.h"

namespace gradcast::detail::gpu {
namespace {

constexpr size_t lane_bytes = size_t{2} << 20;

}  // namespace

Uploader::Lane& Uploader::next_lane() {
  constexpr const char* action = "prepare a copy to the device";
  if (transfers_ == nullptr) check(cudaStreamCreateWithFlags(&transfers_, cudaStreamNonBlocking), action);
  Lane& lane = lanes_[next_++ % lanes_.size()];
  if (lane.pinned == nullptr) check(cudaMallocHost(&lane.pinned, lane_bytes), action);
  if (lane.staged == nullptr) check(cudaMalloc(&lane.staged, lane_bytes), action);
  for (cudaEvent_t* event : {&lane.arrived, &lane.consumed}) {
    if (*event == nullptr) check(cudaEventCreateWithFlags(event, cudaEventDisableTiming), action);
  }
  return lane;
}

void Uploader::upload(void* to, const void* host, size_t bytes) {
  constexpr const char* action = "copy to the device";
  for (size_t done = 0; done < bytes; done += lane_bytes) {
    const size_t count = std::min(lane_bytes, bytes - done);
    Lane& lane = next_lane();
    // The host waits only when it is a whole round of lanes ahead.
    check(cudaEventSynchronize(lane.arrived), action);
    std::memcpy(lane.pinned, static_cast<const char*>(host) + done, count);
    check(cudaStreamWaitEvent(transfers_, lane.consumed, 0), action);
    check(cudaMemcpyAsync(lane.staged, lane.pinned, count, cudaMemcpyHostToDevice, transfers_), action);
    check(cudaEventRecord(lane.arrived, transfers_), action);
    check(cudaStreamWaitEvent(work_, lane.arrived, 0), action);
    check(cudaMemcpyAsync(static_cast<char*>(to) + done, lane.staged, count, cudaMemcpyDeviceToDevice, work_), action);
    check(cudaEventRecord(lane.consumed, work_), action);
  }
}

}  // namespace gradcast::detail::gpu
