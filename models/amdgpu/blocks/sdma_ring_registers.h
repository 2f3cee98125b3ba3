// The registers of one ring of an SDMA engine.
#pragma once

#include <wave64/models/amdgpu/queues/queue_slots.h>
#include <wave64/models/isa/device_lookup.h>

namespace wave64::amdgpu {

class sdma_ring_registers {
public:
  /// Without a `user_ring_index`, it is the kernel's ring. User rings have registers only for a driver that runs
  /// without the scheduler.
  sdma_ring_registers(block_context& context, queue_slots& slots, unsigned engine_index,
                      std::optional<unsigned> user_ring_index);
  sdma_ring_registers(const sdma_ring_registers&) = delete;
  sdma_ring_registers& operator=(const sdma_ring_registers&) = delete;

private:
  void write_control(u32 value);
  u64 get_read_index() const;

  queue_slots& slots_;
  const sdma_engine_description& engine_;
  const std::string name_;
  const bool is_kernel_ring_;
  u32* registers_ = nullptr;  ///< Indexed by the constants in `sdma_ring`
  u32* doorbell_control_ = nullptr;
  u32* doorbell_offset_ = nullptr;
  std::optional<unsigned> slot_;
};

}  // namespace wave64::amdgpu
