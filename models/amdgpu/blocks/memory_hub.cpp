#include <fmt/core.h>

#include <wave64/models/amdgpu/blocks/interrupt_ring.h>
#include <wave64/models/amdgpu/blocks/memory_hub.h>
#include <wave64/models/isa/device_lookup.h>

namespace wave64::amdgpu {
namespace {

constexpr unsigned invalidation_engine_count = 18;
constexpr u32 pasid_mapping_valid = 1U << 31;

/// The aperture registers count in units of 16 MiB.
constexpr unsigned aperture_shift = 24;
constexpr u64 to_aperture_address(u32 value) { return u64{get_bits(value, 0, 24)} << aperture_shift; }
/// Where a card's video BIOS puts VRAM in VMID 0.
constexpr u32 frame_buffer_location = 0xf400;

u64 read_pair(const u32* dwords) { return combine_dwords(dwords[0], dwords[1]); }
void write_pair(u32* dwords, u64 value) {
  dwords[0] = static_cast<u32>(value);
  dwords[1] = static_cast<u32>(value >> 32);
}

/// Bit 0 is set if the page is not valid. The next three are the read, write and execute permissions that it lacks.
u32 get_permission_faults(const wave_fault& fault) {
  const u32 required = fault.access == access_kind::read ? 2 : fault.access == access_kind::fetch ? 8 : 4;
  return required | (fault.status == lane_status::forbidden ? 0 : 1);
}

}  // namespace

memory_hub::memory_hub(block_context& context, const memory_hub_description& description, address_space_id first_space,
                       std::string prefix)
    : context_(context),
      base_(description.fault_control_register),
      first_space_(first_space),
      prefix_(std::move(prefix)) {
  for (unsigned vmid = 0; vmid < vmid_count; ++vmid) define_context(vmid);
  for (unsigned engine = 0; engine < invalidation_engine_count; ++engine) define_invalidation_engine(engine);
  define_apertures(description.frame_buffer_register);
  define_fault_registers();
}

u32& memory_hub::define(u32 index, register_definition definition) {
  definition.name.insert(0, prefix_);
  return context_.registers.define(index, std::move(definition));
}

u32* memory_hub::define_pair(u32 index, const std::string& name, const std::function<void(u32)>& on_write) {
  define(index + 1, {.name = name + "_HI32", .on_write = on_write});
  return &define(index, {.name = name + "_LO32", .on_write = on_write});
}

void memory_hub::define_context(unsigned vmid) {
  const auto update = [this, vmid](u32 /*value*/) { update_layout(vmid); };
  const std::string name = fmt::format("VM_CONTEXT{}_", vmid);
  const bool is_graphics_hub = first_space_ == graphics_hub_spaces;
  contexts_.at(vmid) = {
      .control = &define(base_ + 0x39 + vmid, {.name = name + "CNTL", .on_write = update}),
      .page_table = define_pair(base_ + 0xa4 + 2 * vmid, name + "PAGE_TABLE_BASE_ADDR", update),
      .first_page = define_pair(base_ + 0xc4 + 2 * vmid, name + "PAGE_TABLE_START_ADDR", update),
      .last_page = define_pair(base_ + 0xe4 + 2 * vmid, name + "PAGE_TABLE_END_ADDR", update),
      // Another process has its own code at the same addresses.
      .pasid_mapping = &context_.registers.define(
          athub_base + (is_graphics_hub ? 0xc : 0x3d) + vmid,
          {.name = fmt::format("ATC_VMID{}_PASID_MAPPING", first_space_ + vmid),
           .on_write = [this](u32 /*value*/) { context_.services.dispatcher.invalidate_instruction_cache(); }}),
      .interrupt_pasid = &context_.registers.define(
          osssys_base + first_space_ + vmid, {fmt::format("IH_VMID_{}_LUT{}", vmid, is_graphics_hub ? "" : "_MM")})};
}

void memory_hub::define_invalidation_engine(unsigned engine) {
  const std::string name = fmt::format("VM_INVALIDATE_ENG{}_", engine);
  define(base_ + 0x4a + engine, {.name = name + "SEM", .on_read = [] { return 1; }});
  u32& acknowledgement = define(base_ + 0x6e + engine, {name + "ACK"});
  define(base_ + 0x5c + engine, {.name = name + "REQ", .on_write = [this, &acknowledgement](u32 request) {
                                   acknowledgement = get_bits(request, 0, vmid_count);
                                   invalidate(acknowledgement);
                                 }});
}

void memory_hub::define_apertures(u32 frame_buffer_register) {
  const auto update = [this](u32 /*value*/) {
    for (unsigned vmid = 0; vmid < vmid_count; ++vmid) update_layout(vmid);
  };
  const auto define_aperture = [&](int offset, const char* name, u32 reset_value) {
    return &define(frame_buffer_register + static_cast<u32>(offset),
                   {.name = name, .reset_value = reset_value, .on_write = update});
  };
  const auto last_unit = static_cast<u32>((context_.card.vram_bytes - 1) >> aperture_shift);
  frame_buffer_offset_ = define_aperture(-0x15, "MC_VM_FB_OFFSET", 0);
  frame_buffer_first_ = define_aperture(0, "MC_VM_FB_LOCATION_BASE", frame_buffer_location);
  frame_buffer_last_ = define_aperture(1, "MC_VM_FB_LOCATION_TOP", frame_buffer_location + last_unit);
  agp_last_ = define_aperture(2, "MC_VM_AGP_TOP", 0);
  agp_first_ = define_aperture(3, "MC_VM_AGP_BOT", 0xffffff);
  agp_base_ = define_aperture(4, "MC_VM_AGP_BASE", 0);
}

void memory_hub::define_fault_registers() {
  fault_status_ = &define(base_ + 4, {"VM_L2_PROTECTION_FAULT_STATUS"});
  fault_page_ = define_pair(base_ + 5, "VM_L2_PROTECTION_FAULT_ADDR");
  define(base_, {.name = "VM_L2_PROTECTION_FAULT_CNTL", .on_write = [this](u32 value) {
                   if (get_bits(value, 0, 1) != 0) *fault_status_ = 0;
                 }});
}

void memory_hub::update_layout(unsigned vmid) {
  const vm_context& vm = contexts_.at(vmid);
  const auto to_address = [](const u32* page) { return read_pair(page) * WAVE64_PAGE_BYTES % WAVE64_ADDRESS_LIMIT; };
  address_space_layout layout{.root = get_bits(*vm.control, 0, 1) != 0 ? read_pair(vm.page_table) : 0,
                              .directory_levels = get_bits(*vm.control, 1, 2),
                              .block_size = get_bits(*vm.control, 3, 4),
                              .first = to_address(vm.first_page),
                              .last = to_address(vm.last_page) + WAVE64_PAGE_BYTES - 1,
                              .local_memory_offset = vram_physical_base - to_aperture_address(*frame_buffer_offset_)};
  const auto add_aperture = [&](u32 first, u32 last, u64 physical) {
    layout.apertures.push_back(
        {to_aperture_address(first), to_aperture_address(last) + (u64{1} << aperture_shift) - 1, physical});
  };
  if (vmid == 0) {
    add_aperture(*frame_buffer_first_, *frame_buffer_last_, vram_physical_base);
    add_aperture(*agp_first_, *agp_last_, to_aperture_address(*agp_base_));
  }
  context_.translator.set_layout(static_cast<address_space_id>(first_space_ + vmid), std::move(layout));
}

void memory_hub::reset() { update_layout(0); }

void memory_hub::invalidate(u32 vmid_mask) { context_.translator.invalidate(u64{vmid_mask} << first_space_); }

void memory_hub::assign_vmid(unsigned vmid, u16 pasid, u64 page_table) {
  const vm_context& vm = contexts_.at(vmid);
  *vm.pasid_mapping = *vm.interrupt_pasid = pasid_mapping_valid | pasid;
  write_pair(vm.page_table, page_table);
  update_layout(vmid);
}

void memory_hub::release_vmid(unsigned vmid) { *contexts_.at(vmid).pasid_mapping = 0; }

void memory_hub::invalidate_pasid(u16 pasid) {
  for (unsigned vmid = 0; vmid < vmid_count; ++vmid) {
    if (*contexts_[vmid].pasid_mapping == (pasid_mapping_valid | pasid)) invalidate(1U << vmid);
  }
}

interrupt_vector memory_hub::record_fault(unsigned vmid, const wave_fault& fault, u32 hub_client) {
  const u64 page = fault.address % WAVE64_ADDRESS_LIMIT / WAVE64_PAGE_BYTES;
  const u32 permission_faults = get_permission_faults(fault);
  const bool is_atomic = fault.access == access_kind::read_write;
  const bool is_write = is_atomic || fault.access == access_kind::write;
  if (*fault_status_ != 0) {
    *fault_status_ |= 1;  // MORE_FAULTS
  } else {
    *fault_status_ = permission_faults << 4 | hub_client << 9 | u32{is_write} << 18 | u32{is_atomic} << 19 | vmid << 20;
    write_pair(fault_page_, page);
  }
  const u64 access_flag = is_write ? 0x20 : fault.access == access_kind::read ? 0x40 : 0x10;
  return {.client = first_space_ == graphics_hub_spaces ? interrupt_client::utcl2 : interrupt_client::vmc,
          .source = interrupt_source::page_fault,
          .ring = static_cast<u8>(permission_faults << 3),
          .data = page | access_flag << 32};
}

}  // namespace wave64::amdgpu
