#include <fmt/core.h>

#include <wave64/models/amdgpu/blocks/interrupt_ring.h>
#include <wave64/models/pci_trace.h>

namespace wave64 {
namespace {

std::string format_vmid(address_space_id space) {
  return fmt::format("{} VMID {}", space < amdgpu::multimedia_hub_spaces ? "GFXHUB" : "MMHUB", space % vmid_count);
}

std::string format_interrupt_cause(const interrupt_vector& vector) {
  namespace source = amdgpu::interrupt_source;
  switch (vector.source) {
  case source::page_fault:
    return fmt::format("page fault at {:#x}", vector.data * WAVE64_PAGE_BYTES % WAVE64_ADDRESS_LIMIT);
  case source::end_of_pipe: return "end of pipe";
  case source::bad_opcode: return "bad opcode";
  case source::sdma_trap: return "SDMA trap";
  default: return "wave message";
  }
}

}  // namespace

pci_trace::pci_trace(std::ostream& out, pci_gpu_base& gpu) : gpu_trace(out, gpu.config().cu.target), gpu_(gpu) {
  gpu.add_observer(*this);
  gpu.add_pci_observer(*this);
}

void pci_trace::config_written(const sc_core::sc_time& time, u32 offset, u32 value) {
  write_line(time, fmt::format("write configuration {:#x} = {:#x}", offset, value));
}

void pci_trace::register_accessed(const sc_core::sc_time& time, const amd_register_access& access) {
  write_line(time, fmt::format("{} {} = {:#x}{}{}", access.is_write ? "write" : "read ", format_register(access.index),
                               access.value, access.queue ? " by " + format_queue(*access.queue) : "",
                               access.is_storage ? " (storage)" : ""));
}

void pci_trace::doorbell_written(const sc_core::sc_time& time, u32 index, u64 value) {
  write_line(time, fmt::format("doorbell {:#x} = {:#x}", index, value));
}

void pci_trace::queue_mapped(const sc_core::sc_time& time, unsigned queue, address_space_id space) {
  write_line(time, fmt::format("{} mapped in {}", format_queue(queue), format_vmid(space)));
}

void pci_trace::queue_unmapped(const sc_core::sc_time& time, unsigned queue, std::size_t saved_wave_count) {
  write_line(time, fmt::format("{} unmapped{}", format_queue(queue),
                               saved_wave_count != 0 ? fmt::format("; waves saved: {}", saved_wave_count) : ""));
}

void pci_trace::interrupt_written(const sc_core::sc_time& time, const interrupt_vector& vector) {
  write_line(time, fmt::format("interrupt: {}; client={:#x} source={} ring={:#x} {} PASID {} data={:#x}",
                               format_interrupt_cause(vector), vector.client, vector.source, vector.ring,
                               format_vmid(vector.address_space), vector.pasid, vector.data));
}

void pci_trace::msi_sent(const sc_core::sc_time& time, u64 address, u32 data) {
  write_line(time, fmt::format("MSI {:#x} to {:#x}", data, address));
}

}  // namespace wave64
