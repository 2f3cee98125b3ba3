// The per-lane results of a semantics function, and their write-back. Included once for each vector path.
#if defined(WAVE64_LANE_RESULTS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_LANE_RESULTS_INL_H
#undef WAVE64_LANE_RESULTS_INL_H
#else
#define WAVE64_LANE_RESULTS_INL_H
#endif

#include <wave64/models/execution/interpreter/half_vectors-inl.h>
#include <wave64/models/execution/interpreter/loop_variant.h>
#include <wave64/models/execution/interpreter/micro_op_context-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

/// Whether any lane is a NaN when interpreted as an f32.
HWY_INLINE bool has_f32_nan(const lane_dwords& lanes) {
  const hn::Rebind<isa::f32, host_vector_tag> float_tag;
  const auto load_floats = [&](unsigned lane_base)
                               HWY_ATTR { return hn::BitCast(float_tag, load_host_vector(lanes, lane_base)); };
#if HWY_TARGET <= HWY_AVX3
  return _kortestz_mask16_u8(_mm512_cmpunord_ps_mask(load_floats(0).raw, load_floats(16).raw),
                             _mm512_cmpunord_ps_mask(load_floats(32).raw, load_floats(48).raw)) == 0;
#elif HWY_TARGET == HWY_AVX2
  const auto compare_unordered = [&](unsigned lane_base) HWY_ATTR {
    return _mm256_cmp_ps(load_floats(lane_base).raw, load_floats(lane_base + 8).raw, _CMP_UNORD_Q);
  };
  return _mm256_movemask_ps(_mm256_or_ps(_mm256_or_ps(compare_unordered(0), compare_unordered(16)),
                                         _mm256_or_ps(compare_unordered(32), compare_unordered(48)))) != 0;
#else
  auto nans = hn::IsNaN(load_floats(0));
  HWY_UNROLL(8)
  for (unsigned lane_base = host_vector_lanes; lane_base < wave_size; lane_base += host_vector_lanes)
    nans = hn::Or(nans, hn::IsNaN(load_floats(lane_base)));
  return !hn::AllFalse(float_tag, nans);
#endif
}

/// Whether the sign bit is set for any of `lanes`.
HWY_INLINE bool has_any_sign_bit(const lane_dwords& signs, lane_mask lanes) {
  const auto is_set = [](host_vector bits) HWY_ATTR {
    // On these hosts, a mask depends only on the sign bits.
    if constexpr (HWY_TARGET <= HWY_AVX2) return hn::MaskFromVec(bits);
    return hn::TestBit(bits, splat(0x80000000));
  };
  host_vector combined = load_host_vector(signs, 0);
  HWY_UNROLL(8)
  for (unsigned lane_base = host_vector_lanes; lane_base < wave_size; lane_base += host_vector_lanes)
    combined |= load_host_vector(signs, lane_base);
  if (HWY_LIKELY(hn::AllFalse(dword_tag, is_set(combined)))) return false;
  return (find_lanes_if([&](unsigned lane_base) HWY_ATTR { return is_set(load_host_vector(signs, lane_base)); }) &
          lanes) != 0;
}

/// Merges 16-bit results with the half of the register that `op` preserves.
template <bool Truncates>
HWY_INLINE void merge_half(lane_dwords& results, isa::wave& w, const isa::micro_op& op) {
  host_vector merged[host_vectors_per_wave];
  HWY_UNROLL(8)
  for (unsigned n = 0; n < host_vectors_per_wave; ++n)
    merged[n] = load_host_vector(results, n * host_vector_lanes) & splat(Truncates ? 0xffff : ~u32{0});
  if (op.preserved_half != isa::half_select::none) {
    const u32 preserved_mask = get_half_mask(op.preserved_half);
    HWY_UNROLL(8)
    for (unsigned n = 0; n < host_vectors_per_wave; ++n)
      merged[n] =
          merged[n] << splat(preserved_mask & 16) |
          (load_host_vector(*w.get_vector_registers(op.secondary), n * host_vector_lanes) & splat(preserved_mask));
  }
  HWY_UNROLL(8)
  for (unsigned n = 0; n < host_vectors_per_wave; ++n) hn::Store(merged[n], dword_tag, &results[n * host_vector_lanes]);
}

/// An optimisation barrier: without it, GCC keeps `lanes` in registers twice, as floats and as integers.
HWY_INLINE void pin_to_registers([[maybe_unused]] lane_dwords& lanes) {
#if HWY_TARGET == HWY_AVX2
  HWY_UNROLL(8)
  for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes) {
    host_vector value = load_host_vector(lanes, lane_base);
    asm("" : "+x"(value.raw));
    hn::Store(value, dword_tag, &lanes[lane_base]);
  }
#endif
}

/// One result for each lane, before it is written under EXEC.
template <class T>
struct lane_results {
  static constexpr isa::operand_type type = isa::type_of<T>;
  static constexpr unsigned dword_count = std::same_as<T, bool> ? 1 : type.dwords();
  static constexpr bool is_word = requires { typename T::wide; };
  lane_dwords registers[dword_count];

  HWY_INLINE void set(unsigned lane, isa::half unrounded) { registers[0][lane] = isa::to_bits(unrounded.value); }
  HWY_INLINE void set(unsigned lane, isa::carry_bit carry) { registers[0][lane] = 0 - carry.value; }
  HWY_INLINE void set(unsigned lane, isa::sign_bit_flag flag) { registers[0][lane] = flag.bits; }
  HWY_INLINE void set(unsigned lane, T value) {
    if constexpr (std::same_as<T, bool>) {
      registers[0][lane] = value ? ~u32{0} : 0;
    } else if constexpr (std::same_as<T, isa::dword_pair>) {
      registers[0][lane] = value.low;
      registers[1][lane] = value.high;
    } else if constexpr (std::same_as<T, isa::dword_quad>) {
      for (unsigned dword_index = 0; dword_index < 4; ++dword_index)
        registers[dword_index][lane] = value.dwords[dword_index];
    } else if constexpr (sizeof(T) == 8) {
      registers[0][lane] = static_cast<u32>(std::bit_cast<u64>(value));
      registers[1][lane] = static_cast<u32>(std::bit_cast<u64>(value) >> 32);
    } else if constexpr (std::is_arithmetic_v<T> || is_word) {
      registers[0][lane] = std::bit_cast<u32>(value);
    } else {
      registers[0][lane] = value.bits;
    }
  }

  /// Stores a condition per lane and returns it as a mask, each only if a later micro-op reads it.
  template <lane_range Range = lane_range{}>
  HWY_INLINE lane_mask store_condition(isa::wave& w, const isa::micro_op& op) const {
    if (op.writes_condition) copy<Range>(*w.get_vector_registers(isa::slots::condition), registers[0]);
    if (!op.writes_mask) return 0;
    return find_lanes_if<Range>([&](unsigned lane_base)
                                    HWY_ATTR { return hn::MaskFromVec(load_host_vector(registers[0], lane_base)); });
  }

  /// Only the high dword of an f64 is tested, so an infinity also returns true.
  HWY_INLINE bool may_have_nan(lane_mask lanes) const {
    constexpr unsigned low_bits = 32 * (dword_count - 1);
    constexpr auto magnitude = static_cast<u32>(isa::layout<T>::magnitude >> low_bits);
    constexpr auto max_magnitude = static_cast<u32>(isa::layout<T>::infinity >> low_bits) - (dword_count - 1);
    const lane_dwords& high_dwords = registers[dword_count - 1];
    if constexpr (!std::same_as<T, isa::f16>) {
      if (HWY_LIKELY(!has_f32_nan(high_dwords))) return false;
    }
    return (find_lanes_if([&](unsigned lane_base) HWY_ATTR {
              return (load_host_vector(high_dwords, lane_base) & splat(magnitude)) > splat(max_magnitude);
            }) &
            lanes) != 0;
  }

  template <lane_range Range = lane_range{}>
  HWY_INLINE void write(isa::wave& w, const isa::micro_op& op, lane_dwords* to, lane_mask exec) {
    if constexpr (std::same_as<T, bool>) {
      const lane_mask condition_mask = store_condition(w, op);
      if (op.writes_mask) w.set_scalar(op.result, condition_mask & exec);
    } else {
      if constexpr (type.bits * type.elements == 16) merge_half<is_word>(registers[0], w, op);
      if constexpr (relay_dword_count == 1 && dword_count == 1 && Range.to_mask() == all_lanes)
        pin_to_registers(registers[0]);
      HWY_UNROLL(4)
      for (unsigned dword_index = 0; dword_index < dword_count; ++dword_index)
        copy_lanes<Range>(to[dword_index], registers[dword_index], exec);
    }
  }

  /// Completes a micro-op that has no other result.
  HWY_INLINE const isa::micro_op* finish(micro_op_context context) {
    write(context.w, context.op, context.w.get_vector_registers(context.op.result), context.w.exec());
    push_into(context);
    return context.dispatch_next();
  }
  HWY_INLINE void push_into(micro_op_context& context) const {
    HWY_UNROLL(4)
    for (unsigned dword_index = 0; dword_index < dword_count; ++dword_index) context.push(registers[dword_index]);
  }
};

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
