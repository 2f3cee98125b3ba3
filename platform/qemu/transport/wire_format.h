// Converts between protocol structures and bytes. Both ends of a unix socket have the host's byte order.
#pragma once

#include <cstring>
#include <span>
#include <type_traits>
#include <vector>

#include <wave64/platform/os/input_error.h>

namespace wave64::qemu {

/// Has no padding, so that sending it discloses no uninitialized memory.
template <class T>
concept wire_type = std::has_unique_object_representations_v<T>;

template <wire_type T>
std::span<const std::byte> get_bytes(const T& value) {
  return std::as_bytes(std::span(&value, 1));
}

template <wire_type T>
std::span<std::byte> get_writable_bytes(T& value) {
  return std::as_writable_bytes(std::span(&value, 1));
}

inline void append_bytes(std::vector<std::byte>& message, std::span<const std::byte> bytes) {
  message.insert(message.end(), bytes.begin(), bytes.end());
}

/// Copies a `T` from the start of `bytes`.
template <wire_type T>
T decode_prefix(std::span<const std::byte> bytes) {
  if (bytes.size() < sizeof(T))
    throw input_error("the payload has {} bytes; expected at least {}", bytes.size(), sizeof(T));
  T value;
  std::memcpy(&value, bytes.data(), sizeof(T));
  return value;
}

}  // namespace wave64::qemu
