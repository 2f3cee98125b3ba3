// Loads rows of unit-stride or broadcast lanes as contiguous copies. Included once for each vector path.
#if defined(WAVE64_ROW_LOADS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_ROW_LOADS_INL_H
#undef WAVE64_ROW_LOADS_INL_H
#else
#define WAVE64_ROW_LOADS_INL_H
#endif

#include <wave64/tlm/host_simd/lane_offsets-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

/// Loads one host vector of consecutive elements.
template <unsigned Size>
HWY_INLINE void load_unit_stride_vector(const memory_word<Size>* source, lane_dwords* destination, unsigned base_lane) {
  host_vector components[4];
  if constexpr (Size < 4) {
    components[0] = hn::PromoteTo(dword_tag, hn::LoadU(hn::Rebind<memory_word<Size>, host_vector_tag>(), source));
  } else if constexpr (Size == 4) {
    components[0] = hn::LoadU(dword_tag, source);
  } else if constexpr (Size == 8) {
    hn::LoadInterleaved2(dword_tag, source, components[0], components[1]);
  } else if constexpr (Size == 12) {
    hn::LoadInterleaved3(dword_tag, source, components[0], components[1], components[2]);
  } else {
    hn::LoadInterleaved4(dword_tag, source, components[0], components[1], components[2], components[3]);
  }
  HWY_UNROLL(4)
  for (unsigned dword = 0; 4 * dword < Size; ++dword)
    hn::Store(components[dword], dword_tag, &destination[dword][base_lane]);
}

/// If `Stride` is 0, all lanes of a row read the same element. Inactive lanes are loaded too.
template <unsigned Size, unsigned Elements, unsigned RowLanes, unsigned Stride>
HWY_INLINE bool try_load_rows(lane_request& request, lane_mask lanes, const dmi_region& region) {
  lane_rows<RowLanes, Stride> rows;
  if (!rows.match(request.addresses.low, lanes) ||
      !are_all_in_region<Elements>(request, region, rows.starts, (RowLanes - 1) * Stride + Size)) {
    return false;
  }
  const access_layout<Size, Elements> layout(request, get_host_origin(request, region));
  HWY_UNROLL(4)
  for (unsigned dword = 0; dword < layout.dword_count; dword += Stride == 0 ? 1 : layout.element_dwords) {
    HWY_UNROLL(4)
    for (unsigned row = 0; row < rows.starts.size(); ++row) {
      const u8* const source = layout.at(rows.starts[row], dword);
      const host_vector broadcast_value = splat(Stride == 0 ? load_word<Size>(source) : 0);
      HWY_UNROLL(8)
      for (unsigned lane = 0; lane < RowLanes; lane += host_vector_lanes) {
        if constexpr (Stride == 0) {
          hn::Store(broadcast_value, dword_tag, &request.read_data[dword][row * RowLanes + lane]);
        } else {
          load_unit_stride_vector<Size>(reinterpret_cast<const memory_word<Size>*>(source + lane * Stride),
                                        &request.read_data[dword], row * RowLanes + lane);
        }
      }
    }
  }
  if constexpr (Stride != 0) prefetch_ahead<Size, false>(layout, rows.starts, region);
  return true;
}

/// Rows of one host vector are no faster than a permute, so they are skipped.
template <unsigned Size, unsigned Elements, unsigned RowLanes>
HWY_INLINE bool try_load_rows_or_broadcast(lane_request& request, lane_mask lanes, const dmi_region& region) {
  if constexpr (host_vector_lanes == 1 || host_vector_lanes == RowLanes) {
    return false;
  } else {
    return !request.addresses.wide && (try_load_rows<Size, Elements, RowLanes, Size>(request, lanes, region) ||
                                       try_load_rows<Size, Elements, RowLanes, 0>(request, lanes, region));
  }
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
