// The timing of a global memory pipeline. It queues requests, passes one in each cycle through the module's routing,
// and sends the resulting requests to the L1 under the four-phase protocol.
#pragma once

#include <wave64/models/compute_unit/global_memory_pipeline.h>
#include <wave64/models/compute_unit/timed/lds_timing.h>

namespace wave64 {

class global_memory_pipeline_timing : private phased_target, private phased_initiator, public lane_target {
public:
  lane_initiator_port to_cache;

  global_memory_pipeline_timing(global_memory_pipeline& pipeline, lds_timing& timed_lds);

  /// A socket for one more initiator. Call it during elaboration.
  lane_target_socket& add_target_port(const char* name);

private:
  static constexpr u64 queue_depth = 16;

  /// A request that the router has converted into payloads for the L1.
  struct routed_request {
    lane_arrival arrival;
    unsigned outstanding_count = 0;
    cycle completion_cycle = 0;
  };
  struct sub_request_entry {
    lane_transaction* payload = nullptr;
    u64 parent_index = 0;
  };

  cycle on_request(const lane_arrival& arrival) override;
  void on_accepted(lane_transaction& payload, cycle at_cycle) override;
  void on_response(lane_transaction& payload, cycle at_cycle) override;
  /// Receives the payloads that the router sends to memory.
  void b_transport(lane_transaction& payload, sc_core::sc_time& delay) override;

  void route_next();
  void send_completed_responses();

  timed_context& context_;
  lane_target& router_;
  lds_timing& lds_;
  std::vector<std::unique_ptr<lane_target_port>> target_ports_;
  lane_target_socket from_router_{"from_router", *this};

  fifo<lane_arrival> queue_;  // Entries beyond `queue_depth` have not been accepted
  fifo<routed_request> routed_;
  fifo<sub_request_entry> sub_requests_;
  payload_pool<lane_payload> payload_copies_;
  u64 current_index_ = 0;
  lane_mask lanes_to_memory_ = 0;
  callback_event route_event_{[this] { route_next(); }, event_rank::routing};
};

}  // namespace wave64
