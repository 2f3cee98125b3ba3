// The bytes of the LDS that a request accesses, as bit masks.
#pragma once

#include <memory>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// The LDS is tracked in lines of this many bytes, with a bit for each byte.
inline constexpr unsigned lds_line_bytes = 64;

struct lds_line_mask {
  u32 line = 0;
  u64 bytes = 0;
};

/// Calls `visit(lds_line_mask)` for the one or two lines of an element.
template <class Visitor>
void for_each_line(u32 address, unsigned size, Visitor visit) {
  const u64 bits = (u64{1} << size) - 1;
  const unsigned offset = address % lds_line_bytes;
  visit(lds_line_mask{address / lds_line_bytes, bits << offset});
  if (offset + size > lds_line_bytes)
    visit(lds_line_mask{address / lds_line_bytes + 1, bits >> (lds_line_bytes - offset)});
}

struct lds_footprint {
  std::vector<lds_line_mask> lines;
  u64 end = 0;  ///< One past the highest byte. `lines` excludes addresses beyond the maximum LDS size
};

/// Work-groups and loop iterations repeat a few address patterns, so their footprints are cached.
class lds_footprint_cache {
public:
  static constexpr u32 max_bytes = 1 << 20;

  /// The result is valid until the next call.
  const lds_footprint& get_footprint(const lane_request& request, lane_mask lanes);

private:
  struct access_key {
    lane_mask lanes = 0;
    u32 base = 0;
    i32 stride = 0;
    u8 size = 0;
    u8 elements = 0;

    bool operator==(const access_key&) const = default;
  };
  struct pattern {
    lane_dwords addresses{};
    access_key key;
    lds_footprint footprint;
  };
  static constexpr unsigned hash_bits = 12;

  void compute_footprint(pattern& entry);

  std::vector<std::unique_ptr<pattern>> patterns_{1U << hash_bits};
  std::vector<u64> line_masks_ = std::vector<u64>(max_bytes / lds_line_bytes + 1);  // All zero between calls
};

}  // namespace wave64
