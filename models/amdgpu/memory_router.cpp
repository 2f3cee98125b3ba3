#include <utility>

#include <wave64/models/amdgpu/memory_router.h>

namespace wave64::amdgpu {

void memory_branch::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
  if (first >= size) return;
  initiator_.invalidate_direct_mem_ptr(base + first, base + std::min<u64>(last, size - 1));
  if (second_initiator != nullptr) second_initiator->invalidate_direct_mem_ptr(first, last);
}

void memory_router::set_bus_master(bool is_enabled) {
  if (std::exchange(is_bus_master_, is_enabled) != is_enabled) system.invalidate_direct_mem_ptr(0, system.size - 1);
}

/// Makes the address relative to the branch that it returns, or sets an error status and returns null.
memory_branch* memory_router::route(::tlm::tlm_generic_payload& payload) {
  memory_branch& branch = payload.get_address() >= vram.base ? vram : system;
  const u64 offset = payload.get_address() - branch.base;
  if ((&branch == &system && !is_bus_master_) || offset >= branch.size ||
      payload.get_data_length() > branch.size - offset) {
    payload.set_response_status(::tlm::TLM_ADDRESS_ERROR_RESPONSE);
    return nullptr;
  }
  payload.set_address(offset);
  return &branch;
}

void memory_router::b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  if (const memory_branch* const branch = route(payload)) branch->target->b_transport(payload, delay);
}

::tlm::tlm_sync_enum memory_router::nb_transport_fw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                                    sc_core::sc_time& delay) {
  // The initiator sends END_RESP only directly after the BEGIN_REQ that returned the response.
  if (phase == ::tlm::BEGIN_REQ) last_request_branch_ = route(payload);
  if (last_request_branch_ == nullptr) return ::tlm::TLM_COMPLETED;
  return last_request_branch_->target->nb_transport_fw(payload, phase, delay);
}

bool memory_router::get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) {
  const memory_branch* const branch = route(payload);
  if (branch == nullptr) {
    dmi.set_start_address(payload.get_address());
    dmi.set_end_address(payload.get_address());
    return false;
  }
  const bool is_granted = branch->target->get_direct_mem_ptr(payload, dmi);
  dmi.set_start_address(branch->base + dmi.get_start_address());
  dmi.set_end_address(branch->base + std::min<u64>(dmi.get_end_address(), branch->size - 1));
  return is_granted;
}

unsigned memory_router::transport_dbg(::tlm::tlm_generic_payload& payload) {
  const memory_branch* const branch = route(payload);
  return branch != nullptr ? branch->target->transport_dbg(payload) : 0;
}

}  // namespace wave64::amdgpu
