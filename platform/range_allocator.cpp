#include <algorithm>

#include <wave64/platform/range_allocator.h>

namespace wave64 {
namespace {

std::pair<u64, u64> make_index_key(u64 first, u64 size, u64 alignment) {
  return {size - std::min(size, -first % alignment), first};
}

}  // namespace

void range_allocator::add_free_range(u64 first, u64 size) {
  if (size == 0) return;
  free_ranges_[first] = size;
  for (auto& [alignment, index] : indexes_) index.insert(make_index_key(first, size, alignment));
}

u64 range_allocator::remove_free_range(u64 first) {
  const u64 size = free_ranges_.extract(first).mapped();
  for (auto& [alignment, index] : indexes_) index.erase(make_index_key(first, size, alignment));
  return size;
}

std::optional<u64> range_allocator::allocate(u64 size, u64 alignment) {
  capacity_index& index = indexes_[alignment];
  if (index.empty()) {
    for (const auto& [first, free_size] : free_ranges_) index.insert(make_index_key(first, free_size, alignment));
  }
  const auto best_fit = index.lower_bound({size, 0});
  if (best_fit == index.end()) return std::nullopt;
  const auto [capacity, first] = *best_fit;
  const u64 padding = remove_free_range(first) - capacity;
  add_free_range(first, padding);
  add_free_range(first + padding + size, capacity - size);
  return first + padding;
}

void range_allocator::release(u64 first, u64 size) {
  if (free_ranges_.contains(first + size)) size += remove_free_range(first + size);
  const auto next = free_ranges_.lower_bound(first);
  if (next != free_ranges_.begin() && std::prev(next)->first + std::prev(next)->second == first) {
    first = std::prev(next)->first;
    size += remove_free_range(first);
  }
  add_free_range(first, size);
}

}  // namespace wave64
