// Runs an f16 semantics function on both halves of each register. Included once for each vector path.
#if defined(WAVE64_PAIR_LOOP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_PAIR_LOOP_INL_H
#undef WAVE64_PAIR_LOOP_INL_H
#else
#define WAVE64_PAIR_LOOP_INL_H
#endif

#include <wave64/models/execution/interpreter/lane_results-inl.h>
#include <wave64/models/execution/interpreter/vector_micro_op-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

/// The elements of a host vector as f32. They stay in byte order, which needs no shuffles.
struct widened_pairs {
  static constexpr unsigned count = 2 * host_vector_lanes;
  alignas(64) u32 bits[count];

  HWY_INLINE isa::f32 operator[](unsigned n) const { return isa::from_bits<isa::f32>(bits[n]); }

  static HWY_INLINE widened_pairs from_pairs(const u32* pairs) {
    widened_pairs output;
#if HWY_TARGET <= HWY_AVX2
    hn::Store(widen_f16_vector(hn::Load(hn::Half<host_vector_tag>(), pairs)), dword_tag, output.bits);
    hn::Store(widen_f16_vector(hn::Load(hn::Half<host_vector_tag>(), pairs + host_vector_lanes / 2)), dword_tag,
              output.bits + host_vector_lanes);
#else
    for (unsigned n = 0; n < count; ++n)
      output.bits[n] = isa::to_bits(isa::widen(isa::packed_pair<isa::f16>{pairs[n / 2]}[n % 2]));
#endif
    return output;
  }

  HWY_INLINE void round_into(u32* pairs) const {
#if HWY_TARGET <= HWY_AVX2
    const auto low = round_f16_vector(hn::Load(dword_tag, bits)),
               high = round_f16_vector(hn::Load(dword_tag, bits + host_vector_lanes));
    hn::Store(hn::BitCast(dword_tag, hn::Combine(hn::Repartition<u16, host_vector_tag>(), high, low)), dword_tag,
              pairs);
#else
    for (unsigned n = 0; n < count; n += 2)
      pairs[n / 2] = isa::to_f16((*this)[n]).bits | isa::to_f16((*this)[n + 1]).bits << 16;
#endif
  }
};

/// Whether either half of any lane is a NaN. A NaN's magnitude carries into its sign bit.
HWY_INLINE bool has_f16_nan(const lane_dwords& pairs) {
  host_vector carries = splat(0);
  HWY_UNROLL(8)
  for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes)
    carries |= (load_host_vector(pairs, lane_base) & splat(0x7fff7fff)) + splat(0x03ff03ff);
  return !is_zero(carries & splat(0x80008000));
}

/// NaNs are rare, so the `ChoosesNans` variant runs only after the default variant has detected one.
template <class Semantics, bool ChoosesNans = false, class Indices = typename isa::signature_of<Semantics>::indices>
struct pair_loop;

template <class Semantics, bool ChoosesNans, unsigned... N>
struct pair_loop<Semantics, ChoosesNans, std::integer_sequence<unsigned, N...>>
    : vector_micro_op<pair_loop<Semantics, ChoosesNans>> {
  static constexpr isa::def_use_info def_use = isa::deduce_def_use(isa::signature_of<Semantics>{});

  static HWY_INLINE void compute(u32* to, const auto&... sources) {
    widened_pairs output;
    for (unsigned n = 0; n < widened_pairs::count; ++n)
      output.bits[n] = isa::to_bits(Semantics{}(isa::half{sources[n]}...).value);
    output.round_into(to);
  }

  /// Takes the unconverted sources, since widening quiets a signalling NaN.
  static HWY_INLINE void propagate_nans(bool is_ieee_mode, lane_dwords& results, const auto&... sources) {
    using pair = isa::packed_pair<isa::f16>;
    for (unsigned lane = 0; lane < wave_size; ++lane) {
      const isa::f16 low = isa::propagate_nan(is_ieee_mode, pair{results[lane]}[0], pair{sources[lane]}[0]...);
      const isa::f16 high = isa::propagate_nan(is_ieee_mode, pair{results[lane]}[1], pair{sources[lane]}[1]...);
      results[lane] = low.bits | high.bits << 16;
    }
  }

  /// Returns false if the `ChoosesNans` variant must complete the micro-op.
  static HWY_INLINE bool write(micro_op_context& context) {
    const source_registers<1> sources[]{{context, N}...};
    lane_results<u32> results;
    HWY_UNROLL(8)
    for (unsigned lane_base = 0; lane_base < wave_size; lane_base += host_vector_lanes)
      compute(&results.registers[0][lane_base], widened_pairs::from_pairs(&sources[N][0][lane_base])...);
    if constexpr (ChoosesNans)
      propagate_nans(context.w.mode.has(isa::wave_mode::ieee), results.registers[0], sources[N][0]...);
    if (!ChoosesNans && HWY_UNLIKELY(has_f16_nan(results.registers[0]))) return false;
    results.write(context.w, context.op, context.w.get_vector_registers(context.op.result), context.w.exec());
    results.push_into(context);
    return true;
  }

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    return write(context) || ChoosesNans ? context.dispatch_next() : delegate_to<pair_loop<Semantics, true>>(context);
  }
};

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
