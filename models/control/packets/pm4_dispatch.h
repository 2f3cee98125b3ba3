// The COMPUTE_ registers, which SET_SH_REG writes and DISPATCH_DIRECT turns into a launch.
#pragma once

#include <wave64/models/compute_unit/launch.h>

namespace wave64 {

class compute_registers {
public:
  /// Executes a SET_SH_REG packet. It stops the queue at a register of a graphics stage.
  void write(std::span<const u32> packet);
  /// Completes `launch` for a DISPATCH_DIRECT packet.
  kernel_launch complete_launch(kernel_launch launch, std::span<const u32> packet) const;

private:
  u64 read_address(unsigned index) const;

  std::array<u32, 0x80> values_{};  ///< From COMPUTE_DISPATCH_INITIATOR
};

}  // namespace wave64
