// Orders the GPU's timestamps with the host's clock, while durations stay simulated.
#pragma once

#include <deque>
#include <functional>

#include <wave64/platform/machine.h>

namespace wave64::kfd {

/// CLOCK_BOOTTIME, which is ROCm's system clock.
u64 read_host_nanoseconds();

/// A queue's clock is simulated time plus an offset, which grows between packets so that no packet starts before its
/// submission. The caller simulates for at most `get_slack`, so that no queue's clock runs ahead of the host's.
class queue_clocks final : private gpu_observer {
public:
  /// `peek_doorbell` returns a queue's doorbell value, if it has been rung since the last `record_doorbell`.
  queue_clocks(machine& host, std::function<std::optional<u64>(u32 slot)> peek_doorbell);

  /// The host's time at GPU timestamp 0. Any thread may call this.
  u64 get_epoch() const { return epoch_; }

  void reset_queue(u32 slot, const wave64_ring& ring);
  void record_doorbell(u32 slot, u64 value);
  /// Sets all clocks to the host's time. No kernel or copy may be in flight.
  void synchronize_with_host();

  /// Whether `next_packet` is likely the first of two events around a kernel: a barrier that only sets a signal.
  /// Directly after a dispatch, such a barrier is the second event or a host synchronization.
  bool may_start_interval(u32 slot, const wave64_packet& next_packet) const;

  /// The lag of the most advanced queue clock behind the host's clock.
  sc_core::sc_time get_slack() const;
  u64 get_started_packet_count() const { return started_packet_count_; }

private:
  /// The packets below `end_index` were in the ring at GPU timestamp `time`.
  struct submission {
    u64 end_index = 0;
    u64 time = 0;
  };
  struct queue_clock {
    wave64_ring ring{};
    u64 offset = 0;
    bool has_dependency = false;  ///< The current packet waits for memory that another queue may write
    bool follows_dispatch = false;
    std::optional<u64> last_doorbell{};
    std::deque<submission> submissions{};
  };

  void aql_packet_started(const sc_core::sc_time& when, unsigned slot, u64 index,
                          array_view<const u32> packet) override;
  void dma_packet_started(const sc_core::sc_time& when, unsigned slot, u64 index,
                          array_view<const u32> packet) override;

  u64 read_timestamp() const { return read_host_nanoseconds() - epoch_; }
  u64 get_submission_time(u32 slot, u64 index);
  void start_packet(const sc_core::sc_time& when, u32 slot, u64 index, bool has_dependency);
  void raise_offset(u32 slot, u64 offset);

  machine& machine_;
  std::function<std::optional<u64>(u32)> peek_doorbell_;
  const u64 epoch_ = read_host_nanoseconds();
  std::vector<queue_clock> clocks_;  ///< By slot
  u64 max_offset_ = 0;
  u64 started_packet_count_ = 0;
};

}  // namespace wave64::kfd
