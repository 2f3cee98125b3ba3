// Locates the lanes of a request in a DMI region. Included once for each vector path.
#if defined(WAVE64_LANE_OFFSETS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_LANE_OFFSETS_INL_H
#undef WAVE64_LANE_OFFSETS_INL_H
#else
#define WAVE64_LANE_OFFSETS_INL_H
#endif

#include <algorithm>

#include <wave64/tlm/host_simd/lane_moves.h>
#include <wave64/tlm/host_simd/lane_vectors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

/// A full-vector load reads and discards unrequested bytes, which sanitizers report as an error.
inline constexpr bool may_read_beyond_lanes = !WAVE64_SANITIZED;

/// The lanes that are inside a DMI region.
struct located_lanes {
  lane_mask lanes = 0;
  u64 base = 0;             // The address for which `low` is 0
  std::uintptr_t host = 0;  // The host address of `base`
};

HWY_INLINE i64 get_last_element_offset(const lane_request& request) {
  return i64{request.element_stride} * (request.elements - 1);
}

/// Computes `lanes & allowed_lanes` with a branch, so that the access has no data dependency on `allowed_lanes`.
HWY_INLINE lane_mask filter_lanes_speculatively(lane_mask lanes, lane_mask allowed_lanes) {
  if (HWY_UNLIKELY((lanes & ~allowed_lanes) != 0)) {
    lanes &= allowed_lanes;
    asm volatile("");
  }
  return lanes;
}

/// The range of offsets from `base` at which `region` contains `size` bytes of every element.
struct offset_range {
  i64 min_offset, max_offset;

  HWY_INLINE offset_range(const lane_request& request, u64 base, const dmi_region& region, unsigned size) {
    constexpr i64 offset_limit = i64{1} << 60;  // Keeps the sums below from overflowing
    const i64 start = std::clamp(static_cast<i64>(region.first - base), -offset_limit, offset_limit);
    const i64 end = start + static_cast<i64>(std::min<u64>(region.size, offset_limit));
    const i64 last_offset = get_last_element_offset(request);
    min_offset = std::max<i64>(start - std::min<i64>(last_offset, 0), 0);
    max_offset = std::min<i64>(end - size - std::max<i64>(last_offset, 0), 0xffffffff);
  }

  HWY_INLINE bool is_empty() const { return max_offset < min_offset; }

  HWY_INLINE bool contains_all(const lane_dwords& offsets) const {
    const host_vector first = splat(static_cast<u32>(min_offset)),
                      width = splat(static_cast<u32>(max_offset - min_offset));
    host_vector max_distance = width;
    HWY_UNROLL(8)
    for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes)
      max_distance = hn::Max(max_distance, load_host_vector(offsets, base_lane) - first);
    return !is_empty() && is_zero(max_distance ^ width);
  }
};

HWY_INLINE located_lanes locate_lanes(const lane_request& request, lane_mask lanes, const dmi_region& region,
                                      unsigned size) {
  const lane_addresses& addresses = request.addresses;
  u64 base = addresses.base;
  if (HWY_UNLIKELY(addresses.wide)) {
    const u32 high = addresses.high[first_lane(lanes)];
    lanes &= find_lanes_in_range(addresses.high, high, high);
    base += u64{high} << 32;
  }
  const offset_range valid_offsets(request, base, region, size);
  if (valid_offsets.is_empty()) return {};
  lanes =
      filter_lanes_speculatively(lanes, find_lanes_in_range(addresses.low, static_cast<u32>(valid_offsets.min_offset),
                                                            static_cast<u32>(valid_offsets.max_offset)));
  return {lanes, base, reinterpret_cast<std::uintptr_t>(region.host) + (base - region.first)};
}

/// Returns whether `region` contains `bytes` bytes at each offset in `starts`, for every element.
template <unsigned Elements, std::size_t Count>
HWY_INLINE bool are_all_in_region(const lane_request& request, const dmi_region& region,
                                  const std::array<u32, Count>& starts, u64 bytes) {
  const i64 last_offset = i64{request.element_stride} * (Elements - 1);
  const u64 required_bytes = bytes + static_cast<u64>(std::abs(last_offset));
  const u64 origin = request.addresses.base + static_cast<u64>(std::min<i64>(last_offset, 0)) - region.first;
  u64 max_distance = 0;
  u32 combined_starts = 0;
  HWY_UNROLL(8)
  for (const u32 start : starts) {
    max_distance = std::max(max_distance, origin + start);
    combined_starts |= start;
  }
  // The last condition rejects ranges whose 32-bit offsets wrap around.
  return region.size >= required_bytes && max_distance <= region.size - required_bytes &&
         combined_starts <= 0 - static_cast<u32>(bytes);
}

/// The byte offset of each lane in a row with stride `Stride`.
template <unsigned Stride>
inline constexpr lane_dwords strided_offsets = [] {
  lane_dwords lane_offsets{};
  for (unsigned lane = 0; lane < wave_size; ++lane) lane_offsets[lane] = lane * Stride;
  return lane_offsets;
}();

/// The width of most two-dimensional work-groups.
inline constexpr unsigned tile_lanes = 16;

/// An access pattern of rows of `RowLanes` lanes, with `Stride` bytes between adjacent lanes. Most accesses match it,
/// and reduce to contiguous copies.
template <unsigned RowLanes, unsigned Stride>
struct lane_rows {
  std::array<u32, wave_size / RowLanes> starts{};

  /// Returns whether `lanes` match the pattern. With more than one row, all lanes must be active.
  HWY_INLINE bool match(const lane_dwords& low, lane_mask lanes) {
    const unsigned first = first_lane(lanes) % wave_size, last = last_lane(lanes) % RowLanes;
    if (low[last] - low[first] != (last - first) * Stride) return false;
    HWY_UNROLL(4)
    for (unsigned row = 0; row < starts.size(); ++row) starts[row] = low[row * RowLanes + first] - first * Stride;
    const auto get_expected_offsets = [&](unsigned base_lane) HWY_ATTR {
      const host_vector start =
          lanes == all_lanes ? splat_from_memory(low[base_lane / RowLanes * RowLanes]) : splat(starts[0]);
      return start + load_host_vector(strided_offsets<Stride>, base_lane % RowLanes);
    };
    if (lanes != all_lanes)
      return (lanes & ~find_lanes_if([&](unsigned base_lane) HWY_ATTR {
                return load_host_vector(low, base_lane) == get_expected_offsets(base_lane);
              })) == 0;
    host_vector differences = splat(0);
    HWY_UNROLL(8)
    for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes)
      differences |= load_host_vector(low, base_lane) ^ get_expected_offsets(base_lane);
    return is_zero(differences);
  }
};

/// Lane offsets relative to an anchor, the first active lane of each host vector. They are small for contiguous,
/// broadcast and tiled patterns.
struct anchored_offsets {
  std::array<u32, host_vectors_per_wave> anchors;
  host_vector relative[host_vectors_per_wave];
  host_vector combined_bits = splat(0);  // The bitwise OR of `relative`
  host_vector min_anchor = splat(~u32{0}), max_anchor = splat(0);

  /// The expected offset of lane n of a host vector is its anchor plus `n * stride`.
  HWY_INLINE anchored_offsets(const lane_dwords& low, lane_mask lanes, u32 stride) {
    const host_vector lane_offsets = hn::Iota(dword_tag, 0) * splat(stride);
    const auto subtract_anchor = [&](unsigned n, host_vector anchor) HWY_ATTR {
      min_anchor = hn::Min(min_anchor, anchor);
      max_anchor = hn::Max(max_anchor, anchor);
      return load_host_vector(low, n * host_vector_lanes) - anchor - lane_offsets;
    };
    if (HWY_LIKELY(lanes == all_lanes)) {
      HWY_UNROLL(8)
      for (unsigned n = 0; n < host_vectors_per_wave; ++n) {
        anchors[n] = low[n * host_vector_lanes];
        combined_bits |= relative[n] = subtract_anchor(n, splat_from_memory(low[n * host_vector_lanes]));
      }
      return;
    }
    HWY_UNROLL(8)
    for (unsigned n = 0; n < host_vectors_per_wave; ++n) {
      // A host vector with no active lane uses the next active lane as its anchor.
      const unsigned lane = (n * host_vector_lanes +
                             first_lane(std::rotr(lanes, static_cast<int>(n * host_vector_lanes)) | lane_bit(63))) %
                            wave_size;
      anchors[n] = low[lane] - lane % host_vector_lanes * stride;
      combined_bits |= relative[n] =
          hn::IfThenElseZero(get_host_mask(lanes, n * host_vector_lanes), subtract_anchor(n, splat(anchors[n])));
    }
  }

  HWY_INLINE bool are_bits_clear(u32 bits) const { return is_zero(combined_bits & splat(bits)); }

  /// Returns whether `region` contains `bytes` bytes at each anchor, for every element.
  template <unsigned Elements>
  HWY_INLINE bool is_in_region(const lane_request& request, const dmi_region& region, u64 bytes) const {
    if constexpr (host_vectors_per_wave <= 4) return are_all_in_region<Elements>(request, region, anchors, bytes);
    // More than four anchors would not fit in the host's scalar registers.
    return are_all_in_region<Elements>(request, region, std::array{hn::GetLane(min_anchor), hn::GetLane(max_anchor)},
                                       bytes);
  }
};

/// Maps the data dwords of a request to host addresses.
template <unsigned Size, unsigned Elements>
struct access_layout {
  static constexpr unsigned element_dwords = (Size + 3) / 4;
  static constexpr unsigned dword_count = element_dwords * Elements;
  static constexpr unsigned bytes_per_dword = std::min(Size, 4U);
  static constexpr u32 value_mask = ~u32{0} >> (32 - 8 * bytes_per_dword);

  std::uintptr_t host;  // The host address for `low == 0`
  u64 stride;

  HWY_INLINE access_layout(const lane_request& request, std::uintptr_t origin)
      : host(origin), stride(static_cast<u64>(i64{request.element_stride})) {}

  template <class T = u8>
  HWY_INLINE T* at(u32 low, unsigned dword) const {
    return reinterpret_cast<T*>(host + low + dword / element_dwords * stride + dword % element_dwords * 4);
  }
};

template <unsigned Size>
using memory_word = std::conditional_t<Size == 1, u8, std::conditional_t<Size == 2, u16, u32>>;

template <unsigned Size>
HWY_INLINE u32 load_word(const u8* source) {
  memory_word<Size> word;
  std::memcpy(&word, source, sizeof word);
  return word;
}

HWY_INLINE std::uintptr_t get_host_origin(const lane_request& request, const dmi_region& region) {
  return reinterpret_cast<std::uintptr_t>(region.host) + (request.addresses.base - region.first);
}

/// In bytes. Smaller buffers stay in the host's caches.
inline constexpr u64 large_region_bytes = 1 << 19;

/// Prefetches ahead of each of `starts` for later waves, whose accesses are too far apart in time for the host's
/// hardware prefetcher.
template <unsigned Size, bool Writes, class Layout, std::size_t Count>
HWY_INLINE void prefetch_ahead(const Layout& layout, const std::array<u32, Count>& starts, const dmi_region& region) {
  constexpr unsigned host_line_bytes = 64, prefetch_distance = 4 * wave_size * Size, row_lanes = wave_size / Count;
  if (region.size <= large_region_bytes) return;
  HWY_UNROLL(8)
  for (unsigned n = 0; n < Count; n += std::max(host_line_bytes / (row_lanes * std::max(Size, 4U)), 1U)) {
    HWY_UNROLL(16)
    for (unsigned offset = 0; offset < row_lanes * Size; offset += host_line_bytes)
      __builtin_prefetch(layout.at(starts[n], 0) + prefetch_distance + offset, Writes);
  }
}

/// Returns whether `lanes` has so few lanes that a per-lane loop is faster than vector code.
HWY_INLINE bool is_sparse_mask(lane_mask lanes) { return std::popcount(lanes) < int{2 * host_vectors_per_wave}; }

/// Calls `move(lane)` for each of `lanes` whose single element is inside `region`, and returns their mask. Requires
/// `!request.addresses.wide`.
template <unsigned Size, class Transfer>
HWY_INLINE lane_mask move_sparse_lanes(const lane_request& request, lane_mask lanes, const dmi_region region,
                                       Transfer move) {
  if (region.size < Size) return 0;
  const u64 origin = request.addresses.base - region.first;
  lane_mask moved_lanes = lanes;
  for (const unsigned lane : lanes_of(lanes)) {
    if (HWY_LIKELY(origin + request.addresses.low[lane] <= region.size - Size)) {
      move(lane);
    } else {
      moved_lanes &= ~lane_bit(lane);
    }
  }
  return moved_lanes;
}

template <class Visit>
HWY_INLINE void for_each_lane(lane_mask lanes, Visit visit) {
  if (lanes == all_lanes) {
    HWY_UNROLL(8)
    for (unsigned lane = 0; lane < wave_size; ++lane) visit(lane);
  } else {
    for (const unsigned lane : lanes_of(lanes)) visit(lane);
  }
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
