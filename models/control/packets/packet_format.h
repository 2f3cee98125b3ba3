// Describes PM4 and SDMA packets, for both their execution and the trace.
#pragma once

#include <algorithm>
#include <array>
#include <span>
#include <string_view>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

struct packet_field {
  std::string_view name;
  unsigned dword_index = 0;
  u64 mask = 0;  ///< Over that dword and the next
  unsigned shift = 0;
  bool is_register_index = false;

  /// A dword past the end of `packet` reads as 0.
  constexpr u64 operator()(std::span<const u32> packet) const {
    const auto get_dword = [&](unsigned index) { return index < packet.size() ? u64{packet[index]} : 0; };
    return ((get_dword(dword_index + 1) << 32 | get_dword(dword_index)) & mask) >> shift;
  }
  constexpr u32 get_dword(std::span<const u32> packet) const { return static_cast<u32>((*this)(packet)); }
};

constexpr packet_field make_field(std::string_view name, unsigned dword_index, unsigned shift = 0,
                                  unsigned bit_count = 32) {
  return {name, dword_index, ~u64{0} >> (64 - bit_count) << shift, shift};
}
/// A dword-aligned 48-bit address.
constexpr packet_field make_address_field(std::string_view name, unsigned dword_index) {
  return {name, dword_index, 0xffff'ffff'fffc};
}
constexpr packet_field make_register_field(std::string_view name, unsigned dword_index, unsigned shift = 0) {
  return {name, dword_index, u64{0x3ffff} << shift, shift, true};
}

struct packet_format {
  u32 opcode = 0;
  std::string_view name;
  unsigned dword_count = 0;  ///< The minimum, including the header. 0 if the packet is not modelled
  std::array<packet_field, 6> fields{};
};

/// Returns null for an unknown opcode.
constexpr const packet_format* find_packet_format(std::span<const packet_format> formats, u32 opcode) {
  const auto found = std::ranges::find(formats, opcode, &packet_format::opcode);
  return found != formats.end() ? &*found : nullptr;
}

}  // namespace wave64
