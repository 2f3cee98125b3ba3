// The 128-bit descriptor of a buffer (V#).
#pragma once

#include <wave64/models/execution/wave.h>

namespace wave64::isa {

struct buffer_resource {
  std::array<u32, 4> words;

  static buffer_resource read_from(const wave& w, slot offset) {
    return {{w.file[offset], w.file[offset + 1], w.file[offset + 2], w.file[offset + 3]}};
  }

  u64 get_base() const { return u64{words[1] & 0xffff} << 32 | words[0]; }
  u32 get_stride() const { return words[1] >> 16 & 0x3fff; }
  bool is_swizzled() const { return words[1] >> 31 != 0; }
  u32 get_record_count() const { return words[2]; }
  u32 get_destination_select(unsigned component) const { return words[3] >> 3 * component & 7; }
  u32 get_number_format() const { return words[3] >> 12 & 7; }
  u32 get_data_format() const { return words[3] >> 15 & 15; }
  /// Without the ELEMENT_SIZE field, a swizzled element has 4 bytes.
  u32 get_log2_element_size(target t) const {
    return has_feature(t, feature::buffer_element_size) ? 1 + (words[3] >> 19 & 3) : 2;
  }
  u32 get_log2_index_stride() const { return 3 + (words[3] >> 21 & 3); }
  bool adds_lane_id() const { return (words[3] >> 23 & 1) != 0; }
};

}  // namespace wave64::isa
