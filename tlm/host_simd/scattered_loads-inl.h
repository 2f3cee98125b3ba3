// Loads lanes with arbitrary addresses in a DMI region. Included once for each vector path.
#if defined(WAVE64_SCATTERED_LOADS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_SCATTERED_LOADS_INL_H
#undef WAVE64_SCATTERED_LOADS_INL_H
#else
#define WAVE64_SCATTERED_LOADS_INL_H
#endif

#include <wave64/tlm/host_simd/gathers-inl.h>
#include <wave64/tlm/host_simd/lane_offsets-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

/// Lanes with ascending, nearby addresses each traverse a row, and no hardware prefetcher tracks 64 streams. Together
/// they cross each cache line boundary once, so each lane at the start of a line prefetches one line for a later wave.
template <unsigned Size>
HWY_INLINE void prefetch_rows(const lane_dwords& offsets, lane_mask lanes, std::uintptr_t host,
                              const dmi_region& region) {
  constexpr u32 host_line_bytes = 64, prefetch_distance = 8192;
  if (region.size <= large_region_bytes ||
      offsets[last_lane(lanes)] - offsets[first_lane(lanes)] >= 4 * prefetch_distance)
    return;
  const lane_mask line_start_lanes = find_lanes_if([&](unsigned base_lane) HWY_ATTR {
    return ((load_host_vector(offsets, base_lane) + splat(static_cast<u32>(host))) & splat(host_line_bytes - 1)) <
           splat(Size);
  });
  for (const unsigned lane : lanes_of(line_start_lanes & lanes))
    __builtin_prefetch(reinterpret_cast<const void*>(host + offsets[lane] + prefetch_distance), 0, 3);
}

template <unsigned Size, unsigned Elements>
HWY_INLINE void load_lane(lane_request& request, const access_layout<Size, Elements>& layout, std::size_t lane) {
  const u32 low = request.addresses.low[lane];
  HWY_UNROLL(8)
  for (unsigned dword = 0; dword < layout.dword_count; ++dword)
    request.read_data[dword][lane] = load_word<Size>(layout.at(low, dword));
}

template <unsigned Size, unsigned Elements>
HWY_NOINLINE HWY_FLATTEN lane_mask load_lane_by_lane(lane_request& request, lane_mask lanes, const dmi_region& region) {
  located_lanes located = locate_lanes(request, lanes, region, Size);
  access_layout<Size, Elements> layout(request, located.host);
  if (located.lanes == 0) return 0;
  prefetch_rows<Size>(request.addresses.low, located.lanes, located.host, region);
  for_each_lane(located.lanes, [&](unsigned lane) HWY_ATTR { load_lane(request, layout, lane); });
  return located.lanes;
}

template <unsigned Size>
HWY_NOINLINE HWY_FLATTEN lane_mask load_sparse(lane_request& request, lane_mask lanes, const dmi_region& region) {
  const access_layout<Size, 1> layout(request, get_host_origin(request, region));
  return move_sparse_lanes<Size>(request, lanes, region,
                                 [&](unsigned lane) HWY_ATTR { load_lane(request, layout, lane); });
}

#if HWY_TARGET == HWY_AVX2
/// Loads all lanes, overwriting the data of those outside `lanes`.
template <unsigned Size, unsigned Elements>
HWY_INLINE lane_mask gather_lanes(lane_request& request, lane_mask lanes, const lane_dwords& offsets,
                                  const dmi_region& region) {
  if (!offset_range(request, request.addresses.base, region, std::bit_ceil(Size)).contains_all(offsets))
    return load_lane_by_lane<Size, Elements>(request, lanes, region);
  const access_layout<Size, Elements> layout(request, get_host_origin(request, region));
  prefetch_rows<Size>(request.addresses.low, lanes, layout.host, region);
  if (Elements == 2 && layout.stride == Size) {
    gather_dwords<Elements == 2 ? 2 * Size : Size>(layout.at(0, 0), offsets, request.read_data.data());
  } else {
    for (unsigned dword = 0; dword < layout.dword_count; dword += layout.element_dwords)
      gather_dwords<Size>(layout.at(0, dword), offsets, &request.read_data[dword]);
  }
  return lanes;
}
#endif

template <unsigned Size, unsigned Elements>
HWY_NOINLINE HWY_FLATTEN lane_mask load_scattered(lane_request& request, lane_mask lanes, const dmi_region& region) {
#if HWY_TARGET == HWY_AVX2
  if constexpr (Size >= 4 && (may_read_beyond_lanes || Size != 12)) {
    if (lanes == request.mask && !request.addresses.wide && !is_sparse_mask(lanes)) {
      const lane_dwords& low = request.addresses.low;
      // Inactive lanes load the first active lane's address, which is cheaper than a mispredicted loop exit.
      lane_dwords padded_offsets;
      if (lanes != all_lanes) {
        const host_vector first_offset = splat_from_memory(low[first_lane(lanes)]);
        HWY_UNROLL(8)
        for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes)
          hn::Store(blend(lanes, base_lane, load_host_vector(low, base_lane), first_offset), dword_tag,
                    &padded_offsets[base_lane]);
      }
      return gather_lanes<Size, Elements>(request, lanes, lanes == all_lanes ? low : padded_offsets, region);
    }
  }
#endif
  return load_lane_by_lane<Size, Elements>(request, lanes, region);
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
