// A host vector of lanes, viewed as bytes. Included once for each vector path.
#if defined(WAVE64_HOST_VECTOR_BYTES_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_HOST_VECTOR_BYTES_INL_H
#undef WAVE64_HOST_VECTOR_BYTES_INL_H
#else
#define WAVE64_HOST_VECTOR_BYTES_INL_H
#endif

#include <wave64/tlm/host_simd/lane_vectors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

HWY_INLINE host_vector splat_byte(u8 value) { return splat(value * 0x01010101U); }

/// The portable path has no byte vectors, so it emulates them with loops that the compiler vectorises.
struct host_vector_bytes {
  static constexpr unsigned count = 4 * host_vector_lanes;
  alignas(64) u8 bytes[count];

  static HWY_INLINE host_vector_bytes from_vector(host_vector value) {
    host_vector_bytes result;
    hn::Store(value, dword_tag, reinterpret_cast<u32*>(result.bytes));
    return result;
  }
  HWY_INLINE host_vector to_vector() const { return hn::Load(dword_tag, reinterpret_cast<const u32*>(bytes)); }

  /// The two low bits of each byte select a byte of the same lane in `from`.
  HWY_INLINE host_vector_bytes shuffle_from(host_vector from) const {
    const host_vector lane_byte_offset = (hn::Iota(dword_tag, 0) & splat(3)) * splat_byte(4);
    return from_vector(hn::TableLookupBytes(from, (to_vector() & splat_byte(3)) | lane_byte_offset));
  }
};

/// Each lane's sum of four products of an unsigned byte and a signed byte. The sum of the first two must fit in an i16,
/// and so must that of the last two.
HWY_INLINE host_vector dot_bytes(host_vector unsigned_bytes, host_vector signed_bytes) {
#if HWY_TARGET <= HWY_AVX3
  return {_mm512_madd_epi16(_mm512_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw), _mm512_set1_epi16(1))};
#elif HWY_TARGET == HWY_AVX2
  return {_mm256_madd_epi16(_mm256_maddubs_epi16(unsigned_bytes.raw, signed_bytes.raw), _mm256_set1_epi16(1))};
#else
  host_vector sum = splat(0);
  HWY_UNROLL(4)
  for (int bit_offset = 0; bit_offset < 32; bit_offset += 8) {
    const auto extended =
        hn::ShiftRight<24>(hn::BitCast(signed_dword_tag, hn::ShiftLeftSame(signed_bytes, 24 - bit_offset)));
    sum += (hn::ShiftRightSame(unsigned_bytes, bit_offset) & splat(0xff)) * hn::BitCast(dword_tag, extended);
  }
  return sum;
#endif
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
