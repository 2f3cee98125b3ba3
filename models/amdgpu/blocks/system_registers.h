// The registers outside the hubs, the interrupt ring and the queues: identification, the ROM, handshakes and the clock.
#pragma once

#include <map>

#include <wave64/models/amdgpu/block_context.h>

namespace wave64::amdgpu {

class system_registers {
public:
  explicit system_registers(block_context& context);

  void reset() { indirect_registers_.clear(); }

private:
  void define_bus_interface();
  void define_vram_access();
  void define_indirect_access();
  void define_rom();
  void define_graphics_core();

  block_context& context_;
  std::vector<u32> rom_;
  std::map<u32, u32> indirect_registers_;  ///< Storage for the registers past the BAR, by byte address
};

}  // namespace wave64::amdgpu
