// The PCI function: it connects the register blocks, and decodes accesses to the configuration space and the BARs.
#pragma once

#include <deque>

#include <wave64/models/amdgpu/blocks/sdma_ring_registers.h>
#include <wave64/models/amdgpu/blocks/system_registers.h>
#include <wave64/models/amdgpu/config_space.h>
#include <wave64/models/amdgpu/memory_router.h>
#include <wave64/models/amdgpu/queues/scheduler_packets.h>

namespace wave64::amdgpu {

class device final : private privileged_port {
public:
  /// `port_initiator` is the backward path of `context.port`.
  device(block_context context, ::tlm::tlm_bw_transport_if<>& port_initiator);

  /// Its two targets, and `msi_target`, must be set by the end of elaboration.
  memory_router memory;
  ::tlm::tlm_blocking_transport_if<>* msi_target = nullptr;

  // None of these calls `wait()`.
  void access_config(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void access_doorbells(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void access_registers(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay);
  void reset();

  block_context& get_context() { return context_; }
  const config_space& get_config_space() const { return config_; }
  queue_slots& get_slots() { return slots_; }

private:
  u32 read_register(unsigned queue, u32 index) override;
  void write_register(unsigned queue, u32 index, u32 value) override;
  bool execute_scheduler_packet(std::span<const u32> packet, queue_memory& queue) override;

  u32 access_register(amd_register_access access, const sc_core::sc_time& time);
  void write_doorbell(u32 index, const sc_core::sc_time& delay);
  void send_msi(sc_core::sc_time& delay);

  block_context context_;
  config_space config_{context_.card};
  system_registers system_{context_};
  std::array<memory_hub, 2> hubs_;
  interrupt_ring interrupts_{"interrupt_ring", context_, [this](sc_core::sc_time& delay) { send_msi(delay); }};
  queue_slots slots_{context_, hubs_, interrupts_};
  run_list_scheduler scheduler_{"scheduler", context_, hubs_, slots_};
  command_rings rings_{context_, slots_, [this] { scheduler_.reset(); }};
  std::deque<sdma_ring_registers> sdma_rings_;
  std::vector<u32> doorbells_ = std::vector<u32>(doorbell_bar_bytes / 4);
  payload_pool<burst_payload> msi_payloads_;
};

}  // namespace wave64::amdgpu
