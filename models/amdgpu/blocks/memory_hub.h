// A memory hub: the apertures, page-table registers, TLB invalidation and fault status of 16 VMIDs.
#pragma once

#include <wave64/models/amdgpu/block_context.h>
#include <wave64/models/isa/device_lookup.h>

namespace wave64::amdgpu {

/// GFXHUB translates for the compute units and the command processor, and MMHUB for the SDMA engines.
inline constexpr memory_hub_description graphics_hub_registers{gc_base + 0x847, gc_base + 0x980};

class memory_hub {
public:
  /// `prefix` starts the name of each register.
  memory_hub(block_context& context, const memory_hub_description& description, address_space_id first_space,
             std::string prefix);

  /// Call it after the registers' reset.
  void reset();
  void invalidate(u32 vmid_mask);

  /// What the scheduler's firmware writes when it assigns or releases a VMID.
  void assign_vmid(unsigned vmid, u16 pasid, u64 page_table);
  void release_vmid(unsigned vmid);
  void invalidate_pasid(u16 pasid);
  /// The PASID that interrupts from `vmid` carry.
  u16 get_interrupt_pasid(unsigned vmid) const { return static_cast<u16>(*contexts_.at(vmid).interrupt_pasid); }

  /// Latches the status of the first fault since the driver cleared it, and returns the interrupt for this one.
  interrupt_vector record_fault(unsigned vmid, const wave_fault& fault, u32 hub_client);

private:
  struct vm_context {
    u32* control = nullptr;
    // Each points to the low dword of a pair.
    u32* page_table = nullptr;
    u32* first_page = nullptr;
    u32* last_page = nullptr;
    u32* pasid_mapping = nullptr;
    u32* interrupt_pasid = nullptr;
  };

  u32& define(u32 index, register_definition definition);
  u32* define_pair(u32 index, const std::string& name, const std::function<void(u32)>& on_write = {});
  void define_context(unsigned vmid);
  void define_invalidation_engine(unsigned engine);
  void define_apertures(u32 frame_buffer_register);
  void define_fault_registers();
  void update_layout(unsigned vmid);

  block_context& context_;
  const u32 base_;
  const address_space_id first_space_;
  const std::string prefix_;
  std::array<vm_context, vmid_count> contexts_;
  u32* frame_buffer_first_ = nullptr;
  u32* frame_buffer_last_ = nullptr;
  u32* frame_buffer_offset_ = nullptr;
  u32* agp_first_ = nullptr;
  u32* agp_last_ = nullptr;
  u32* agp_base_ = nullptr;
  u32* fault_status_ = nullptr;
  u32* fault_page_ = nullptr;
};

}  // namespace wave64::amdgpu
