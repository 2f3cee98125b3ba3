// Routes the GPU's memory port to VRAM or to the system bus.
#pragma once

#include <systemc>
#include <tlm>

#include <wave64/models/amdgpu/card.h>

namespace wave64::amdgpu {

/// The backward path from one of the two memories, which sees addresses relative to `base`.
class memory_branch final : public ::tlm::tlm_bw_transport_if<> {
public:
  memory_branch(::tlm::tlm_bw_transport_if<>& initiator, u64 base_address, u64 byte_count)
      : base(base_address), size(byte_count), initiator_(initiator) {}

  const u64 base;
  const u64 size;
  ::tlm::tlm_fw_transport_if<>* target = nullptr;
  /// Another initiator that holds DMI pointers from this memory, if any.
  ::tlm::tlm_bw_direct_mem_if* second_initiator = nullptr;

  ::tlm::tlm_sync_enum nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override {
    return initiator_.nb_transport_bw(payload, phase, delay);
  }
  void invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) override;

private:
  ::tlm::tlm_bw_transport_if<>& initiator_;
};

/// Its initiator ends each response phase at once, so the two memories' responses need no arbitration.
class memory_router final : public ::tlm::tlm_fw_transport_if<> {
public:
  memory_router(::tlm::tlm_bw_transport_if<>& initiator, u64 vram_bytes)
      : system(initiator, 0, vram_physical_base), vram(initiator, vram_physical_base, vram_bytes) {}

  memory_branch system;
  memory_branch vram;

  /// Accesses to the system bus fail while this is false.
  void set_bus_master(bool is_enabled);

  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
  ::tlm::tlm_sync_enum nb_transport_fw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                       sc_core::sc_time& delay) override;
  bool get_direct_mem_ptr(::tlm::tlm_generic_payload& payload, ::tlm::tlm_dmi& dmi) override;
  unsigned transport_dbg(::tlm::tlm_generic_payload& payload) override;

private:
  memory_branch* route(::tlm::tlm_generic_payload& payload);

  memory_branch* last_request_branch_ = nullptr;
  bool is_bus_master_ = false;
};

}  // namespace wave64::amdgpu
