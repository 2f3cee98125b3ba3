// registers.def as a table, for the model, the trace and the generated documentation.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <wave64/models/control/registers.h>
#include <wave64/tlm/lane_types.h>

namespace wave64 {

enum class register_access : u8 { read_only, write_only, read_write };

struct register_info {
  std::string_view name;
  u32 offset;
  unsigned bits;
  register_access access;
  bool per_queue;
  std::string_view description;
};

std::span<const register_info> get_registers();

/// One byte of one register.
struct register_location {
  const register_info* info = nullptr;
  unsigned queue = 0;
  unsigned byte_offset = 0;

  /// "INTERRUPT_MASK", or "QUEUE_RING[3]".
  std::string format_name() const;
};

/// Returns the register at `offset` in a GPU with `queue_count` queues, or nullopt.
std::optional<register_location> find_register(u64 offset, unsigned queue_count = WAVE64_MAX_QUEUES);

}  // namespace wave64
