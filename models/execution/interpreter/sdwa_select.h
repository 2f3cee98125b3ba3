// The fields of a dword that SDWA selects.
#pragma once

#include <wave64/models/isa/arithmetic/lane_values.h>
#include <wave64/models/isa/instruction.h>

namespace wave64::isa {

/// Encodes the selected field of source `n`. The encodings for two sources can be ORed.
constexpr u32 encode_sdwa_select(sdwa_select selected, unsigned n = 0) {
  const auto number = static_cast<u32>(selected);
  const u32 bit_offset = number < 4 ? 8 * number : 16 * (number % 2);
  const u32 unused_bit_count = number < 4 ? 24 : number < 6 ? 16 : 0;
  return (bit_offset | unused_bit_count << 8) << 16 * n;
}

constexpr u32 get_field_offset(immediate field, unsigned n = 0) { return field.value >> 16 * n & 31; }
constexpr u32 get_unused_bit_count(immediate field, unsigned n = 0) { return field.value >> (16 * n + 8) & 31; }

constexpr u32 extract_sdwa_field(u32 x, immediate field, unsigned n = 0) {
  return x >> get_field_offset(field, n) & ~u32{0} >> get_unused_bit_count(field, n);
}

/// Applies a function of two dwords to the selected field of each. Byte-oriented code would otherwise need three
/// micro-ops for most instructions.
template <class Semantics, class A, class B, class... Carry>
inline constexpr auto with_sdwa_sources = [](u32 a, u32 b, Carry... carry, immediate fields) {
  return Semantics{}(static_cast<A>(extract_sdwa_field(a, fields, 0)), static_cast<B>(extract_sdwa_field(b, fields, 1)),
                     carry...);
};

}  // namespace wave64::isa
