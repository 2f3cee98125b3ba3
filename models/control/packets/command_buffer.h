// What PM4 and SDMA processing share: the unread part of a ring or an indirect buffer, and the poll comparisons.
#pragma once

#include <optional>

#include <wave64/models/control/packets/queue_memory.h>

namespace wave64 {

/// All offsets are in bytes.
struct command_buffer {
  u64 base = 0;
  u64 offset = 0;
  u64 end = 0;
  u64 offset_mask = ~u64{0};  ///< A ring's size minus 1
  /// Set if a kernel ring runs the buffer in another address space.
  std::optional<address_space_id> address_space{};

  bool is_ring() const { return offset_mask != ~u64{0}; }
  u64 get_pending_bytes() const { return end - offset; }
  u64 get_dword_address(u64 dword_index) const { return base + ((offset + 4 * dword_index) & offset_mask); }
};

inline bool evaluate_poll_function(u64 function, u32 value, u32 reference) {
  switch (function) {
  case 0: return true;
  case 1: return value < reference;
  case 2: return value <= reference;
  case 3: return value == reference;
  case 4: return value != reference;
  case 5: return value >= reference;
  case 6: return value > reference;
  default: stop_queue(WAVE64_STOP_BAD_PACKET);
  }
}

}  // namespace wave64
