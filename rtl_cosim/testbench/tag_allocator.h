// Chooses the tags of beats, which are unique among those outstanding.
#pragma once

#include <wave64/rtl_cosim/testbench/coverage.h>

namespace wave64::cosim {

inline constexpr unsigned max_tag_count = 256;

class tag_allocator {
public:
  explicit tag_allocator(unsigned tag_bits) : tag_bits_(tag_bits), mask_(static_cast<u8>((1U << tag_bits) - 1)) {}

  void set_next(u64 tag) { previous_ = static_cast<u8>(tag - 1) & mask_; }

  /// The sequential order waits for its next tag.
  bool has_free_tag(tag_order order) const {
    return order == tag_order::sequential ? !is_used_[get_successor(previous_)] : used_count_ <= mask_;
  }

  u8 allocate(tag_order order, random_generator& random, functional_coverage* coverage) {
    u8 tag = get_candidate(order, random) & mask_;
    while (is_used_[tag]) tag = get_successor(tag);
    if (coverage != nullptr) coverage->sample_tag(classify(tag));
    is_used_[tag] = true;
    ++used_count_;
    return previous_ = tag;
  }

  void release(u8 tag) {
    is_used_[tag] = false;
    --used_count_;
    last_released_ = tag;
  }

  void release_all() {
    is_used_.fill(false);
    used_count_ = 0;
  }

private:
  u8 get_successor(u8 tag) const { return static_cast<u8>(tag + 1) & mask_; }

  u8 get_candidate(tag_order order, random_generator& random) const {
    switch (order) {
    case tag_order::sequential: return get_successor(previous_);
    case tag_order::one_bit: return previous_ ^ static_cast<u8>(1U << random.next_below(tag_bits_));
    case tag_order::reuse:
      if (!is_used_[last_released_]) return last_released_;
      break;
    case tag_order::random: break;
    }
    return static_cast<u8>(random());
  }

  tag_order classify(u8 tag) const {
    if (tag == last_released_) return tag_order::reuse;
    if (tag == get_successor(previous_)) return tag_order::sequential;
    return std::has_single_bit(static_cast<u8>(tag ^ previous_)) ? tag_order::one_bit : tag_order::random;
  }

  unsigned tag_bits_;
  u8 mask_;
  u8 previous_ = mask_;
  u8 last_released_ = 0;
  unsigned used_count_ = 0;
  std::array<bool, max_tag_count> is_used_{};
};

}  // namespace wave64::cosim
