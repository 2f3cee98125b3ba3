#include <algorithm>

#include <wave64/tlm/adapter/lane_overlap.h>

namespace wave64 {

bool has_overlapping_elements(const lane_request& request) {
  struct element {
    u64 address;
    unsigned index;
  };
  std::array<element, std::size_t{4} * wave_size> storage;
  std::size_t count = 0;
  u64 address_bits = 0;
  for (unsigned index = 0; index < request.elements; ++index) {
    for (const unsigned lane : lanes_of(request.mask)) {
      const u64 address = request.addresses[lane] + static_cast<u64>(i64{request.element_stride} * index);
      storage[count++] = {address, index};
      address_bits |= address;
    }
  }
  if (request.elements == 1 && std::has_single_bit(request.size) && address_bits % request.size == 0) return false;

  const std::span elements(storage.data(), count);
  if (!std::ranges::is_sorted(elements, {}, &element::address)) std::ranges::sort(elements, {}, &element::address);
  const auto overlap = [&](const element& lower, const element& upper) {
    return lower.address == upper.address ? lower.index != upper.index : upper.address - lower.address < request.size;
  };
  return std::ranges::adjacent_find(elements, overlap) != elements.end();
}

}  // namespace wave64
