// Tracks a wave's outstanding loads until an s_waitcnt covers them.
#pragma once

#include <vector>

#include <wave64/models/debug/finding.h>
#include <wave64/models/execution/ir/micro_op.h>

namespace wave64 {

class wait_counts {
public:
  /// Checks and records the wave's next instruction. `accessed_lds` marks a flat instruction that increments both
  /// counters.
  std::optional<finding> issue(const isa::decoded_instruction& next, bool accessed_lds);

  auto operator<=>(const wait_counts&) const = default;

private:
  /// Vector memory and the LDS each respond in order. Only a count of 0 covers an unordered access.
  enum class channel : u8 { vector_memory, lds, unordered };

  struct pending_load {
    const isa::decoded_instruction* load = nullptr;
    channel load_channel = channel::unordered;
    unsigned younger_count = 0;  ///< Instructions issued to the same channel after it

    auto operator<=>(const pending_load&) const = default;
  };

  std::optional<finding> find_early_use(const isa::instruction& next, channel load_channel) const;
  void apply_waitcnt(const isa::instruction& waitcnt);
  void enqueue_access(const isa::decoded_instruction& next, channel load_channel);

  std::vector<pending_load> pending_;
};

}  // namespace wave64
