// HSAIL-style memory operations, with which a test bench drives the memory system without a kernel.
#pragma once

#include <wave64/tlm/lane_socket.h>
#include <wave64/tlm/payload_pool.h>
#include <wave64/tlm/timing_style.h>

namespace wave64::hsail {

enum class segment : u8 { global, group, private_, spill, kernarg, readonly, flat };

/// The segment bases of the initiator's wavefront. An address is relative to the base of its segment.
struct segment_map : segment_layout {
  segment_map() {
    group_size = 64 * 1024;
    group_aperture = 1 << 16;
    scratch_aperture = 2 << 16;
  }

  address_space_id address_space = 0;
  u32 spill_offset = 0;  ///< The spill segment follows the private one in a work-item's scratch
  u64 kernarg_base = 0;
  u64 readonly_base = 0;
};

/// Lane n of `lanes` accesses `size` bytes (1, 2, 4 or 8) at `address + n * stride`.
struct operation {
  hsail::segment segment = segment::global;
  u64 address = 0;
  memory_order order = memory_order::relaxed;
  memory_scope scope = memory_scope::work_item;
  u8 size = 4;
  lane_mask lanes = 1;
  u32 stride = 0;
};

struct lane_values : std::array<u64, wave_size> {
  lane_values() : array{} {}
  /// Broadcasts `value` to all lanes.
  lane_values(u64 value) { fill(value); }
};

struct result {
  lane_values values;
  lane_mask failed = 0;
  lane_status status = lane_status::ok;  ///< Of the lowest lane that failed
};

/// Models one wavefront, and must be called from a single SystemC thread. An operation that HSAIL forbids, such as a
/// store to `kernarg` or a load with release order, throws std::invalid_argument.
class initiator : public sc_core::sc_module, private lane_responses {
public:
  lane_initiator_socket socket{"socket"};
  segment_map segments;

  initiator(const sc_core::sc_module_name& name, timing_style style);

  result load(const operation& access);
  /// May return before the store completes. `drain` returns its status.
  void store(const operation& access, const lane_values& values);
  /// Returns the old values. `atomic_op` defines the operands `data` and `second`.
  result atomic(const operation& access, atomic_op op, const lane_values& data, const lane_values& second = {});
  void fence(memory_order order, memory_scope scope);
  /// Converts a segment address to a flat address.
  u64 address_of(segment address_segment, u64 address) const;

  /// Waits for all outstanding stores. Returns the first store failure since the last call, or `ok`.
  lane_status drain();

private:
  using request_handle = payload_pool<lane_payload>::handle;

  ::tlm::tlm_sync_enum nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;

  request_handle create_request(const operation& access, lane_command command);
  result execute_request(const operation& access, request_handle payload);
  void send(lane_payload& payload);
  void complete_request(::tlm::tlm_generic_payload& payload);
  void await_responses();

  timing_style style_;
  payload_pool<lane_payload> payloads_;
  ::tlm::tlm_generic_payload* pending_request_ = nullptr;
  unsigned outstanding_count_ = 0;
  lane_status store_status_ = lane_status::ok;
  sc_core::sc_time accept_time_;
  sc_core::sc_time response_time_;
  sc_core::sc_event progress_event_;
};

}  // namespace wave64::hsail
