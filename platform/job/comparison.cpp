#include <algorithm>
#include <cmath>
#include <cstring>

#include <wave64/platform/job/comparison.h>

namespace wave64 {
namespace {

bool is_within_tolerance(element_value actual, element_value expected_value, double tolerance) {
  if (!std::isfinite(actual) || !std::isfinite(expected_value))
    return actual == expected_value || (std::isnan(actual) && std::isnan(expected_value));
  return std::abs(actual - expected_value) <= tolerance * std::max(element_value{1}, std::abs(expected_value));
}

bool is_element_match(const job_buffer& buffer, const std::byte* actual, const std::byte* expected_value) {
  if (std::memcmp(actual, expected_value, buffer.type->size) == 0) return true;
  return buffer.tolerance &&
         is_within_tolerance(buffer.type->load(actual), buffer.type->load(expected_value), *buffer.tolerance);
}

/// Floating-point values include their bits, since different NaNs print identically.
std::string format_element(const element_type& type, const std::byte* element) {
  u64 bits = 0;
  std::memcpy(&bits, element, type.size);
  return type.format(element) + (type.is_floating_point ? fmt::format(" (0x{:0{}x})", bits, 2 * type.size) : "");
}

}  // namespace

comparison_result compare_with_expected(const job_buffer& buffer, std::span<const std::byte> result) {
  const element_type& type = *buffer.type;
  contents_reader expected(*buffer.expected, type);
  std::vector<std::byte> block(1 << 16);
  comparison_result outcome;
  for (std::size_t start = 0; start < result.size(); start += block.size()) {
    block.resize(std::min(block.size(), result.size() - start));
    expected.read(block);
    if (std::memcmp(block.data(), &result[start], block.size()) == 0) continue;
    for (std::size_t offset = 0; offset < block.size(); offset += type.size) {
      const std::byte* const actual = &result[start + offset];
      if (is_element_match(buffer, actual, &block[offset]) || ++outcome.mismatch_count > 1) continue;
      outcome.first_mismatch = fmt::format("element {} is {}, expected {}", (start + offset) / type.size,
                                           format_element(type, actual), format_element(type, &block[offset]));
    }
  }
  return outcome;
}

}  // namespace wave64
