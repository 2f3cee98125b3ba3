// Lane masks and lane arrays as Highway vectors. Included once for each vector path.
#if defined(WAVE64_LANE_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_LANE_VECTORS_INL_H
#undef WAVE64_LANE_VECTORS_INL_H
#else
#define WAVE64_LANE_VECTORS_INL_H
#endif

#include <cstring>

#include <hwy/highway.h>

#include <wave64/tlm/lane_types.h>

/// The addresses of `name` in the order of `vector_path`.
#define WAVE64_FOR_EACH_PATH(name) &HWY_STATIC_DISPATCH(name), HWY_CHOOSE_AVX2(name), HWY_CHOOSE_AVX3(name)

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

namespace hn = hwy::HWY_NAMESPACE;

/// A host vector holds one dword for each of `host_vector_lanes` lanes.
using host_vector_tag = hn::ScalableTag<u32>;
using host_vector = hn::Vec<host_vector_tag>;
using host_mask = hn::Mask<host_vector_tag>;
inline constexpr host_vector_tag dword_tag;
inline constexpr hn::RebindToSigned<host_vector_tag> signed_dword_tag;
inline constexpr unsigned host_vector_lanes = hn::MaxLanes(dword_tag);
inline constexpr unsigned host_vectors_per_wave = wave_size / host_vector_lanes;

/// The lanes in [first, end): the full wave or one half.
struct lane_range {
  unsigned first = 0;
  unsigned end = wave_size;

  constexpr lane_mask to_mask() const { return lowest_lanes(end) & ~lowest_lanes(first); }
};

HWY_INLINE host_vector splat(u32 value) { return hn::Set(dword_tag, value); }
/// `splat` with a memory operand. Without AVX-512, a broadcast from a scalar register takes twice as long.
HWY_INLINE host_vector splat_from_memory(const u32& value) {
#if HWY_TARGET == HWY_AVX2
  return {_mm256_castps_si256(_mm256_broadcast_ss(reinterpret_cast<const float*>(&value)))};
#else
  return splat(value);
#endif
}
HWY_INLINE host_vector load_host_vector(const lane_dwords& lanes, unsigned base_lane) {
  return hn::Load(dword_tag, &lanes[base_lane]);
}

HWY_INLINE bool is_zero(host_vector value) {
#if HWY_TARGET == HWY_AVX2
  return _mm256_testz_si256(value.raw, value.raw) != 0;
#else
  return hn::AllTrue(dword_tag, value == splat(0));
#endif
}

#if HWY_TARGET == HWY_AVX2
/// Moves each lane's mask bit to its sign bit. Four host vectors share one broadcast.
HWY_INLINE host_vector mask_to_sign_bits(lane_mask lanes, unsigned base_lane) {
  const host_vector shifted_bits = splat(static_cast<u32>(lanes >> (base_lane & 32)))
                                   << (splat(7) - hn::Iota(dword_tag, 0));
  return hn::ShiftLeftSame(shifted_bits, static_cast<int>(24 - base_lane % 32));
}
#endif

/// Returns the mask for the host vector that starts at `base_lane`.
HWY_INLINE host_mask get_host_mask(lane_mask lanes, unsigned base_lane) {
#if HWY_TARGET == HWY_AVX2
  return hn::MaskFromVec(
      hn::BitCast(dword_tag, hn::ShiftRight<31>(hn::BitCast(signed_dword_tag, mask_to_sign_bits(lanes, base_lane)))));
#else
  const lane_mask shifted_lanes = lanes >> base_lane;
  return hn::LoadMaskBits(dword_tag, reinterpret_cast<const u8*>(&shifted_lanes));
#endif
}

/// Returns the lanes that satisfy `predicate(base_lane)`, which returns the mask of the host vector that starts at
/// `base_lane`.
template <lane_range Range = lane_range{}, class Predicate>
HWY_INLINE lane_mask find_lanes_if(Predicate predicate) {
#if HWY_TARGET <= HWY_AVX3
  static_assert(Range.to_mask() == all_lanes);
  return _mm512_kunpackd(_mm512_kunpackw(predicate(48).raw, predicate(32).raw),
                         _mm512_kunpackw(predicate(16).raw, predicate(0).raw));
#elif HWY_TARGET == HWY_AVX2
  const auto test_half_wave = [&](unsigned base_lane) HWY_ATTR {
    const __m256i bytes =
        _mm256_packs_epi16(_mm256_packs_epi32(predicate(base_lane).raw, predicate(base_lane + 8).raw),
                           _mm256_packs_epi32(predicate(base_lane + 16).raw, predicate(base_lane + 24).raw));
    const __m256i ordered = _mm256_permutevar8x32_epi32(bytes, _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7));
    return lane_mask{static_cast<u32>(_mm256_movemask_epi8(ordered))};
  };
  return (Range.first == 0 ? test_half_wave(0) : 0) | (Range.end == wave_size ? test_half_wave(32) << 32 : 0);
#else
  lane_mask lanes = 0;
  HWY_UNROLL(8)
  for (unsigned base_lane = Range.first; base_lane < Range.end; base_lane += host_vector_lanes) {
    u8 bits = 0;
    hn::StoreMaskBits(dword_tag, predicate(base_lane), &bits);
    lanes |= lane_mask{bits} << base_lane;
  }
  return lanes;
#endif
}

/// Returns the lanes whose value is in [min_value, max_value].
HWY_INLINE lane_mask find_lanes_in_range(const lane_dwords& values, u32 min_value, u32 max_value) {
  return ~find_lanes_if([&](unsigned base_lane) HWY_ATTR {
    return load_host_vector(values, base_lane) - splat(min_value) > splat(max_value - min_value);
  });
}

#if HWY_TARGET == HWY_AVX2
/// Selects `value` where the sign bit of `signs` is set, and `other` elsewhere.
HWY_INLINE host_vector select_by_sign(host_vector signs, host_vector value, host_vector other) {
  return {_mm256_castps_si256(_mm256_blendv_ps(_mm256_castsi256_ps(other.raw), _mm256_castsi256_ps(value.raw),
                                               _mm256_castsi256_ps(signs.raw)))};
}
#endif

/// Selects a dword for each lane from `Vectors` consecutive vectors. The upper bits of `index` are ignored.
template <unsigned Vectors>
HWY_INLINE host_vector permute_dwords(const u32* source, host_vector index) {
  if constexpr (Vectors == 1) {
#if HWY_TARGET <= HWY_AVX2
    // These instruction sets ignore the upper index bits in hardware.
    return hn::TableLookupLanes(hn::LoadU(dword_tag, source),
                                decltype(hn::IndicesFromVec(dword_tag, index)){index.raw});
#else
    return hn::TableLookupLanes(hn::LoadU(dword_tag, source),
                                hn::IndicesFromVec(dword_tag, index & splat(host_vector_lanes - 1)));
#endif
#if HWY_TARGET <= HWY_AVX3
  } else if constexpr (Vectors == 2) {
    return {
        _mm512_permutex2var_epi32(hn::LoadU(dword_tag, source).raw, index.raw, hn::LoadU(dword_tag, source + 16).raw)};
#endif
  } else {
    constexpr unsigned first = std::bit_floor(Vectors - 1);
    const host_vector upper = permute_dwords<Vectors - first>(source + first * host_vector_lanes, index),
                      lower = permute_dwords<first>(source, index);
#if HWY_TARGET == HWY_AVX2
    return select_by_sign(hn::ShiftLeft<std::countl_zero(first * host_vector_lanes)>(index), upper, lower);
#else
    return hn::IfThenElse(hn::TestBit(index, splat(first * host_vector_lanes)), upper, lower);
#endif
  }
}

HWY_INLINE void fill(lane_dwords& destination, u32 value) {
  HWY_UNROLL(8)
  for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes)
    hn::Store(splat(value), dword_tag, &destination[base_lane]);
}

template <lane_range Range = lane_range{}>
HWY_INLINE void copy(lane_dwords& destination, const lane_dwords& source) {
  HWY_UNROLL(8)
  for (unsigned base_lane = Range.first; base_lane < Range.end; base_lane += host_vector_lanes)
    hn::Store(load_host_vector(source, base_lane), dword_tag, &destination[base_lane]);
}

HWY_INLINE void zero_inactive_lanes(lane_dwords& values, lane_mask lanes) {
  if (lanes == all_lanes) return;
  HWY_UNROLL(8)
  for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes)
    hn::Store(hn::IfThenElseZero(get_host_mask(lanes, base_lane), load_host_vector(values, base_lane)), dword_tag,
              &values[base_lane]);
}

/// For the host vector at `base_lane`, selects `value` in `lanes` and `other` elsewhere.
HWY_INLINE host_vector blend(lane_mask lanes, unsigned base_lane, host_vector value, host_vector other) {
#if HWY_TARGET == HWY_AVX2
  return select_by_sign(mask_to_sign_bits(lanes, base_lane), value, other);
#else
  return hn::IfThenElse(get_host_mask(lanes, base_lane), value, other);
#endif
}

/// A masked store does not forward to a later load, so blend and store the full vector.
HWY_INLINE void store_blended(host_vector value, lane_mask lanes, lane_dwords& destination, unsigned base_lane) {
  host_vector blended = blend(lanes, base_lane, value, load_host_vector(destination, base_lane));
#if HWY_TARGET <= HWY_AVX3
  asm("" : "+v"(blended.raw));  // Prevents the compiler from emitting a masked store
#endif
  hn::Store(blended, dword_tag, &destination[base_lane]);
}

template <lane_range Range = lane_range{}>
HWY_INLINE void copy_lanes(lane_dwords& destination, const lane_dwords& source, lane_mask lanes) {
  if (HWY_LIKELY(lanes == all_lanes)) {
    copy<Range>(destination, source);
    return;
  }
  HWY_UNROLL(8)
  for (unsigned base_lane = Range.first; base_lane < Range.end; base_lane += host_vector_lanes)
    store_blended(load_host_vector(source, base_lane), lanes, destination, base_lane);
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
