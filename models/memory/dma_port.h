#pragma once

#include <span>

#include <wave64/tlm/linear_memory.h>

namespace wave64 {

struct dma_result {
  lane_status status = lane_status::ok;
  u64 failed_address = 0;
};

/// The path of DMA copies and fills in approximately timed mode.
class dma_port {
public:
  virtual ~dma_port() = default;
  /// Calls `wait()`. `command` is a load or a store.
  virtual dma_result transfer(lane_command command, address_space_id space, u64 address, std::span<std::byte> bytes,
                              sc_core::sc_time& delay) = 0;
};

}  // namespace wave64
