// Detects a wave that polls: it repeats the same reads, and they return the same values.
#pragma once

#include <array>
#include <optional>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// A loop whose registers depend only on memory and the clock, so that skipping iterations changes no result.
struct stateless_loop {
  u64 analysis_cycle = 0;
  /// The first cycle in which the clock changes its control flow, if there is one.
  std::optional<u64> exit_cycle;
  bool reads_memory = false;
};

/// One for each wave. A false positive costs only time, since a wave may yield anywhere.
class poll_detector {
public:
  struct polling_loop {
    u64 iterations = 0;
    u64 instructions = 0;  ///< In the last iteration
    /// It reads a clock, or reads memory coherently with other work-groups.
    bool is_coherent = false;
    std::optional<stateless_loop> stateless;
    u64 next_yield_iteration = 1;
    u64 next_analysis_iteration = 8;
  };
  /// Since the last access that was not a repetition.
  polling_loop loop;

  // Both return whether the wave should yield. `instructions` is the wave's count so far.
  bool record_access(const lane_request& request, u64 instructions);
  bool record_scalar_read(u64 pc, u64 value, u64 instructions);

  /// Whether the wave has made an access that was not a repetition since the last call.
  bool consume_progress();
  /// Call it when a new wave starts.
  void reset() { restart(0, 0); }

private:
  struct entry {
    u32 key = 0;  ///< A hash of the PC, lanes and address, or 0 if the entry is free
    u32 value = 0;
  };
  struct access {
    u32 key;
    u32 value;
    bool is_write;
    bool is_coherent;
  };

  bool record(const access& current, u64 instructions);
  entry& find_entry(u32 key);
  void restart(u32 key, u64 instructions);

  std::array<entry, 1024> table_{};
  unsigned entry_count_ = 0;
  unsigned accesses_since_new_key_ = 0;
  bool has_progress_ = false;

  // Brent's cycle detection: an iteration ends whenever the access `anchor_` recurs.
  u32 anchor_ = 0;
  u64 anchor_instructions_ = 0;
  u64 anchor_distance_ = 0;
  u64 max_anchor_distance_ = 1;
};

}  // namespace wave64
