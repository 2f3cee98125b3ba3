// Gathers for AVX2 that are faster than its gather instructions. Included once for each vector path.
#if defined(WAVE64_GATHERS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_GATHERS_INL_H
#undef WAVE64_GATHERS_INL_H
#else
#define WAVE64_GATHERS_INL_H
#endif

#include <wave64/tlm/host_simd/lane_vectors-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

#if HWY_TARGET == HWY_AVX2

/// Gathers one host vector of lanes. It uses float vectors, which have the required shuffles.
struct vector_gather {
  const u8* base;
  const u32* offsets;

  template <class T>
  HWY_INLINE T load_element(unsigned lane) const {
    T bits;
    std::memcpy(&bits, base + offsets[lane], sizeof bits);
    return bits;
  }

  HWY_INLINE void gather_into(__m256 (&results)[1]) const {
    const auto broadcast_lane = [&](unsigned lane) HWY_ATTR { return _mm256_set1_ps(load_element<float>(lane)); };
    const auto load_four_lanes = [&](unsigned n) HWY_ATTR {
      return _mm256_blend_ps(_mm256_blend_ps(broadcast_lane(n), broadcast_lane(n + 1), 0xaa),
                             _mm256_blend_ps(broadcast_lane(n + 2), broadcast_lane(n + 3), 0xaa), 0xcc);
    };
    results[0] = _mm256_blend_ps(load_four_lanes(0), load_four_lanes(4), 0xf0);
  }

  HWY_INLINE void gather_into(__m256 (&results)[2]) const {
    const auto broadcast_lane = [&](unsigned lane)
                                    HWY_ATTR { return _mm256_castpd_ps(_mm256_set1_pd(load_element<double>(lane))); };
    const auto load_four_lanes = [&](unsigned n) HWY_ATTR {
      return _mm256_blend_ps(_mm256_blend_ps(broadcast_lane(n), broadcast_lane(n + 1), 0xcc),
                             _mm256_blend_ps(broadcast_lane(n + 4), broadcast_lane(n + 5), 0xcc), 0xf0);
    };
    const __m256 first_lanes = load_four_lanes(0), second_lanes = load_four_lanes(2);
    results[0] = _mm256_shuffle_ps(first_lanes, second_lanes, 0x88);
    results[1] = _mm256_shuffle_ps(first_lanes, second_lanes, 0xdd);
  }

  HWY_INLINE void gather_into(__m256 (&results)[4]) const {
    const auto load_two_lanes = [&](unsigned n) HWY_ATTR {
      return _mm256_set_m128(load_element<__m128>(n + 4), load_element<__m128>(n));
    };
    const __m256 a = load_two_lanes(0), b = load_two_lanes(1), c = load_two_lanes(2), d = load_two_lanes(3);
    const __m256 ab_low = _mm256_shuffle_ps(a, b, 0x44), cd_low = _mm256_shuffle_ps(c, d, 0x44);
    const __m256 ab_high = _mm256_shuffle_ps(a, b, 0xee), cd_high = _mm256_shuffle_ps(c, d, 0xee);
    results[0] = _mm256_shuffle_ps(ab_low, cd_low, 0x88);
    results[1] = _mm256_shuffle_ps(ab_low, cd_low, 0xdd);
    results[2] = _mm256_shuffle_ps(ab_high, cd_high, 0x88);
    results[3] = _mm256_shuffle_ps(ab_high, cd_high, 0xdd);
  }
};

/// Fills one `lane_dwords` of `results` per dword of `Bytes`. Reads `Bytes` rounded up to a power of two.
template <unsigned Bytes>
HWY_INLINE void gather_dwords(const u8* base, const lane_dwords& offsets, lane_dwords* results) {
  const u32* stored_offsets = offsets.data();
  asm("" : "+r"(stored_offsets) : "m"(offsets));  // Prevents extraction of each offset from a vector
  HWY_UNROLL(8)
  for (unsigned base_lane = 0; base_lane < wave_size; base_lane += host_vector_lanes) {
    __m256 gathered[std::bit_ceil(Bytes) / 4];
    vector_gather{base, stored_offsets + base_lane}.gather_into(gathered);
    HWY_UNROLL(4)
    for (unsigned dword = 0; dword < Bytes / 4; ++dword)
      hn::Store(host_vector{_mm256_castps_si256(gathered[dword])}, dword_tag, &results[dword][base_lane]);
  }
}

#endif

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
