// A best-fit allocator for subranges of an address range.
#pragma once

#include <map>
#include <optional>
#include <set>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// Both operations take logarithmic time in the number of free ranges, for each alignment that has been used.
class range_allocator {
public:
  range_allocator(u64 first, u64 size) : free_ranges_{{first, size}} {}

  /// Returns the lowest aligned address in the smallest free range that fits. `alignment` is a power of two.
  std::optional<u64> allocate(u64 size, u64 alignment);
  void release(u64 first, u64 size);

private:
  /// The free ranges as (capacity after alignment, first address).
  using capacity_index = std::set<std::pair<u64, u64>>;

  void add_free_range(u64 first, u64 size);
  /// Returns the range's size.
  u64 remove_free_range(u64 first);

  std::map<u64, u64> free_ranges_;         ///< Sizes by first address
  std::map<u64, capacity_index> indexes_;  ///< By alignment
};

}  // namespace wave64
