// Counts the passes of an access through the LDS's 32 banks of 4 bytes.
#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64 {

struct bank_passes {
  unsigned actual = 0;
  unsigned without_conflicts = 0;
};

/// Consecutive lanes are processed in groups of 128 bytes. Each distinct word of a bank takes one pass, and lanes that
/// access the same word share a pass unless the access is atomic.
class lds_banks {
public:
  bank_passes get_passes(const lane_request& request, lane_mask lanes);

private:
  /// Waves repeat a few patterns at different offsets, and comparing one is far faster than counting.
  struct pattern {
    lane_dwords offsets{};
    lane_mask lanes = 0;
    u32 access_key = 0;
    bank_passes result;
  };
  std::array<pattern, 64> pattern_cache_;
};

}  // namespace wave64
