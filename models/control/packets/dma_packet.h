// The layouts of SDMA packets, and the decoder for copy and fill packets.
#pragma once

#include <array>
#include <optional>

#include <wave64/models/control/packets/packet_format.h>
#include <wave64/models/control/sdma.h>

namespace wave64 {

/// Sized for the longest packet.
using dma_packet = std::array<u32, 13>;

namespace sdma {
inline constexpr auto operand_address = make_field("address", 1, 0, 64);
inline constexpr auto nop_dword_count = make_field("dwords", 0, 16, 14);
inline constexpr auto fence_value = make_field("value", 3);
inline constexpr auto trap_context = make_field("context", 1, 0, 28);
inline constexpr auto atomic_operand = make_field("operand", 3, 0, 64);
inline constexpr auto write_last_dword = make_field("dwords_minus_1", 3, 0, 20);

namespace copy {
inline constexpr auto count = make_field("count", 1, 0, 30);
inline constexpr auto source = make_field("source", 3, 0, 64);
inline constexpr auto destination = make_field("destination", 5, 0, 64);
}  // namespace copy

namespace fill {
inline constexpr auto value = make_field("value", 3);
inline constexpr auto count = make_field("count", 4, 0, 30);
}  // namespace fill

namespace indirect {
inline constexpr auto vmid = make_field("vmid", 0, 16, 4);
inline constexpr auto dword_count = make_field("dwords", 3, 0, 20);
}  // namespace indirect

namespace poll {
inline constexpr auto writes_first = make_field("hdp_flush", 0, 26, 1);
inline constexpr auto function = make_field("function", 0, 28, 3);
inline constexpr auto is_memory = make_field("memory", 0, 31, 1);
inline constexpr auto polled_register = make_register_field("register", 1, 2);
inline constexpr auto written_register = make_register_field("write", 2, 2);
inline constexpr auto reference = make_field("reference", 3);
inline constexpr auto mask = make_field("mask", 4);
inline constexpr auto retry_count = make_field("retries", 5, 16, 12);
}  // namespace poll

namespace page_entries {
inline constexpr auto flags = make_field("flags", 3, 0, 64);
inline constexpr auto first_value = make_field("first", 5, 0, 64);
inline constexpr auto increment = make_field("increment", 7, 0, 64);
inline constexpr auto last_entry = make_field("entries_minus_1", 9, 0, 19);
}  // namespace page_entries

namespace write_register {
inline constexpr auto index = make_register_field("register", 1);
inline constexpr auto value = make_field("value", 2);
}  // namespace write_register
}  // namespace sdma

/// Returns null if the opcode is not modelled. The fields are those that apply to `packet`'s variant.
const packet_format* find_dma_format(std::span<const u32> packet);

/// A 3D region of `slice_count` x `row_count` x `row_bytes`. A linear copy or a fill has one row.
struct dma_transfer {
  struct surface {
    u64 address = 0;
    u64 row_pitch = 0;
    u64 slice_pitch = 0;
  };

  surface destination;
  surface source;
  std::optional<u32> fill;  ///< Replaces `source`
  u64 row_bytes = 0;
  u64 row_count = 1;
  u64 slice_count = 1;

  u64 get_byte_count() const { return row_bytes * row_count * slice_count; }
  /// Returns the address in `layout` of the transfer's byte at `byte_offset`.
  u64 get_address(const surface& layout, u64 byte_offset) const {
    const u64 row = byte_offset / row_bytes;
    return layout.address + row / row_count * layout.slice_pitch + row % row_count * layout.row_pitch +
           byte_offset % row_bytes;
  }
};

/// Decodes a copy or fill packet. Returns nullopt if it uses a feature that is not modelled. A count field holds the
/// count if `is_legacy` (before gfx9), and the count minus 1 otherwise.
std::optional<dma_transfer> decode_dma_transfer(const dma_packet& packet, bool is_legacy);

}  // namespace wave64
