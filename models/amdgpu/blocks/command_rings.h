// The command processor's registers: the gfx ring, and the hardware queue descriptors (HQDs) of the compute pipes.
#pragma once

#include <wave64/models/amdgpu/queues/queue_slots.h>

namespace wave64::amdgpu {

/// `value` is a 48-bit address divided by 256, as the trap registers hold it.
constexpr u64 to_trap_address(u64 value) { return static_cast<u64>(static_cast<i64>(value << 24) >> 16); }

class command_rings {
public:
  /// Two micro engines have four pipes each, and a pipe has eight HQDs. They are numbered in that order.
  static constexpr unsigned hqd_count = 64;

  /// `on_compute_halted` is called when the driver halts the micro engines.
  command_rings(block_context& context, queue_slots& slots, std::function<void()> on_compute_halted);

  /// Loads an HQD from an MQD and activates it, as the KIQ does. The doorbell and write pointer override the MQD's.
  void load_hqd(unsigned hqd_index, const std::array<u32, hqd::register_count>& registers, u32 doorbell, u64 write_pointer);
  /// Call it after `queue_slots::reset`.
  void reset();

private:
  struct hardware_queue {
    std::array<u32, hqd::register_count> registers{};
    std::optional<unsigned> slot;
  };

  void define_hqd_registers();
  void define_trap_registers();
  void define_graphics_ring();
  /// The HQD that GRBM_GFX_CNTL selects. With the graphics engine selected, it is one that cannot be activated.
  unsigned get_selected_index() const;
  u32 read_hqd_register(unsigned register_index) const;
  void write_hqd_register(unsigned register_index, u32 value);
  void activate(unsigned hqd_index, bool polls_write_pointer);
  void halt_compute();

  block_context& context_;
  queue_slots& slots_;
  std::function<void()> on_compute_halted_;
  u32& selection_;
  u32& scheduler_selection_;
  std::array<hardware_queue, hqd_count + 1> queues_;
  std::array<std::array<u32, 4>, vmid_count> trap_registers_{};
  std::optional<unsigned> graphics_slot_;
};

}  // namespace wave64::amdgpu
