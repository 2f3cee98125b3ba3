#include <algorithm>
#include <utility>

#include <wave64/models/debug/sanitizer/lds_footprint.h>

namespace wave64 {

const lds_footprint& lds_footprint_cache::get_footprint(const lane_request& request, lane_mask lanes) {
  constexpr u64 hash_multiplier = 0x9e3779b97f4a7c15;
  const lane_dwords& addresses = request.addresses.low;
  const access_key key{lanes, static_cast<u32>(request.addresses.base), request.element_stride, request.size,
                       request.elements};
  const u64 first_and_last =
      u64{addresses[first_lane(lanes)]} << 32 | addresses[static_cast<unsigned>(std::bit_width(lanes)) - 1];
  const u64 hash =
      ((first_and_last * hash_multiplier >> 20 ^ request.origin.pc) * hash_multiplier >> 20 ^ lanes ^ lanes >> 29) *
      hash_multiplier;
  std::unique_ptr<pattern>& cached = patterns_[hash >> (64 - hash_bits)];
  if (!cached) cached = std::make_unique<pattern>();
  if (cached->key != key || cached->addresses != addresses) {
    cached->key = key;
    cached->addresses = addresses;
    compute_footprint(*cached);
  }
  return cached->footprint;
}

void lds_footprint_cache::compute_footprint(pattern& entry) {
  const access_key key = entry.key;
  std::array<u32, 2 * 4 * wave_size + 1> touched_lines;  // NOLINT(*-member-init): filled up to `count`
  std::size_t count = 0;
  u32 max_address = 0;
  for (u32 element = 0; element < key.elements; ++element) {
    const u32 base = key.base + static_cast<u32>(key.stride) * element;
    for (const unsigned lane : lanes_of(key.lanes)) {
      const u32 address = base + entry.addresses[lane];
      max_address = std::max(max_address, address);
      if (address >= max_bytes) continue;
      for_each_line(address, key.size, [&](lds_line_mask line_mask) {
        touched_lines[count] = line_mask.line;
        count += line_masks_[line_mask.line] == 0 ? 1U : 0U;
        line_masks_[line_mask.line] |= line_mask.bytes;
      });
    }
  }
  entry.footprint.end = u64{max_address} + key.size;
  entry.footprint.lines.resize(count);
  for (std::size_t n = 0; n < count; ++n)
    entry.footprint.lines[n] = {touched_lines[n], std::exchange(line_masks_[touched_lines[n]], 0)};
}

}  // namespace wave64
