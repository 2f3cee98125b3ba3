// Runs a semantics function whose sources are all f64 on AVX2. Included once for each vector path.
#if defined(WAVE64_QWORD_LOOP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_QWORD_LOOP_INL_H
#undef WAVE64_QWORD_LOOP_INL_H
#else
#define WAVE64_QWORD_LOOP_INL_H
#endif

#include <wave64/models/execution/interpreter/loop_variant.h>
#include <wave64/models/execution/interpreter/micro_op_context-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

/// A host vector of lanes, in the order that needs the fewest shuffles: none crosses a 128-bit boundary.
struct host_vector_qwords {
  alignas(64) u64 values[host_vector_lanes];

#if HWY_TARGET == HWY_AVX2
  static HWY_INLINE host_vector_qwords interleave(const source_registers<2>& registers, unsigned lane_base) {
    host_vector_qwords output;
    auto* const to = reinterpret_cast<u32*>(output.values);
    const host_vector low = load_host_vector(registers[0], lane_base), high = load_host_vector(registers[1], lane_base);
    hn::Store(hn::InterleaveLower(dword_tag, low, high), dword_tag, to);
    hn::Store(hn::InterleaveUpper(dword_tag, low, high), dword_tag, to + host_vector_lanes);
    return output;
  }

  template <unsigned DwordCount>
  HWY_INLINE void split_into(lane_dwords* registers, unsigned lane_base) const {
    const auto* const from = reinterpret_cast<const float*>(values);
    const __m256 low_floats = _mm256_load_ps(from), high_floats = _mm256_load_ps(from + host_vector_lanes);
    hn::Store(host_vector{_mm256_castps_si256(_mm256_shuffle_ps(low_floats, high_floats, 0x88))}, dword_tag,
              &registers[0][lane_base]);
    if constexpr (DwordCount == 2)
      hn::Store(host_vector{_mm256_castps_si256(_mm256_shuffle_ps(low_floats, high_floats, 0xdd))}, dword_tag,
                &registers[1][lane_base]);
  }
#endif
};

HWY_INLINE u64 to_qword(bool condition) { return condition ? ~u64{0} : 0; }
HWY_INLINE u64 to_qword(isa::f64 value) { return isa::to_bits(value); }
HWY_INLINE u64 to_qword(isa::raw_float<isa::f64> result) { return to_qword(result.value); }

/// Processes one host vector at a time, so that the sources stay in registers. `Qwords` prevents instantiation on other
/// paths.
template <class Semantics, lane_range Range, class Qwords = host_vector_qwords, unsigned DwordCount>
HWY_INLINE void run_on_qwords(lane_dwords (&results)[DwordCount], const auto&... sources) {
  const auto run = [&](const auto&... joined) HWY_ATTR {
    Qwords output;
    for (unsigned lane = 0; lane < host_vector_lanes; ++lane)
      output.values[lane] = to_qword(Semantics{}(isa::from_bits<isa::f64>(joined.values[lane])...));
    output.template split_into<DwordCount>(results, Range.first);
  };
  run(Qwords::interleave(sources, Range.first)...);
  if constexpr (Range.first + host_vector_lanes < Range.end)
    run_on_qwords<Semantics, lane_range{Range.first + host_vector_lanes, Range.end}>(results, sources...);
}

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
