// Runs a semantics function over 64 lanes. Included once for each vector path: the compiler vectorises the loop, and
// Highway handles the masks.
#if defined(WAVE64_LANE_LOOP_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef WAVE64_LANE_LOOP_INL_H
#undef WAVE64_LANE_LOOP_INL_H
#else
#define WAVE64_LANE_LOOP_INL_H
#endif

#include <utility>

#include <wave64/models/execution/interpreter/lane_reader-inl.h>
#include <wave64/models/execution/interpreter/lane_results-inl.h>
#include <wave64/models/execution/interpreter/pair_loop-inl.h>
#include <wave64/models/execution/interpreter/qword_loop-inl.h>
#include <wave64/models/execution/interpreter/uniform_micro_op.h>
#include <wave64/models/execution/interpreter/vector_micro_op-inl.h>

HWY_BEFORE_NAMESPACE();
namespace wave64::HWY_NAMESPACE {

/// Completes a micro-op whose results contain a NaN. Bit n of `Sources` is set if source n also has type `F`.
template <class F, unsigned Sources, bool FlushesSources>
struct propagate_nans : vector_micro_op<propagate_nans<F, Sources, FlushesSources>> {
  static constexpr isa::def_use_info def_use = isa::deduce_def_use(isa::signature<F, F>{});

  struct zeros {
    HWY_INLINE F operator[](unsigned /*lane*/) const { return {}; }
  };
  template <unsigned N>
  static HWY_INLINE auto make_reader(const micro_op_context& context) {
    if constexpr ((Sources >> N & 1) != 0) {
      return lane_reader<F, N>(context);
    } else {
      return zeros{};
    }
  }

  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    const lane_reader<F, 0> computed(context, isa::source::from_vector(isa::slots::raw_nan_result));
    const auto a = make_reader<0>(context);
    const auto b = make_reader<1>(context);
    const auto c = make_reader<2>(context);
    const bool is_ieee_mode = context.w.mode.has(isa::wave_mode::ieee);
    lane_results<F> results;
    for (unsigned lane = 0; lane < wave_size; ++lane)
      results.set(lane, isa::propagate_nan(is_ieee_mode, computed[lane], isa::flush_if<FlushesSources>(a[lane]),
                                           isa::flush_if<FlushesSources>(b[lane]), c[lane]));
    return results.finish(context);
  }
};

template <class Variant, class Signature = typename Variant::types, class Indices = typename Signature::indices>
struct lane_loop;

template <class Variant, class R, class... Parameters, unsigned... N>
struct lane_loop<Variant, isa::signature<R, Parameters...>, std::integer_sequence<unsigned, N...>>
    : vector_micro_op<lane_loop<Variant>> {
  using semantics = typename Variant::semantics;
  using traits = isa::result_traits<R>;
  static constexpr bool rounds_to_f16 = std::same_as<typename traits::type, isa::half>;
  using value_type = std::conditional_t<rounds_to_f16, isa::f16, typename traits::type>;
  static constexpr bool is_fast_path = requires { typename semantics::slow_path; };
  static constexpr isa::def_use_info def_use =
      isa::deduce_def_use(typename Variant::types{}).with_handlers(isa::uniform_micro_op<Variant>::handlers);

  /// AVX2's registers hold one VGPR. Wider results are written half a wave at a time, unless a NaN can cancel the
  /// write.
  static constexpr bool splits_wave = def_use.exceeds_relay(relay_dword_count) && !traits::propagates_nan;

  /// A separate pass to detect special lanes reads the sources twice, which is significant only for short functions.
  static constexpr bool checks_special_first =
      is_fast_path && (splits_wave || rounds_to_f16 || sizeof...(Parameters) == 1);

  static constexpr bool runs_on_qwords = HWY_TARGET == HWY_AVX2 &&
                                         (std::same_as<value_type, isa::f64> || std::same_as<value_type, bool>) &&
                                         !traits::has_flag && (std::same_as<Parameters, isa::f64> && ...);
  /// Broadcasting a uniform f64 in memory takes as long as the arithmetic does.
  static constexpr bool is_common = (requires { typename semantics::is_common; } && !Variant::clamps) ||
                                    (runs_on_qwords && traits::propagates_nan && sizeof...(Parameters) > 1);

  template <class T, unsigned Number>
  using reader = lane_reader<std::conditional_t<runs_on_qwords, isa::dword_pair, T>, Number>;

  static HWY_INLINE bool has_special_lane(lane_mask exec, const reader<Parameters, N>&... sources) {
    lane_results<bool> special;
    if constexpr (runs_on_qwords) {
      run_on_qwords<typename semantics::is_special, lane_range{}>(special.registers, sources.registers...);
    } else {
      for (unsigned lane = 0; lane < wave_size; ++lane)
        special.set(lane, typename semantics::is_special{}(sources[lane]...));
    }
    return has_any_sign_bit(special.registers[0], exec);
  }

  /// Computes the lanes from `Range` upwards; `flag_mask` holds the flags of the lower lanes. Returns false if nothing
  /// was written, and `propagate_nans` or the slow path must complete the micro-op.
  template <bool KeepsFlag, lane_range Range = lane_range{0, splits_wave ? wave_size / 2 : wave_size}>
  static HWY_INLINE bool compute(micro_op_context& context, lane_mask flag_mask,
                                 const reader<Parameters, N>&... sources) {
    const lane_mask exec = requires { typename semantics::ignores_exec; } ? all_lanes : context.w.exec();
    // If the store address resolves late, the next micro-op's loads bypass the stores and the host flushes its
    // pipeline.
    lane_dwords* to = context.w.get_vector_registers(context.op.result);
    if constexpr (HWY_TARGET == HWY_AVX2 && def_use.result_dword_count != 0) asm("" : "+r"(to));
    if constexpr (checks_special_first && Range.first == 0) {
      if (HWY_UNLIKELY(has_special_lane(exec, sources...))) return false;
    }
    constexpr bool checks_special_inline = is_fast_path && !checks_special_first;
    lane_results<value_type> results;
    [[maybe_unused]] lane_results<bool> flags, special;
    if constexpr (runs_on_qwords) {
      static_assert(!checks_special_inline);
      run_on_qwords<semantics, Range>(results.registers, sources.registers...);
    } else {
      for (unsigned lane = Range.first; lane < Range.end; ++lane) {
        R result = semantics{}(sources[lane]...);
        results.set(lane, traits::template value<Variant::clamps>(result));
        if constexpr (KeepsFlag) flags.set(lane, result.flag);
        if constexpr (checks_special_inline) special.set(lane, typename semantics::is_special{}(sources[lane]...));
      }
    }
    // NaNs are cheaper to detect before rounding.
    [[maybe_unused]] const bool is_free_of_nans = rounds_to_f16 && !has_f32_nan(results.registers[0]);
    if constexpr (rounds_to_f16) round_to_f16(results.registers[0]);
    if constexpr (checks_special_inline) {
      if (HWY_UNLIKELY(has_any_sign_bit(special.registers[0], exec))) return false;
    }
    if constexpr (traits::propagates_nan) {
      if (HWY_UNLIKELY(!is_free_of_nans && results.may_have_nan(exec))) {
        for (unsigned dword_index = 0; dword_index < results.dword_count; ++dword_index) {
          copy(context.w.get_vector_registers(isa::slots::raw_nan_result)[dword_index], results.registers[dword_index]);
        }
        return false;
      }
    }
    results.template write<Range>(context.w, context.op, to, exec);
    if constexpr (KeepsFlag) {
      const lane_mask condition_mask = flags.store_condition<Range>(context.w, context.op);
      if constexpr (traits::can_set_flag) flag_mask |= condition_mask;
    }
    if constexpr (Range.end != wave_size)
      return compute<KeepsFlag, lane_range{Range.end}>(context, flag_mask, sources...);
    if (KeepsFlag && context.op.writes_mask) context.w.set_scalar(context.op.secondary, flag_mask & exec);
    if constexpr (def_use.change == isa::relay_change::result_and_condition) flags.push_into(context);
    if constexpr (def_use.change != isa::relay_change::none) results.push_into(context);
    return true;
  }

  /// The lane arrays must go out of scope before the dispatch, or the compiler emits no tail call.
  static HWY_INLINE const isa::micro_op* execute(micro_op_context context) {
    // With 16 host registers, computing an unused carry dominates the cost.
    constexpr bool can_skip_flag = HWY_TARGET == HWY_AVX2 && is_common && traits::can_set_flag;
    [[maybe_unused]] const bool written =
        can_skip_flag && !context.op.writes_mask && !context.op.writes_condition
            ? compute<false>(context, 0, reader<Parameters, N>(context)...)
            : compute<traits::has_flag>(context, 0, reader<Parameters, N>(context)...);
    if constexpr (is_fast_path) {
      using slow_path_loop = lane_loop<isa::loop_variant<typename semantics::slow_path, false>>;
      static_assert(slow_path_loop::def_use.change == def_use.change &&
                    slow_path_loop::def_use.source_dword_counts == def_use.source_dword_counts);
      if (HWY_UNLIKELY(!written)) return delegate_to<slow_path_loop>(context);
    } else if constexpr (traits::propagates_nan) {
      constexpr unsigned same_type_mask =
          (0 | ... | (isa::type_of<Parameters> == isa::type_of<value_type> ? 1 << N : 0));
      if (HWY_UNLIKELY(!written))
        return delegate_to<propagate_nans<value_type, same_type_mask, isa::flushes_sources<semantics>>>(context);
    }
    return context.dispatch_next();
  }
};

}  // namespace wave64::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
