// A SIMD unit. It allocates wave slots and vector registers, and executes the waves that occupy them. It sends each
// vector memory instruction as a lane payload.
#pragma once

#include <algorithm>
#include <bit>
#include <memory>

#include <systemc>

#include <wave64/models/compute_unit/observed_run.h>
#include <wave64/models/compute_unit/run_context.h>
#include <wave64/models/compute_unit/scalar_unit.h>
#include <wave64/models/cu/cu_config.h>
#include <wave64/tlm/lane_socket.h>

namespace wave64 {

class compute_unit_timing;
class simd_unit_timing;

class simd_unit : private isa::wave_host, public sc_core::sc_module {
public:
  lane_initiator_socket to_lds{"to_lds"};
  lane_initiator_socket to_pipeline{"to_pipeline"};
  /// Issues the waves in approximately timed mode. Null in loosely timed mode.
  const std::unique_ptr<simd_unit_timing> timing;

  /// `unit_timing` is null in loosely timed mode.
  simd_unit(const sc_core::sc_module_name& name, const cu_config& config, scalar_unit& scalars,
            compute_unit_timing* unit_timing);
  ~simd_unit() override;

  // Wave slots. `register_count` is the number of vector registers of one wave.

  /// The number of waves that fit into an empty SIMD unit.
  static unsigned get_capacity(const cu_config& config, unsigned register_count);
  unsigned get_free_slot_count(unsigned register_count) const {
    return std::min(free_slot_count_, free_register_count_ / register_count);
  }
  /// Returns the slot's index. `get_free_slot_count(register_count)` must not be 0.
  u8 allocate_slot(unsigned register_count) {
    const auto slot_index = static_cast<u8>(std::countr_one(used_slot_mask_));
    used_slot_mask_ |= 1U << slot_index;
    --free_slot_count_;
    free_register_count_ -= register_count;
    return slot_index;
  }
  void release_slot(u8 slot_index, unsigned register_count) {
    used_slot_mask_ &= ~(1U << slot_index);
    ++free_slot_count_;
    free_register_count_ += register_count;
  }

  // Loosely timed mode

  /// Runs `w` until it has an event, or for about `instruction_budget` instructions. `wave_index` is its index in the
  /// dispatch. With a `detector`, it also stops when it polls. Returns whether it then waits for an event outside its
  /// work-group.
  bool run(isa::wave& w, u32 wave_index, u64 instruction_budget, const observed_run& observed, poll_detector* detector,
           run_context& context);
  /// Fetches and decodes the next instruction of `w`.
  void prefetch_instruction(isa::wave& w, run_context& context);

private:
  void attach(isa::wave& w, run_context& context);
  void transport_request();
  void transport_and_record_request();
  void request_yield();
  u64 synchronize_clock(isa::wave& w);

  void access_lanes() override;
  lane_status access_scalars(u64 address, array_view<std::byte> bytes, access_kind kind) override;
  cached_dmi_region get_scalar_dmi_region(u64 address) override;
  u64 get_time(isa::wave& requester, bool real_time) override;
  void poll(const isa::wave& requester, u64 pc, std::optional<u64> value) override;
  void raise_interrupt(u32 m0) override;
  void invalidate_instruction_cache() override;

  u32 used_slot_mask_ = 0;
  unsigned free_slot_count_;
  unsigned free_register_count_;

  scalar_unit& scalars_;
  run_context* context_ = nullptr;
  const isa::wave* wave_ = nullptr;
  poll_detector* detector_ = nullptr;
  std::unique_ptr<lane_payload> payload_;  // Allocated at first use
  lane_request* request_ = nullptr;
  std::atomic<bool> fence_ = false;
};

}  // namespace wave64
