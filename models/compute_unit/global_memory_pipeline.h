// The global memory pipeline of a compute unit. It routes each lane of a flat, scratch or global access to the LDS or
// to memory.
#pragma once

#include <memory>

#include <systemc>

#include <wave64/tlm/host_simd/lane_moves.h>
#include <wave64/tlm/lane_socket.h>
#include <wave64/tlm/payload_pool.h>

namespace wave64 {

class global_memory_pipeline_timing;
class lds_timing;

/// Copies the read data and the failures of `sub_request`, whose lanes are a subset of those of `parent_request`.
void merge_results(lane_request& parent_request, const lane_request& sub_request);

class global_memory_pipeline : public lane_server, public sc_core::sc_module {
public:
  lane_target_socket requests{"requests", *this};
  lane_initiator_socket to_lds{"to_lds"};
  lane_initiator_socket to_memory{"to_memory"};
  /// The request queue and the port to the L1. It binds `to_memory`. Null in loosely timed mode.
  const std::unique_ptr<global_memory_pipeline_timing> timing;

  /// `timed_lds` is null in loosely timed mode.
  explicit global_memory_pipeline(const sc_core::sc_module_name& name, vector_path path = get_best_vector_path(),
                                  lds_timing* timed_lds = nullptr);
  ~global_memory_pipeline() override;

private:
  using sub_request_handle = payload_pool<lane_payload>::handle;

  void serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay) override;
  void serve_split(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay);
  void route_flat(lane_request& request, sc_core::sc_time& delay);
  void access_scratch(lane_request& request, lane_mask lanes, sc_core::sc_time& delay);
  void move_scratch(lane_request& request, lane_mask lanes, sc_core::sc_time& delay);
  void move_scratch_bytes(lane_request& request, lane_mask lanes, sc_core::sc_time& delay);

  sub_request_handle create_sub_request(const lane_request& parent_request, lane_mask lanes, segment space);

  const lane_moves& moves_;
  payload_pool<lane_payload> sub_requests_;
};

}  // namespace wave64
