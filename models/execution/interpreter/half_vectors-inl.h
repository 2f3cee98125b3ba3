// Converts between f16 and f32 with the host's instructions, where it has them. Included once for each vector path.
#if defined(WAVE64_HALF_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_HALF_VECTORS_INL_H
#undef WAVE64_HALF_VECTORS_INL_H
#else
#define WAVE64_HALF_VECTORS_INL_H
#endif

#include <wave64/models/isa/floats.h>
#include <wave64/tlm/host_simd/lane_vectors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

#if HWY_TARGET <= HWY_AVX2
using word_tag = hn::Rebind<u16, host_vector_tag>;

/// `words` is half a vector, of any type. A signalling NaN is quieted.
HWY_INLINE host_vector widen_f16_vector(auto words) {
  const auto f16_values = hn::BitCast(hn::Rebind<hwy::float16_t, host_vector_tag>(), words);
  return hn::BitCast(dword_tag, hn::PromoteTo(hn::Rebind<isa::f32, host_vector_tag>(), f16_values));
}

/// Uses the host's current rounding mode, which Highway's conversion ignores.
HWY_INLINE hn::Vec<word_tag> round_f16_vector(host_vector bits) {
  const auto floats = hn::BitCast(hn::Rebind<isa::f32, host_vector_tag>(), bits);
#if HWY_TARGET <= HWY_AVX3
  return {_mm512_maskz_cvtps_ph(0xffff, floats.raw, _MM_FROUND_CUR_DIRECTION)};
#else
  return {_mm256_cvtps_ph(floats.raw, _MM_FROUND_CUR_DIRECTION)};
#endif
}
#endif

/// Converts the f16 at bit `shift` of each of `Count` dwords to f32. A signalling NaN is quieted.
template <unsigned Count, class T>
HWY_INLINE void widen_lanes(T* to, const u32* from, unsigned shift) {
#if HWY_TARGET <= HWY_AVX2
  const hn::Rebind<T, host_vector_tag> elements;
  HWY_UNROLL(8)
  for (unsigned lane_base = 0; lane_base < Count; lane_base += host_vector_lanes) {
    const host_vector shifted = hn::ShiftRightSame(hn::Load(dword_tag, from + lane_base), static_cast<int>(shift));
    hn::Store(hn::BitCast(elements, widen_f16_vector(hn::TruncateTo(word_tag(), shifted))), elements, to + lane_base);
  }
#else
  for (unsigned n = 0; n < Count; ++n) {
    const isa::f16 x{from[n] >> shift & 0xffff};
    to[n] = std::bit_cast<T>(isa::widen({x.bits | (isa::is_nan(x) ? isa::layout<isa::f16>::quiet : 0)}));
  }
#endif
}

HWY_INLINE void round_to_f16(lane_dwords& lanes) {
#if HWY_TARGET <= HWY_AVX2
  HWY_UNROLL(8)
  for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes)
    hn::Store(hn::PromoteTo(dword_tag, round_f16_vector(load_host_vector(lanes, lane_base))), dword_tag,
              &lanes[lane_base]);
#else
  for (u32& bits : lanes) bits = isa::to_f16(isa::from_bits<isa::f32>(bits)).bits;
#endif
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
