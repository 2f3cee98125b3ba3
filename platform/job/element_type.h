// The types of a job's buffers and values.
#pragma once

#include <string>

#include <wave64/platform/os/document.h>

namespace wave64 {

/// Holds a value of any element type exactly.
using element_value = long double;
static_assert(std::numeric_limits<element_value>::digits >= 64);

struct element_type {
  std::string_view name;
  u32 size;
  bool is_floating_point;
  element_value min;
  element_value max;
  element_value (*load)(const std::byte* element);
  /// Rounds to nearest. For an integer type, `value` must be in range.
  void (*store)(element_value value, std::byte* element);
  /// The shortest round-trip representation.
  std::string (*format)(const std::byte* element);

  /// Parses a number that the type can represent. Floating-point types also accept "inf", "-inf" and "nan".
  element_value parse_value(const document& number) const;
  /// The bytes of a number, or of an array of them.
  std::vector<std::byte> pack_values(const document& numbers) const;
};

/// Null if there is none.
const element_type* find_element_type(std::string_view name);
std::string format_element_type_names();

}  // namespace wave64
