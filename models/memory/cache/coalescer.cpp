#include <cstring>

#include <wave64/models/memory/cache/coalescer.h>

namespace wave64 {
namespace {

/// Calls `visit(dword_index, lane, byte offset in the dword, offset in the line, size)` for each fragment of the
/// request inside the line, in store order.
template <class Visitor>
[[gnu::always_inline]] inline void for_each_fragment(const lane_request& request, const line_access& access,
                                                     unsigned element_dwords, Visitor visit) {
  // The low dword of an address determines its offset, since every lane of `access` is near the line.
  const u32 base = static_cast<u32>(request.addresses.base - access.address);
  const u32 size = std::min<u32>(request.size, 4);
  for (u32 element = 0; element < request.elements; ++element) {
    const u32 start = base + static_cast<u32>(request.element_stride) * element;
    const unsigned end_dword = (element + 1) * element_dwords;
    for (const unsigned lane : lanes_of(access.lanes)) {
      u32 offset = start + request.addresses.low[lane];
      for (unsigned dword_index = element * element_dwords; dword_index < end_dword; ++dword_index, offset += 4) {
        if (size == 4 && offset <= line_bytes - 4) [[likely]] {
          visit(dword_index, lane, 0, offset, 4);
          continue;
        }
        for (u32 byte = 0; byte < size; ++byte) {
          if (offset + byte < line_bytes) visit(dword_index, lane, byte, offset + byte, 1);
        }
      }
    }
  }
}

/// Most elements have one dword, and a constant count removes the innermost loop.
template <class Visitor>
[[gnu::always_inline]] inline void for_each_fragment(const lane_request& request, const line_access& access,
                                                     Visitor visit) {
  if (request.size <= 4) return for_each_fragment(request, access, 1, visit);
  for_each_fragment(request, access, request.dwords_per_element(), visit);
}

}  // namespace

void copy_bytes(std::byte* destination, const std::byte* source, byte_mask bytes) {
  if (bytes == full_line_mask) {
    std::memcpy(destination, source, line_bytes);
    return;
  }
  while (bytes != 0) {
    const unsigned offset = first_lane(bytes);
    const auto try_copy = [&](unsigned size) {
      const byte_mask word = lowest_lanes(size) << offset;
      if (offset % size != 0 || (bytes & word) != word) return false;
      std::memcpy(destination + offset, source + offset, size);
      bytes &= ~word;
      return true;
    };
    if (!try_copy(8) && !try_copy(4) && !try_copy(2)) try_copy(1);
  }
}

void coalesce(const lane_request& request, lane_mask lanes, std::vector<line_access>& accesses) {
  constexpr u64 hash_factor = 0x9e3779b97f4a7c15;
  accesses.clear();
  // An open-addressing hash table for at most 2 lines x 4 elements x 64 lanes. An entry is an index plus 1.
  std::array<u16, 1024> hash_table{};
  const auto add_line = [&](u64 line, lane_mask accessing_lanes) {
    u64 bucket = line * hash_factor >> 54;
    while (hash_table[bucket] != 0 && accesses[hash_table[bucket] - 1U].address != line)
      bucket = (bucket + 1) % hash_table.size();
    if (hash_table[bucket] == 0) {
      accesses.push_back({line, 0});
      hash_table[bucket] = static_cast<u16>(accesses.size());
    }
    accesses[hash_table[bucket] - 1U].lanes |= accessing_lanes;
  };

  for (unsigned element = 0; element < request.elements && lanes != 0; ++element) {
    const auto element_offset = static_cast<u64>(i64{request.element_stride} * element);
    line_access run{(request.addresses[first_lane(lanes)] + element_offset) & ~(line_bytes - 1), 0};
    for (const unsigned lane : lanes_of(lanes)) {
      const u64 address = request.addresses[lane] + element_offset;
      if (address - run.address > line_bytes - request.size) {
        if (run.lanes != 0) add_line(run.address, run.lanes);
        run = {(address + request.size - 1) & ~(line_bytes - 1), 0};
        if (address % line_bytes + request.size > line_bytes) add_line(run.address - line_bytes, lane_bit(lane));
      }
      run.lanes |= lane_bit(lane);
    }
    add_line(run.address, run.lanes);
  }
}

void load_from_line(lane_request& request, const line_access& access, const line_data& line) {
  const u32 value_mask = ~u32{0} >> (32 - 8 * std::min<u32>(request.size, 4));
  for_each_fragment(request, access, [&](unsigned dword_index, unsigned lane, u32 byte, u32 offset, u32 size) {
    u32& value = request.read_data[dword_index][lane];
    std::memcpy(reinterpret_cast<std::byte*>(&value) + byte, &line[offset], size);
    if (size != 4) value &= value_mask;
  });
}

byte_mask store_to_line(const lane_request& request, const line_access& access, line_data& line) {
  byte_mask written = 0;
  for_each_fragment(request, access, [&](unsigned dword_index, unsigned lane, u32 byte, u32 offset, u32 size) {
    std::memcpy(&line[offset], reinterpret_cast<const std::byte*>(&request.write_data[dword_index][lane]) + byte, size);
    written |= lowest_lanes(size) << offset;
  });
  return written;
}

byte_mask get_accessed_bytes(const lane_request& request, const line_access& access) {
  byte_mask accessed = 0;
  for_each_fragment(request, access,
                    [&](unsigned, unsigned, u32, u32 offset, u32 size) { accessed |= lowest_lanes(size) << offset; });
  return accessed;
}

}  // namespace wave64
