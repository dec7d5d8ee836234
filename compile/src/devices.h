#pragma once

#include "autograd/graph.h"

// A compiled function may use the CPU and one other device. The CPU's share, such as a learning rate's arithmetic, runs
// first, so that nothing waits for the device.
namespace gradcast::detail {

/// The device other than the CPU that the graph uses, or the CPU.
Device device_of(const Graph& graph, std::span<const View> inputs);

/// Gives each op its device, and orders the ops: the CPU's, the moves to the device, the device's. A move is an
/// `Identity` of a row-major value. Constants that the device reads are sent there now. Returns each value's device.
/// `outputs` says where each output must be.
std::vector<Device> place_ops(Graph& graph, std::span<const View> inputs, const std::vector<Device>& outputs,
                              Device device);

}  // namespace gradcast::detail
