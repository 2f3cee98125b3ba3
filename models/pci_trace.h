// Implements the --trace log of `pci_gpu`.
#pragma once

#include <wave64/models/control/gpu_trace.h>
#include <wave64/models/pci_gpu.h>

namespace wave64 {

/// Adds AMD's registers, doorbells, queue mappings and interrupt vectors to the lines of `gpu_trace`.
class pci_trace : public gpu_trace, private pci_observer {
public:
  /// Registers itself with `gpu`, and must outlive the simulation.
  pci_trace(std::ostream& out, pci_gpu_base& gpu);

private:
  void config_written(const sc_core::sc_time& time, u32 offset, u32 value) override;
  void register_accessed(const sc_core::sc_time& time, const amd_register_access& access) override;
  void doorbell_written(const sc_core::sc_time& time, u32 index, u64 value) override;
  void queue_mapped(const sc_core::sc_time& time, unsigned queue, address_space_id space) override;
  void queue_unmapped(const sc_core::sc_time& time, unsigned queue, std::size_t saved_wave_count) override;
  void interrupt_written(const sc_core::sc_time& time, const interrupt_vector& vector) override;
  void msi_sent(const sc_core::sc_time& time, u64 address, u32 data) override;

  std::string format_queue(unsigned queue) const override { return gpu_.get_queue_name(queue); }
  std::string format_register(u32 index) const override { return gpu_.get_register_name(index); }

  const pci_gpu_base& gpu_;
};

}  // namespace wave64
