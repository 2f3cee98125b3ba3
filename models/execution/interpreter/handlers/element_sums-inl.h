// Computes the sums of element_sums.h. Included once for each vector path.
#if defined(WAVE64_ELEMENT_SUMS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_ELEMENT_SUMS_INL_H
#undef WAVE64_ELEMENT_SUMS_INL_H
#else
#define WAVE64_ELEMENT_SUMS_INL_H
#endif

#include <wave64/models/execution/interpreter/host_vector_bytes-inl.h>
#include <wave64/models/execution/interpreter/lane_loop-inl.h>
#include <wave64/models/isa/arithmetic/element_sums.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

template <class T>
HWY_INLINE host_vector sum_byte_products(host_vector a, host_vector b) {
  // With the top bits handled separately, no sum of two products overflows 16 bits.
  const host_vector low = a & splat_byte(0x7f), high_bit = a & splat_byte(0x80);
  if constexpr (std::is_signed_v<T>) return dot_bytes(low, b) - dot_bytes(high_bit, b);
  const host_vector biased_b = b ^ splat_byte(0x80);
  return dot_bytes(low, biased_b) + dot_bytes(high_bit, biased_b) + hn::ShiftLeft<7>(dot_bytes(a, splat_byte(1)));
}

template <class T>
HWY_INLINE host_vector sum_nibble_products(host_vector a, host_vector b) {
  // A signed nibble is biased by 8, and (x - 8) (y - 8) is x y - 8 (x + y) + 64.
  const host_vector bias = splat_byte(std::is_signed_v<T> ? 0x88 : 0), nibbles = splat_byte(0x0f);
  const host_vector a_low = (a ^ bias) & nibbles, a_high = hn::ShiftRight<4>(a ^ bias) & nibbles;
  const host_vector b_low = (b ^ bias) & nibbles, b_high = hn::ShiftRight<4>(b ^ bias) & nibbles;
  const host_vector products = dot_bytes(a_low, b_low) + dot_bytes(a_high, b_high);
  if constexpr (std::is_unsigned_v<T>) return products;
  return products - dot_bytes(a_low + a_high + b_low + b_high, splat_byte(8)) + splat(8 * 64);
}

template <class T, unsigned Bits, unsigned N>
struct lane_reader<isa::sum_of_products<T, Bits>, N> {
  lane_dwords sums;

  HWY_INLINE explicit lane_reader(const micro_op_context& context) {
    const source_registers<1> a(context, 0), b(context, 1);
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
      const host_vector x = load_host_vector(a[0], lane_base), y = load_host_vector(b[0], lane_base);
      hn::Store(Bits == 8 ? sum_byte_products<T>(x, y) : sum_nibble_products<T>(x, y), dword_tag, &sums[lane_base]);
    }
  }
  HWY_INLINE isa::sum_of_products<T, Bits> operator[](unsigned lane) const { return {static_cast<T>(sums[lane])}; }
};

template <bool Masked>
HWY_INLINE host_vector sum_byte_differences(host_vector window, host_vector reference) {
  const host_vector_bytes a = host_vector_bytes::from_vector(window), b = host_vector_bytes::from_vector(reference);
  host_vector_bytes differences, weights;
  for (unsigned n = 0; n < host_vector_bytes::count; ++n) {
    const u8 x = a.bytes[n], y = b.bytes[n];
    differences.bytes[n] = static_cast<u8>(std::max(x, y) - std::min(x, y));
    weights.bytes[n] = Masked ? std::min<u8>(y, 1) : 1;
  }
  return dot_bytes(differences.to_vector(), weights.to_vector());
}

template <bool Masked, unsigned Count, unsigned N>
struct lane_reader<isa::byte_distances<Masked, Count>, N> {
  static constexpr unsigned window_dword_count = Count == 1 ? 1 : 2;
  lane_dwords sums[Count];

  HWY_INLINE explicit lane_reader(const micro_op_context& context) {
    const source_registers<window_dword_count> windows(context, 0);
    const source_registers<1> references(context, 1);
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
      const host_vector low = load_host_vector(windows[0], lane_base),
                        high = load_host_vector(windows[window_dword_count - 1], lane_base);
      HWY_UNROLL(4)
      for (int n = 0; n < int{Count}; ++n) {
        const host_vector window = n == 0 ? low : hn::ShiftRightSame(low, 8 * n) | hn::ShiftLeftSame(high, 32 - 8 * n);
        hn::Store(sum_byte_differences<Masked>(window, load_host_vector(references[0], lane_base)), dword_tag,
                  &sums[n][lane_base]);
      }
    }
  }
  HWY_INLINE isa::byte_distances<Masked, Count> operator[](unsigned lane) const {
    if constexpr (Count == 1) {
      return {{sums[0][lane]}};
    } else {
      return {{sums[0][lane], sums[1][lane], sums[2][lane], sums[3][lane]}};
    }
  }
};

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
