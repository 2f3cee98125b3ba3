// Functional coverage, sampled at the ports.
#pragma once

#include <wave64/rtl_cosim/coverage/coverage_database.h>
#include <wave64/rtl_cosim/operation_set.h>
#include <wave64/rtl_cosim/testbench/traffic.h>
#include <wave64/rtl_cosim/unit_kind.h>

namespace wave64::cosim {

/// What a reset interrupts.
struct reset_conditions {
  bool is_busy = false;
  bool has_request = false;
  bool has_stalled_response = false;
  bool has_outstanding_read = false;
  bool has_stalled_write = false;
};

class functional_coverage {
public:
  /// The pipeline distances at which the built-in units forward.
  static constexpr unsigned max_forwarding_distance = 3;

  /// `stalled` is true if the unit saw backpressure during the transaction.
  void sample_transaction(const transaction& completed, bool stalled);
  /// A word was read before the result of an earlier read of it, `distance` reads ago, had been written.
  void sample_stale_read(unsigned distance);
  void sample_in_flight_count(unsigned count) { ++in_flight_.at(std::min<std::size_t>(count, in_flight_.size()) - 1); }
  /// `relation` is the order that the tag would have in common with its predecessors.
  void sample_tag(tag_order relation) { ++tags_.at(static_cast<std::size_t>(relation)); }
  void sample_transfer(channel port, u64 stall_cycles, bool has_waited_for_valid);
  void sample_latency(u64 cycle_count) { ++latencies_.at(classify_delay(cycle_count)); }
  void sample_gap(u64 cycle_count) { ++gaps_.at(classify_delay(cycle_count)); }
  void sample_reset(const reset_conditions& conditions);
  /// The first lane of an episode addresses the word that was written last, whose value has changed since.
  void sample_external_write(bool follows_reset) { ++external_writes_.at(follows_reset ? 1 : 0); }
  /// An episode completed `transaction_count` transactions, and `count_since_reset` have completed since the last
  /// reset.
  void sample_episode(u64 transaction_count, u64 count_since_reset);

  /// The bins that apply to a unit of this kind with these operations.
  std::vector<coverage_group> get_groups(atomic_unit_kind kind, operation_set operations) const;

private:
  template <class T>
  using per_width = std::array<T, 2>;
  using by_stall = std::array<u64, 2>;
  using by_collision = std::array<by_stall, 3>;
  using by_return = std::array<by_collision, 2>;
  using by_delay = std::array<u64, 6>;

  static std::size_t classify_delay(u64 cycle_count);
  void add_operation_groups(std::vector<coverage_group>& groups, operation_set operations) const;

  std::array<per_width<by_return>, atomic_op_count> cross_{};
  std::array<per_width<std::array<u64, 4>>, atomic_op_count> denormals_{};
  std::array<u64, 3> masks_{};
  std::array<u64, max_forwarding_distance> forwarding_{};
  std::array<u64, 4> in_flight_{};
  std::array<u64, all_tag_orders.size()> tags_{};
  std::array<by_delay, all_channels.size()> stalls_{};
  std::array<u64, all_channels.size()> waits_{};
  by_delay latencies_{};
  by_delay gaps_{};
  std::array<u64, 6> resets_{};
  std::array<u64, 2> external_writes_{};
  std::array<u64, 2> episode_lengths_{};
  std::array<u64, 3> runs_{};
};

}  // namespace wave64::cosim
