// The loosely timed L2, shared by all compute units. It holds no data: it forwards atomics to its atomic unit and all
// other requests to the external port.
#pragma once

#include <systemc>

#include <wave64/models/memory/atomic_filter.h>
#include <wave64/tlm/vector_path.h>

namespace wave64 {

struct lane_moves;

class l2 : public lane_server, public sc_core::sc_module {
public:
  lane_target_socket requests{"requests", *this};
  lane_initiator_socket lanes_out{"lanes_out"};
  sc_core::sc_port<linear_memory_if> memory{"memory"};

  l2(const sc_core::sc_module_name& name, vector_path path, const atomic_unit_factory& make_atomic_unit);

private:
  void serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay) override;
  void execute_atomic(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay);

  const lane_moves& moves_;
  atomic_filter atomics_;
};

}  // namespace wave64
