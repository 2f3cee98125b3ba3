// The target behind BAR 0, which shares the VRAM socket with the GPU's memory port.
#pragma once

#include <wave64/models/amdgpu/memory_router.h>

namespace wave64::amdgpu {

/// It converts non-blocking requests to blocking ones, so that they do not interfere with the phases of the port's.
class vram_bar_target final : public sc_core::sc_module, public ::tlm::tlm_fw_transport_if<> {
public:
  vram_bar_target(const sc_core::sc_module_name& name, const memory_branch& vram);

  void connect(::tlm::tlm_bw_nonblocking_transport_if<>& initiator) { initiator_ = &initiator; }

  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  ::tlm::tlm_sync_enum nb_transport_fw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) override;
  unsigned transport_dbg(::tlm::tlm_generic_payload& payload) override;

private:
  using SC_CURRENT_USER_MODULE = vram_bar_target;

  void serve_requests();

  const memory_branch& vram_;
  ::tlm::tlm_bw_nonblocking_transport_if<>* initiator_ = nullptr;
  ::tlm::tlm_generic_payload* request_ = nullptr;  ///< Its request phase ends with its response
  sc_core::sc_time request_time_;
  sc_core::sc_event request_event_;
  sc_core::sc_event response_end_event_;
};

}  // namespace wave64::amdgpu
