#include <gmock/gmock.h>

#include <wave64/platform/kfd/interval_index.h>
#include <wave64/tests/support/property.h>

namespace wave64::test {
namespace {

using first_and_size = std::pair<u64, u64>;

/// Inserts `value` with `range`, or erases `value` if it is present. Then looks up `query`.
struct index_operation {
  u64 value;
  first_and_size range, query;

  friend std::ostream& operator<<(std::ostream& out, const index_operation& operation) {
    return out << "toggle " << operation.value << " at " << testing::PrintToString(operation.range) << " and find "
               << testing::PrintToString(operation.query);
  }
};

first_and_size draw_range() { return {draw_below(1000), 1 + draw_below(u64{1} << draw_below(10))}; }
index_operation draw_index_operation() { return {draw_below(100), draw_range(), draw_range()}; }

void check_index_operations(const std::vector<index_operation>& operations) {
  kfd::interval_index<u64> index;
  std::map<u64, first_and_size> ranges;
  for (const index_operation& operation : operations) {
    const auto [entry, is_new] = ranges.try_emplace(operation.value, operation.range);
    if (is_new) {
      index.insert(entry->second.first, entry->second.second, entry->first);
    } else {
      index.erase(entry->second.first, entry->second.second, entry->first);
      ranges.erase(entry);
    }
    const auto [first, size] = operation.query;
    std::vector<u64> expected;
    for (const auto& [value, range] : ranges) {
      if (range.first < first + size && first < range.first + range.second) expected.push_back(value);
    }
    std::vector<u64> actual = index.find_overlapping(first, size);
    std::ranges::sort(actual);
    ASSERT_EQ(actual, expected);
  }
}

TEST(IntervalIndex, FindsTheSameRangesAsALinearSearch) {
  check_property(30, +[] { return draw_sequence(200, draw_index_operation); }, check_index_operations);
}

}  // namespace
}  // namespace wave64::test
