// The latest stalls, slow reads, gaps and resets, for the report of a failure.
#pragma once

#include <array>
#include <string>

#include <wave64/tlm/lane_types.h>

namespace wave64::cosim {

enum class event_kind : u8 { stall, latency, gap, reset };

struct bench_event {
  event_kind kind = event_kind::stall;
  std::string_view signal{};
  u64 first_cycle = 0;
  u64 cycle_count = 0;
};

class event_log {
public:
  /// Replaces an earlier version of the same event, so a stall can be logged while it lasts. `sequence_number` is what
  /// the call for that version returned.
  u64 add(const bench_event& event, u64 sequence_number = 0) {
    if (sequence_number == 0 || count_ - sequence_number >= events_.size()) sequence_number = ++count_;
    events_[sequence_number % events_.size()] = event;
    return sequence_number;
  }

  /// A line for each signal: its longest event that ended in `first_cycle` or later.
  std::string format_since(u64 first_cycle) const;

private:
  std::array<bench_event, 256> events_{};
  u64 count_ = 0;
};

}  // namespace wave64::cosim
