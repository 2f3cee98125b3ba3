#include <fmt/core.h>

#include <wave64/models/amdgpu/blocks/sdma_ring_registers.h>

namespace wave64::amdgpu {
namespace {

constexpr u32 kernel_ring_offset = 0x80;
/// The paging ring, which the model lacks, lies between the kernel's ring and the first user ring.
constexpr u32 first_user_ring_position = 2;
constexpr u32 context_idle = 1U << 2;

}  // namespace

sdma_ring_registers::sdma_ring_registers(block_context& context, queue_slots& slots, unsigned engine_index,
                                         std::optional<unsigned> user_ring_index)
    : slots_(slots),
      engine_(context.card.device.asic.sdma_engines.at(engine_index)),
      name_(user_ring_index ? fmt::format("SDMA{}_RLC{}", engine_index, *user_ring_index)
                            : fmt::format("SDMA{}_GFX", engine_index)),
      is_kernel_ring_(!user_ring_index) {
  const u32 position = user_ring_index ? first_user_ring_position + *user_ring_index : 0;
  const u32 base = engine_.register_base + kernel_ring_offset + position * context.card.device.asic.sdma_ring_stride;
  const auto define = [&](u32 offset, register_definition definition) {
    definition.name.insert(0, name_ + "_");
    return &context.registers.define(base + offset, std::move(definition));
  };
  registers_ = define(sdma_ring::ring_control, {.name = "RB_CNTL", .on_write = [this](u32 value) { write_control(value); }});
  define(sdma_ring::ring, {"RB_BASE"});
  define(sdma_ring::ring + 1, {"RB_BASE_HI"});
  define(sdma_ring::read_index, {.name = "RB_RPTR", .on_read = [this] { return static_cast<u32>(get_read_index()); }});
  define(sdma_ring::read_index + 1,
         {.name = "RB_RPTR_HI", .on_read = [this] { return static_cast<u32>(get_read_index() >> 32); }});
  define(sdma_ring::write_index, {"RB_WPTR"});
  define(sdma_ring::write_index + 1, {.name = "RB_WPTR_HI", .on_write = [this](u32 high) {
                                        const u64 index = combine_dwords(registers_[sdma_ring::write_index], high);
                                        if (slot_) slots_.set_write_index(*slot_, index, sc_core::SC_ZERO_TIME);
                                      }});
  define(sdma_ring::read_pointer_high, {"RB_RPTR_ADDR_HI"});
  define(sdma_ring::read_pointer_low, {"RB_RPTR_ADDR_LO"});
  define(0x11, {.name = "CONTEXT_STATUS", .on_read = [this] { return slot_ ? 0 : context_idle; }});
  doorbell_control_ = define(0x12, {"DOORBELL"});
  doorbell_offset_ = define(0x2b, {"DOORBELL_OFFSET"});
}

u64 sdma_ring_registers::get_read_index() const {
  return slot_ ? slots_.get_read_index(*slot_) : read_qword({registers_, sdma_ring::register_count}, sdma_ring::read_index);
}

void sdma_ring_registers::write_control(u32 value) {
  const bool has_doorbell = get_bits(*doorbell_control_, 28, 1) != 0;
  // KFD leaves a destroyed queue's ring enabled, without its doorbell.
  const bool is_enabled = get_bits(value, 0, 1) != 0 && (is_kernel_ring_ || has_doorbell);
  if (slot_ && !is_enabled) return is_kernel_ring_ ? slots_.kill(*slot_) : slots_.preempt(*slot_);
  if (slot_ || !is_enabled) return;

  const std::span<u32, sdma_ring::register_count> registers(registers_, sdma_ring::register_count);
  ring_description ring = decode_sdma_ring(registers, engine_);
  ring.name = name_;
  ring.config.amd->is_privileged = is_kernel_ring_;
  if (is_kernel_ring_) ring.interrupt_ring_id = 0;
  if (has_doorbell) ring.set_doorbell(get_bits(*doorbell_offset_, 2, 26));
  slot_ = slots_.map(ring, [this, registers](const ring_description& unmapped) {
    slot_.reset();
    write_qword(registers, sdma_ring::read_index, unmapped.config.amd->read_index);
  });
}

}  // namespace wave64::amdgpu
