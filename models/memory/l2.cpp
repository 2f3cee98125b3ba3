#include <wave64/models/memory/l2.h>
#include <wave64/tlm/host_simd/lane_moves.h>

namespace wave64 {

l2::l2(const sc_core::sc_module_name& name, vector_path path, const atomic_unit_factory& make_atomic_unit)
    : sc_module(name),
      moves_(lane_moves::get_for_path(path)),
      atomics_(make_atomic_unit, atomic_unit_kind::l2, memory) {}

void l2::serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay) {
  if (request.command == lane_command::atomic) return execute_atomic(payload, request, delay);
  lanes_out.b_transport(payload, request, delay);
}

[[gnu::noinline]] void l2::execute_atomic(::tlm::tlm_generic_payload& payload, lane_request& request,
                                          sc_core::sc_time& delay) {
  atomics_.send_lanes(payload, request, request.mask, moves_.find_misaligned_lanes(request, request.size), 0, delay);
}

}  // namespace wave64
