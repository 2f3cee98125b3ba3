// The form of the transactions that the GPU sends to the platform's memory.
#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// The defaults suit the most memories. Both sizes are powers of two.
struct bus_config {
  /// Addresses and lengths are multiples of this. A shorter read is widened, and a shorter write has byte enables.
  unsigned min_burst_bytes = 1;
  /// No transaction crosses a multiple of this.
  unsigned max_burst_bytes = 4096;
  /// Each length is a power of two, and each address is a multiple of the length.
  bool aligned_bursts = true;
  /// For `requester_extension`.
  u32 requester_id = 0;
};

}  // namespace wave64
