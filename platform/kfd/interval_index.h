// Finds the values whose address ranges overlap a given range. The ranges may overlap each other.
#pragma once

#include <bit>
#include <map>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64::kfd {

/// Ranges are grouped by the power of two of their size, which bounds how far below a query an overlapping one starts.
template <class Value>
class interval_index {
public:
  void insert(u64 first, u64 size, Value value) { size_classes_[std::bit_ceil(size)][{first, value}] = size; }
  void erase(u64 first, u64 size, Value value) { size_classes_[std::bit_ceil(size)].erase({first, value}); }

  std::vector<Value> find_overlapping(u64 first, u64 size) const {
    std::vector<Value> values;
    const u64 end = first + std::min(size, ~first);
    for (const auto& [max_size, ranges] : size_classes_) {
      for (auto range = ranges.lower_bound({first - std::min(first, max_size), Value{}});
           range != ranges.end() && range->first.first < end; ++range) {
        if (range->first.first + range->second > first) values.push_back(range->first.second);
      }
    }
    return values;
  }

private:
  std::map<u64, std::map<std::pair<u64, Value>, u64>> size_classes_;  ///< Sizes by (first address, value)
};

}  // namespace wave64::kfd
