#include <utility>

#include <wave64/models/amdgpu/blocks/system_registers.h>
#include <wave64/models/amdgpu/firmware/firmware.h>

namespace wave64::amdgpu {
namespace {

/// Linux writes a few dozen.
constexpr std::size_t max_indirect_register_count = 4096;

}  // namespace

system_registers::system_registers(block_context& context) : context_(context), rom_(generate_video_bios(context.card)) {
  define_bus_interface();
  define_vram_access();
  define_indirect_access();
  define_rom();
  define_graphics_core();
}

void system_registers::define_bus_interface() {
  register_space& registers = context_.registers;
  const auto memory_mib = static_cast<u32>(context_.card.vram_bytes >> 20);
  registers.define(nbio_base + 0xc3, {.name = "RCC_CONFIG_MEMSIZE", .on_read = [memory_mib] { return memory_mib; }});
  // "SR-IOV enabled", as the physical function. In a virtual machine Linux would otherwise assume a passed-through card,
  // and call the power management block, which is absent.
  registers.define(nbio_base + 0xc5, {.name = "RCC_IOV_FUNC_IDENTIFIER", .on_read = [] { return 1U << 31; }});
  // "ASIC initialisation complete", so that the driver runs no ROM code.
  registers.define(bios_scratch_register + 7, {.name = "BIOS_SCRATCH_7", .reset_value = 1U << 9});

  // Nothing buffers the host's writes, so a flush completes at once.
  u32& flush_done = registers.define(nbio_base + 0x107, {"GPU_HDP_FLUSH_DONE"});
  registers.define(nbio_base + 0x106,
                   {.name = "GPU_HDP_FLUSH_REQ", .on_write = [&flush_done](u32 value) { flush_done |= value; }});
  registers.define(athub_base + 0xb, {.name = "ATC_VMID_PASID_MAPPING_UPDATE_STATUS", .on_read = [] { return ~0U; }});
}

void system_registers::define_vram_access() {
  u32& index_low = context_.registers.define(0, {"MM_INDEX"});
  u32& index_high = context_.registers.define(6, {"MM_INDEX_HI"});
  // Register accesses never call wait(), so this uses debug transport.
  const auto access = [this, &index_low, &index_high](::tlm::tlm_command command, u32 value) {
    const u64 offset = u64{index_high} << 31 | (index_low & 0x7ffffffc);
    if (get_bits(index_low, 31, 1) == 0 || offset >= context_.card.vram_bytes) return 0U;
    const std::span bytes = std::as_writable_bytes(std::span(&value, 1));
    burst_payload payload;
    payload.prepare({command, vram_physical_base + offset, bytes});
    if (context_.port.memory->transport_dbg(payload) == sizeof value) payload.copy_read_data(bytes);
    return value;
  };
  context_.registers.define(1, {.name = "MM_DATA",
                                .on_read = [access] { return access(::tlm::TLM_READ_COMMAND, 0); },
                                .on_write = [access](u32 value) { access(::tlm::TLM_WRITE_COMMAND, value); }});
}

void system_registers::define_indirect_access() {
  u32& address = context_.registers.define(0xe, {"PCIE_INDEX2"});
  const auto read = [this, &address] {
    const auto found = indirect_registers_.find(address);
    return found != indirect_registers_.end() ? found->second : 0;
  };
  const auto write = [this, &address](u32 value) {
    if (indirect_registers_.size() < max_indirect_register_count || indirect_registers_.contains(address))
      indirect_registers_[address] = value;
  };
  context_.registers.define(0xf, {.name = "PCIE_DATA2", .on_read = read, .on_write = write});
}

void system_registers::define_rom() {
  const u32 index = context_.card.device.asic.rom_index_register;
  u32& offset = context_.registers.define(index, {"ROM_INDEX"});
  context_.registers.define(index + 1, {.name = "ROM_DATA", .on_read = [this, &offset] {
                                          const u32 dword_index = std::exchange(offset, offset + 4) / 4;
                                          return dword_index < rom_.size() ? rom_[dword_index] : 0;
                                        }});
}

void system_registers::define_graphics_core() {
  register_space& registers = context_.registers;
  u32& selection = registers.define(gc_second_base + 0x2200, {"GRBM_GFX_INDEX"});
  registers.define(gc_base + 0x26f, {.name = "CC_GC_SHADER_ARRAY_CONFIG", .on_read = [this, &selection] {
                                       const u32 engine = get_bits(selection, 16, 8) % context_.card.get_shader_engine_count();
                                       const u32 inactive_units = ~0U << context_.card.get_compute_units_in_engine(engine);
                                       return inactive_units << 16;
                                     }});
  // The command bit clears when the RLC has obeyed it.
  registers.define(gc_second_base + 0x4c05, {.name = "RLC_SAFE_MODE", .on_read = [] { return 0; }});

  u32& clock_low = registers.define(gc_second_base + 0x4c24, {"RLC_GPU_CLOCK_COUNT_LSB"});
  u32& clock_high = registers.define(gc_second_base + 0x4c25, {"RLC_GPU_CLOCK_COUNT_MSB"});
  registers.define(gc_second_base + 0x4c26,
                   {.name = "RLC_CAPTURE_GPU_CLOCK_COUNT", .on_write = [this, &clock_low, &clock_high](u32 /*value*/) {
                      const u64 count = context_.get_clock_count(sc_core::sc_time_stamp());
                      clock_low = static_cast<u32>(count);
                      clock_high = static_cast<u32>(count >> 32);
                    }});
}

}  // namespace wave64::amdgpu
