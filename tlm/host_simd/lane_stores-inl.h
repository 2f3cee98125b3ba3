// Stores the lanes of a request to host memory. Included once for each vector path.
#if defined(WAVE64_LANE_STORES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_LANE_STORES_INL_H
#undef WAVE64_LANE_STORES_INL_H
#else
#define WAVE64_LANE_STORES_INL_H
#endif

#include <wave64/tlm/host_simd/lane_offsets-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

template <unsigned Size>
HWY_INLINE void store_host_vector(const lane_dwords* source, unsigned base_lane, u32* destination) {
  const auto load_dword_vector = [&](unsigned n) HWY_ATTR { return load_host_vector(source[n], base_lane); };
  if constexpr (Size < 4) {
    const hn::Rebind<std::conditional_t<Size == 1, u8, u16>, host_vector_tag> narrow_tag;
    hn::StoreU(hn::TruncateTo(narrow_tag, load_dword_vector(0)), narrow_tag,
               reinterpret_cast<hn::TFromD<decltype(narrow_tag)>*>(destination));
  } else if constexpr (Size == 4) {
    hn::StoreU(load_dword_vector(0), dword_tag, destination);
  } else if constexpr (Size == 8) {
    hn::StoreInterleaved2(load_dword_vector(0), load_dword_vector(1), dword_tag, destination);
  } else if constexpr (Size == 12) {
    hn::StoreInterleaved3(load_dword_vector(0), load_dword_vector(1), load_dword_vector(2), dword_tag, destination);
  } else {
    hn::StoreInterleaved4(load_dword_vector(0), load_dword_vector(1), load_dword_vector(2), load_dword_vector(3),
                          dword_tag, destination);
  }
}

/// Stores one lane's element, whose data starts at dword index `first_dword`.
template <unsigned Size, unsigned Elements>
HWY_INLINE void store_element(const access_layout<Size, Elements>& layout, u32 low, const lane_data& source,
                              unsigned lane, unsigned first_dword = 0) {
  HWY_UNROLL(4)
  for (unsigned dword = first_dword; dword < first_dword + layout.element_dwords; ++dword)
    std::memcpy(layout.at(low, dword), &source[dword][lane], layout.bytes_per_dword);
}

template <unsigned Size, unsigned Elements>
HWY_NOINLINE HWY_FLATTEN lane_mask store_scattered(const lane_request& request, const lane_data& source,
                                                   lane_mask lanes, const dmi_region& region) {
  located_lanes located = locate_lanes(request, lanes, region, Size);
  access_layout<Size, Elements> layout(request, located.host);
  for (unsigned first_dword = 0; first_dword < layout.dword_count; first_dword += layout.element_dwords) {
    for_each_lane(located.lanes, [&](unsigned lane) HWY_ATTR {
      store_element(layout, request.addresses.low[lane], source, lane, first_dword);
    });
  }
  return located.lanes;
}

template <unsigned Size>
HWY_NOINLINE HWY_FLATTEN lane_mask store_sparse(const lane_request& request, const lane_data& source, lane_mask lanes,
                                                const dmi_region& region) {
  const access_layout<Size, 1> layout(request, get_host_origin(request, region));
  return move_sparse_lanes<Size>(request, lanes, region, [&](unsigned lane) HWY_ATTR {
    store_element(layout, request.addresses.low[lane], source, lane);
  });
}

/// Each of `starts` is the offset of a row of unit-stride lanes. Inactive lanes are supported only if `Size == 4`.
template <unsigned Size, unsigned Elements, std::size_t Rows>
HWY_INLINE void store_rows(const lane_request& request, const lane_data& source, lane_mask lanes,
                           const std::array<u32, Rows>& starts, const dmi_region& region) {
  constexpr unsigned row_lanes = wave_size / Rows;
  const access_layout<Size, Elements> layout(request, get_host_origin(request, region));
  for (unsigned dword = 0; dword < layout.dword_count; dword += layout.element_dwords) {
    HWY_UNROLL(8)
    for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes) {
      u32* const destination =
          reinterpret_cast<u32*>(layout.at(starts[base_lane / row_lanes], dword) + base_lane % row_lanes * Size);
      if (Size != 4 || lanes == all_lanes) {
        store_host_vector<Size>(&source[dword], base_lane, destination);
      } else if constexpr (HWY_TARGET <= HWY_AVX3) {
        hn::BlendedStore(load_host_vector(source[dword], base_lane), get_host_mask(lanes, base_lane), dword_tag,
                         destination);
      } else {
        hn::StoreU(
            blend(lanes, base_lane, load_host_vector(source[dword], base_lane), hn::LoadU(dword_tag, destination)),
            dword_tag, destination);
      }
    }
  }
  prefetch_ahead<Size, true>(layout, starts, region);
}

template <unsigned Size, unsigned Elements>
HWY_NOINLINE HWY_FLATTEN lane_mask store_by_host_vectors(const lane_request& request, const lane_data& source,
                                                         lane_mask lanes, const dmi_region& region) {
  const anchored_offsets offsets(request.addresses.low, lanes, Size);
  if (!offsets.are_bits_clear(~u32{0}) || !offsets.is_in_region<Elements>(request, region, host_vector_lanes * Size))
    return store_scattered<Size, Elements>(request, source, lanes, region);
  store_rows<Size, Elements>(request, source, lanes, offsets.anchors, region);
  return lanes;
}

template <unsigned Size, unsigned Elements>
HWY_INLINE lane_mask store_unit_stride(const lane_request& request, const lane_data& source, lane_mask lanes,
                                       const dmi_region& region) {
  lane_rows<wave_size, Size> wave_row;
  if (!wave_row.match(request.addresses.low, lanes) ||
      !are_all_in_region<Elements>(request, region, wave_row.starts, wave_size * Size))
    return store_by_host_vectors<Size, Elements>(request, source, lanes, region);
  store_rows<Size, Elements>(request, source, lanes, wave_row.starts, region);
  return lanes;
}

/// Unit-stride dwords have the same layout in `lane_dwords` as in memory, so contiguous lanes need one memcpy.
HWY_NOINLINE HWY_FLATTEN inline lane_mask store_contiguous(const lane_request& request, const lane_data& source,
                                                           lane_mask lanes, const dmi_region& region) {
  const unsigned first = first_lane(lanes), bytes = 4 * (last_lane(lanes) + 1 - first);
  const std::array start{request.addresses.low[first]};
  if (!lane_rows<wave_size, 4>().match(request.addresses.low, lanes) ||
      !are_all_in_region<1>(request, region, start, bytes))
    return store_scattered<4, 1>(request, source, lanes, region);
  std::memcpy(access_layout<4, 1>(request, get_host_origin(request, region)).at(start[0], 0), &source[0][first], bytes);
  return lanes;
}

template <unsigned Size, unsigned Elements>
HWY_FLATTEN lane_mask store_lanes(const lane_request& request, const lane_data& source, lane_mask lanes,
                                  const dmi_region& region) {
  if constexpr (host_vector_lanes > 1) {
    if (HWY_LIKELY(!request.addresses.wide)) {
      if (lanes == all_lanes) return store_unit_stride<Size, Elements>(request, source, all_lanes, region);
      if (Elements == 1 && is_sparse_mask(lanes)) return store_sparse<Size>(request, source, lanes, region);
      // Only AVX-512 has a fast masked store. Other paths rewrite the inactive lanes' bytes, which another thread may
      // own.
      if (Size == 4 && (HWY_TARGET <= HWY_AVX3 || request.space == segment::group || request.is_private))
        return store_unit_stride<Size, Elements>(request, source, lanes, region);
      if (Size == 4 && Elements == 1 && is_contiguous_mask(lanes))
        return store_contiguous(request, source, lanes, region);
    }
  }
  return store_scattered<Size, Elements>(request, source, lanes, region);
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
