#include <algorithm>

#include <wave64/models/compute_unit/timed/lds_banks.h>

namespace wave64 {
namespace {

constexpr unsigned bank_count = 32;

/// A wide access covers 2^`shift` bytes of adjacent banks, which then act as one bank.
bank_passes count_passes(const lane_dwords& offsets, lane_mask lanes, unsigned shift, bool can_broadcast) {
  const unsigned group_lanes = bank_count * 4 >> shift;
  bank_passes result;
  std::array<std::array<u32, bank_count>, bank_count> words;
  for (unsigned first = 0; first < wave_size; first += group_lanes) {
    std::array<u8, bank_count> counts{};
    const lane_mask group = lanes & lowest_lanes(group_lanes) << first;
    for (const unsigned lane : lanes_of(group)) {
      const u32 word = offsets[lane] >> shift;
      const u32 bank = word & (group_lanes - 1);
      const std::span seen = std::span(words[bank]).first(can_broadcast ? counts[bank] : 0);
      if (std::ranges::find(seen, word) == seen.end()) words[bank][counts[bank]++] = word;
    }
    result.actual += std::ranges::max(counts);
    result.without_conflicts += group != 0 ? 1 : 0;
  }
  return result;
}

}  // namespace

bank_passes lds_banks::get_passes(const lane_request& request, lane_mask lanes) {
  const auto shift = static_cast<unsigned>(std::countr_zero(4 * std::bit_ceil(request.dwords_per_element())));
  const bool can_broadcast = request.command != lane_command::atomic;
  const lane_dwords& low = request.addresses.low;
  // Offsetting all lanes by a multiple of the word size only rotates the banks.
  const u32 anchor = low[first_lane(lanes)];
  const u32 origin = anchor - ((anchor + static_cast<u32>(request.addresses.base)) & ((1U << shift) - 1));
  lane_dwords offsets;
  for (unsigned lane = 0; lane < wave_size; ++lane) offsets[lane] = low[lane] - origin;

  const u32 access_key = 2 * shift + (can_broadcast ? 1 : 0);
  const u64 hash = (lanes + access_key + (u64{offsets[1]} << 8) + (u64{offsets[63]} << 24)) * 0x9e3779b97f4a7c15;
  pattern& cached = pattern_cache_[hash >> 58];
  if (cached.lanes != lanes || cached.access_key != access_key || cached.offsets != offsets) {
    cached = {offsets, lanes, access_key, count_passes(offsets, lanes, shift, can_broadcast)};
  }
  return {cached.result.actual * request.elements, cached.result.without_conflicts * request.elements};
}

}  // namespace wave64
