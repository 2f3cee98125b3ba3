// The tags and LRU state of a set-associative cache.
#pragma once

#include <algorithm>

#include <wave64/models/memory/cache/line_request.h>

namespace wave64 {

/// A slot holds one line. The set index is the low part of the slot index, so that adjacent lines tend to be adjacent
/// in host memory. `bytes` must be a power of two.
class tag_array {
public:
  static constexpr u32 way_count = 8;
  static constexpr u32 no_slot = ~u32{0};

  tag_array(u64 bytes, std::pmr::memory_resource& memory)
      : sets_(bytes / line_bytes / way_count, &memory),
        set_bits_(static_cast<unsigned>(std::countr_zero(sets_.size()))),
        set_mask_((1U << set_bits_) - 1) {}

  u32 get_slot_count() const { return static_cast<u32>(sets_.size()) * way_count; }

  /// XORs in the upper address bits, so that a power-of-two stride still uses every set.
  u32 get_set_index(u64 address) const {
    const u64 line = address / line_bytes;
    return static_cast<u32>((line ^ line >> set_bits_ ^ line >> 2 * set_bits_) & set_mask_);
  }
  void prefetch(u64 address) const { host_prefetch(&sets_[get_set_index(address)], 128); }

  u32 find(u64 address) const {
    const u32 set = get_set_index(address);
    u32 matches = 0;
#pragma GCC unroll 8
    for (u32 way = 0; way < way_count; ++way) matches |= u32{sets_[set].tags[way] == (address | valid_bit)} << way;
    return matches != 0 ? get_slot(set, first_lane(matches)) : no_slot;
  }

  /// Returns the least recently used slot in the set of `address` that satisfies `can_evict`, or `no_slot`.
  template <class Predicate>
  u32 find_victim(u64 address, Predicate can_evict) const {
    const u32 set = get_set_index(address);
    for (u32 lru_order = sets_[set].lru_order, n = 0; n < way_count; ++n, lru_order >>= 4) {
      if (can_evict(get_slot(set, lru_order % way_count))) return get_slot(set, lru_order % way_count);
    }
    return no_slot;
  }

  u64 get_address(u32 slot) const { return sets_[slot & set_mask_].tags[get_way(slot)] & ~valid_bit; }
  void assign(u32 slot, u64 address) { sets_[slot & set_mask_].tags[get_way(slot)] = address | valid_bit; }
  void erase(u32 slot) {
    sets_[slot & set_mask_].tags[get_way(slot)] = 0;
    sets_[slot & set_mask_].lru_order = get_lru_order_without(slot) << 4 | get_way(slot);
  }
  void touch(u32 slot) {
    sets_[slot & set_mask_].lru_order = get_lru_order_without(slot) | get_way(slot) << 4 * (way_count - 1);
  }
  void clear() { std::ranges::fill(sets_, set_state{}); }

private:
  static constexpr u64 valid_bit = 1;
  struct set_state {
    u32 lru_order = 0x76543210;  // One way index per nibble, least recently used in the lowest
    std::array<u64, way_count> tags{};
  };

  u32 get_slot(u32 set, u32 way) const { return way << set_bits_ | set; }
  u32 get_way(u32 slot) const { return slot >> set_bits_; }
  u32 get_lru_order_without(u32 slot) const {
    constexpr u32 ones = 0x11111111;
    const u32 lru_order = sets_[slot & set_mask_].lru_order;
    const u32 differences = lru_order ^ get_way(slot) * ones;
    const u32 lower_mask = (1U << (std::countr_zero((differences - ones) & ~differences & 8 * ones) - 3)) - 1;
    return (lru_order & lower_mask) | (lru_order >> 4 & ~lower_mask);
  }

  std::pmr::vector<set_state> sets_;
  unsigned set_bits_;
  u32 set_mask_;
};

}  // namespace wave64
