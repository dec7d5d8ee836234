#include "calls.h"

#include <utility>

#include "streams.h"

namespace shim {
namespace {

thread_local cudaError_t last_error = cudaSuccess;
thread_local const char* reason_of_last_error = "no error";

}  // namespace

cudaError_t refuse(const Refusal& refusal) {
  if (capturing != nullptr) capturing->capture_is_valid = false;
  reason_of_last_error = refusal.reason;
  return last_error = refusal.error;
}

const char* last_reason() { return reason_of_last_error; }

}  // namespace shim

shim::Controls* gradcast_cuda_shim() { return &shim::controls; }

cudaError_t cudaGetLastError() { return std::exchange(shim::last_error, cudaSuccess); }

const char* cudaGetErrorString(cudaError_t error) { return error == cudaSuccess ? "no error" : shim::last_reason(); }

cudaError_t cudaGetDeviceCount(int* count) {
  return shim::call([&] { *count = shim::device_count; });
}

cudaError_t cudaGetDevice(int* device) {
  return shim::call([&] { *device = shim::current_device; });
}

cudaError_t cudaSetDevice(int device) {
  return shim::call([&] {
    shim::require(device >= 0 && device < shim::device_count, cudaErrorInvalidDevice, "there is no such device");
    shim::current_device = device;
  });
}
