// The request type between the L1 caches, the L2 and memory: an access to one cache line.
#pragma once

#include <wave64/models/timing/lane_phases.h>

namespace wave64 {

inline constexpr u64 line_bytes = 64;

/// Bit n corresponds to byte n of a line.
using byte_mask = u64;
inline constexpr byte_mask full_line_mask = ~byte_mask{0};

struct alignas(line_bytes) line_data : std::array<std::byte, line_bytes> {};

/// Writes only the bytes in the mask, and each aligned word with one store, since host threads may share the memory.
void copy_bytes(std::byte* destination, const std::byte* source, byte_mask bytes);

/// The lanes of a request that access one line.
struct line_access {
  u64 address = 0;  ///< Virtual
  lane_mask lanes = 0;
};

/// Tracks a cache's outstanding misses (MSHRs). Entries are freed in FIFO order.
struct mshr_tracker {
  unsigned outstanding_count = 0;
  fifo<cycle> completion_cycles;  ///< Of the misses that have received a response

  void record_response(cycle at_cycle) {
    --outstanding_count;
    completion_cycles.push(at_cycle);
  }
  /// Returns the first cycle >= `at_cycle` with a free entry. Requires `outstanding_count < limit`.
  cycle reserve_entry(cycle at_cycle, unsigned limit) {
    while (!completion_cycles.empty() && outstanding_count + completion_cycles.size() >= limit)
      at_cycle = std::max(at_cycle, completion_cycles.pop());
    return at_cycle;
  }
};

struct line_request;

class line_receiver {
public:
  virtual ~line_receiver() = default;
  virtual void receive(line_request& request) = 0;
};

/// A request is forwarded by a direct call, with `timestamp` as its timing annotation, wherever that cannot reorder
/// accesses. It is scheduled as an event only after a random delay or a deferred memory response.
struct line_request final : timed_event {
  line_receiver* destination = nullptr;
  line_receiver* sender = nullptr;
  line_request* merged_requests = nullptr;  ///< In the L1: loads merged into this miss
  line_request* next_waiter = nullptr;      ///< In the L2: the next request waiting for the same fill

  lane_command command = lane_command::load;
  lane_status status = lane_status::ok;
  bool bypasses_l2 = false;
  bool is_streaming = false;  ///< Non-temporal: no reuse is expected
  u8 die = 0;
  address_space_id address_space = 0;  ///< For a write-back, that of the line's last store
  u8 outstanding_bursts = 0;           ///< At the memory port
  u32 slot = 0;                        ///< In the sender's cache
  cycle timestamp = 0;
  u64 physical = 0;
  /// A store with `bytes == 0` is a fence: it completes when all earlier stores have reached memory.
  byte_mask bytes = 0;

  lane_transaction* payload = nullptr;
  lane_request* lanes = nullptr;
  line_access access;
  u64 transaction_index = 0;  ///< The payload's index in the L1's transaction FIFO
  u32 tlb_epoch = 0;          ///< The port's TLB invalidation count at translation
  u32 epoch = 0;              ///< The L2's invalidation count on arrival

  line_data data;

  void fire() override { destination->receive(*this); }

  void schedule_delivery(event_queue& events, line_receiver& receiver, cycle arrival_cycle) {
    destination = &receiver;
    events.schedule(*this, timestamp = arrival_cycle);
  }
  /// The request may have been released when this returns.
  void respond() { sender->receive(*this); }
};

}  // namespace wave64
