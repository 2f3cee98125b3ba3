#include <utility>

#include <wave64/models/amdgpu/vram_bar_target.h>

namespace wave64::amdgpu {

vram_bar_target::vram_bar_target(const sc_core::sc_module_name& name, const memory_branch& vram)
    : sc_module(name), vram_(vram) {
  SC_THREAD(serve_requests);
}

void vram_bar_target::b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  // The BAR's size is rounded up to a power of two.
  if (payload.get_address() >= vram_.size) return payload.set_response_status(::tlm::TLM_ADDRESS_ERROR_RESPONSE);
  vram_.target->b_transport(payload, delay);
}

bool vram_bar_target::get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) {
  return vram_.target->get_direct_mem_ptr(payload, dmi);
}

unsigned vram_bar_target::transport_dbg(::tlm::tlm_generic_payload& payload) {
  return vram_.target->transport_dbg(payload);
}

::tlm::tlm_sync_enum vram_bar_target::nb_transport_fw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                                      sc_core::sc_time& delay) {
  if (phase == ::tlm::END_RESP) {
    response_end_event_.notify(delay);
    return ::tlm::TLM_COMPLETED;
  }
  if (phase == ::tlm::BEGIN_REQ) {
    request_ = &payload;
    request_time_ = sc_core::sc_time_stamp() + delay;
    request_event_.notify(sc_core::SC_ZERO_TIME);
  }
  return ::tlm::TLM_ACCEPTED;
}

void vram_bar_target::serve_requests() {
  for (;;) {
    while (request_ == nullptr) wait(request_event_);
    ::tlm::tlm_generic_payload& payload = *std::exchange(request_, nullptr);
    sc_core::sc_time delay = std::max(request_time_, sc_core::sc_time_stamp()) - sc_core::sc_time_stamp();
    b_transport(payload, delay);
    ::tlm::tlm_phase phase = ::tlm::BEGIN_RESP;
    if (initiator_->nb_transport_bw(payload, phase, delay) == ::tlm::TLM_ACCEPTED) {
      wait(response_end_event_);
    } else {
      wait(delay);
    }
  }
}

}  // namespace wave64::amdgpu
