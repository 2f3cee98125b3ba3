// Tracks which bytes of a wave's scratch were written.
#pragma once

#include <vector>

#include <wave64/models/debug/finding.h>

namespace wave64 {

class scratch_shadow {
public:
  /// `address` is the wave's base in global memory, and `bytes` the size per lane.
  void reset(u64 address, u32 bytes);

  /// For lanes of a scratch or flat instruction, or of a buffer instruction that points into the dispatch's scratch.
  /// `is_uniform_address` means that the addressing mode gives all lanes the same offset.
  std::optional<finding> record_access(const lane_request& request, lane_mask lanes, bool is_uniform_address);

private:
  using lane_offsets = std::array<u32, wave_size>;

  lane_offsets get_offsets(const lane_request& request) const;
  /// Returns the lanes that accessed only unwritten bytes.
  lane_mask update_shadow(const lane_offsets& offsets, lane_mask lanes, unsigned size, bool is_write);

  u64 address_ = 0;
  u32 bytes_ = 0;
  /// In the swizzled scratch layout, with one entry per lane and dword, and one bit per byte.
  std::vector<u8> written_;
};

}  // namespace wave64
