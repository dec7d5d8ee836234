#pragma once

#include "call.h"

// What operators do with an axis that holds the batch.
namespace gradcast::detail::importing {

bool is_elementwise(const std::string& op_type);

/// Whether the entries along `axis` of input `index` stay independent and in order, provided that the results have an
/// axis of the same size. It is false for an operator of which that is not known.
bool keeps_samples_apart(const Call& call, size_t index, int axis);

/// The axis of input `other` whose entries go with those along `axis` of input `index`, if there is one.
std::optional<int> matching_axis(const Call& call, size_t index, int axis, size_t other);

/// The axis of a recurrent operator's input that holds the batch.
std::optional<int> recurrent_batch_axis(const Settings& settings, size_t index);

}  // namespace gradcast::detail::importing
