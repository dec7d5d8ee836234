#pragma once

#include "message.h"

// Protobuf's canonical JSON.
namespace gradcast::detail::wire {

/// The message's strings must be UTF-8.
std::string json_of(const Message& message);
/// The bytes of a message of this type. No tree is built, so the caller can count the fields before they take memory.
std::string bytes_of_json(const Type& type, std::string_view text);

}  // namespace gradcast::detail::wire
