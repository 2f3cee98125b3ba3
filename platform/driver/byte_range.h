// Bounds-checked access to a range of an untrusted file.
#pragma once

#include <wave64/platform/driver/code_object.h>

/// Returns false if [offset, offset + size) is not inside `bytes`.
static inline bool get_subrange(struct wave64_bytes bytes, uint64_t offset, uint64_t size, struct wave64_bytes* range) {
  if (offset > bytes.size || size > bytes.size - offset) return false;
  *range = (struct wave64_bytes){bytes.data + (size_t)offset, (size_t)size};
  return true;
}

/// Removes `size` bytes from the start of `*bytes`. Returns false if it has fewer.
static inline bool take_prefix(struct wave64_bytes* bytes, uint64_t size, struct wave64_bytes* prefix) {
  return get_subrange(*bytes, 0, size, prefix) && get_subrange(*bytes, size, bytes->size - size, bytes);
}

/// Reads a little-endian integer of `size` <= 8 bytes, or 0 if it is not inside `bytes`.
static inline uint64_t read_integer(struct wave64_bytes bytes, uint64_t offset, unsigned size) {
  struct wave64_bytes field;
  uint64_t value = 0;
  if (!get_subrange(bytes, offset, size, &field)) return 0;
  while (size > 0) value = value << 8 | (unsigned char)field.data[--size];
  return value;
}

static inline void write_integer(char* destination, uint64_t value, size_t size) {
  for (size_t n = 0; n < size && n < sizeof value; ++n, value >>= 8) destination[n] = (char)value;
}

static inline void copy_bytes(char* destination, struct wave64_bytes source) {
  for (size_t n = 0; n < source.size; ++n) destination[n] = source.data[n];
}

static inline void zero_bytes(char* destination, size_t size) {
  for (size_t n = 0; n < size; ++n) destination[n] = 0;
}

/// Wraps a null-terminated string.
static inline struct wave64_bytes make_string(const char* text) {
  size_t size = 0;
  while (text[size] != 0) ++size;
  return (struct wave64_bytes){text, size};
}

static inline bool has_prefix_bytes(struct wave64_bytes bytes, struct wave64_bytes prefix) {
  if (prefix.size > bytes.size) return false;
  for (size_t n = 0; n < prefix.size; ++n) {
    if (bytes.data[n] != prefix.data[n]) return false;
  }
  return true;
}

static inline bool has_prefix(struct wave64_bytes bytes, const char* prefix) {
  return has_prefix_bytes(bytes, make_string(prefix));
}

static inline bool equals_string(struct wave64_bytes bytes, const char* text) {
  const struct wave64_bytes string = make_string(text);
  return bytes.size == string.size && has_prefix_bytes(bytes, string);
}
