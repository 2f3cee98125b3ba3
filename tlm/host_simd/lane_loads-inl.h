// Loads the lanes of a request from host memory. Included once for each vector path.
#if defined(WAVE64_LANE_LOADS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_LANE_LOADS_INL_H
#undef WAVE64_LANE_LOADS_INL_H
#else
#define WAVE64_LANE_LOADS_INL_H
#endif

#include <wave64/tlm/host_simd/row_loads-inl.h>
#include <wave64/tlm/host_simd/scattered_loads-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

inline constexpr unsigned host_vector_bytes = 4 * host_vector_lanes;

/// Lanes that span more host vectors than this are loaded individually.
inline constexpr unsigned max_permute_vectors = 4;

/// Loads each host vector with `Vectors` loads and a permute, or returns false if its lanes span more than that. The
/// data of `preserved_lanes` is left unchanged.
template <unsigned Size, unsigned Elements, unsigned Vectors>
HWY_INLINE bool load_by_permute(lane_request& request, lane_mask preserved_lanes, const anchored_offsets& offsets,
                                const dmi_region& region) {
  access_layout<Size, Elements> layout(request, get_host_origin(request, region));
  constexpr unsigned span_bytes = Vectors * host_vector_bytes;
  if (!offsets.are_bits_clear(~(span_bytes - 1) | (layout.bytes_per_dword - 1)) ||
      !offsets.is_in_region<Elements>(request, region, span_bytes + 4 * (layout.element_dwords - 1))) {
    return false;
  }
  HWY_UNROLL(8)
  for (unsigned n = 0; n < host_vectors_per_wave; ++n) {
    HWY_UNROLL(8)
    for (unsigned dword = 0; dword < layout.dword_count; ++dword) {
      host_vector value = permute_dwords<Vectors>(layout.template at<u32>(offsets.anchors[n], dword),
                                                  hn::ShiftRight<2>(offsets.relative[n]));
      if constexpr (Size < 4)
        value = (value >> hn::ShiftLeft<3>(offsets.relative[n] & splat(3))) & splat(layout.value_mask);
      lane_dwords& destination = request.read_data[dword];
      if (preserved_lanes != 0)
        value =
            blend(preserved_lanes, n * host_vector_lanes, load_host_vector(destination, n * host_vector_lanes), value);
      hn::Store(value, dword_tag, &destination[n * host_vector_lanes]);
    }
  }
  prefetch_ahead<Size, false>(layout, offsets.anchors, region);
  return true;
}

template <unsigned Size, unsigned Elements>
HWY_INLINE lane_mask load_clustered(lane_request& request, lane_mask lanes, lane_mask preserved_lanes,
                                    const dmi_region& region) {
  if constexpr (host_vector_lanes > 1 && may_read_beyond_lanes) {
    if (HWY_LIKELY(!request.addresses.wide)) {
      const anchored_offsets offsets(request.addresses.low, lanes, 0);
      if (load_by_permute<Size, Elements, 1>(request, preserved_lanes, offsets, region) ||
          (Size <= 8 && load_by_permute<Size, Elements, 2>(request, preserved_lanes, offsets, region)) ||
          load_by_permute<Size, Elements, max_permute_vectors>(request, preserved_lanes, offsets, region)) {
        return lanes;
      }
    }
  }
  return load_scattered<Size, Elements>(request, lanes, region);
}

template <unsigned Size, unsigned Elements>
HWY_NOINLINE HWY_FLATTEN lane_mask load_partial_wave(lane_request& request, lane_mask lanes, const dmi_region& region) {
  if (may_read_beyond_lanes && lanes == request.mask &&
      try_load_rows_or_broadcast<Size, Elements, wave_size>(request, lanes, region))
    return lanes;
  // Computing the anchors of all host vectors is slow, and the first one usually shows whether the lanes are scattered.
  const unsigned first = first_lane(lanes) % wave_size;
  const unsigned base_lane = first & ~(host_vector_lanes - 1);
  const host_vector distances =
      load_host_vector(request.addresses.low, base_lane) - splat(request.addresses.low[first]);
  if (!hn::AllFalse(dword_tag, hn::And(distances > splat(max_permute_vectors * host_vector_bytes),
                                       get_host_mask(lanes, base_lane))))
    return load_scattered<Size, Elements>(request, lanes, region);
  if (lanes == request.mask) return load_clustered<Size, Elements>(request, lanes, 0, region);
  // The request's other lanes may have been loaded from other DMI regions.
  return load_clustered<Size, Elements>(request, lanes, ~lanes, region);
}

template <unsigned Size, unsigned Elements>
HWY_NOINLINE HWY_FLATTEN lane_mask load_full_wave(lane_request& request, const dmi_region& region) {
  if (try_load_rows_or_broadcast<Size, Elements, tile_lanes>(request, all_lanes, region)) return all_lanes;
  return load_clustered<Size, Elements>(request, all_lanes, 0, region);
}

template <unsigned Size, unsigned Elements>
HWY_FLATTEN lane_mask load_lanes(lane_request& request, lane_mask lanes, const dmi_region& region) {
  if (HWY_UNLIKELY(lanes != all_lanes)) {
    if (Elements == 1 && is_sparse_mask(lanes) && !request.addresses.wide)
      return load_sparse<Size>(request, lanes, region);
    return load_partial_wave<Size, Elements>(request, lanes, region);
  }
  if (try_load_rows_or_broadcast<Size, Elements, wave_size>(request, all_lanes, region)) return all_lanes;
  return load_full_wave<Size, Elements>(request, region);
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
