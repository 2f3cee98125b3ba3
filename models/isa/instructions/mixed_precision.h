// Multiply-adds in f32 whose sources may each be an f16.
#pragma once

#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/multiply_add.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {
namespace {

// The lane loop's NaN propagation assumes f32 sources, so these functions select the NaN themselves.

template <bool Flushes, auto Function>
constexpr auto with_nan_propagation = [](mixed_float<Flushes> a, mixed_float<Flushes> b, mixed_float<Flushes> c) {
  return raw_float{select_result_nan(Function(a.value, b.value, c.value), flush_if<Flushes>(a.value),
                                     flush_if<Flushes>(b.value), c.value)};
};

/// `Fast` is correct unless it returns a NaN or `IsSpecial` holds. Only the general path flushes f16 sources.
template <bool Flushes, auto General, auto IsSpecial, auto Fast>
constexpr auto mixed_semantics = with_fast_path(
    with_nan_propagation<Flushes, General>,
    [](mixed_float<false> a, mixed_float<false> b, mixed_float<false> c, immediate op_sel_hi) -> bool {
      return std::isnan(Fast(a.value, b.value, c.value)) | IsSpecial(a.value, b.value, c.value, op_sel_hi);
    },
    [](mixed_float<false> a, mixed_float<false> b, mixed_float<false> c, immediate /*op_sel_hi*/) {
      return raw_float{Fast(a.value, b.value, c.value)};
    });

/// Not a lambda: as a template argument, Clang 19 would give it the symbol of another file's first one.
constexpr bool is_never_special(f32 /*a*/, f32 /*b*/, f32 /*c*/, immediate /*op_sel_hi*/) { return false; }

/// `mad_may_flush`, and also whether a source that `op_sel_hi` marks as an f16 is denormal.
inline bool mixed_mad_may_flush(f32 a, f32 b, f32 c, immediate op_sel_hi) {
  const auto is_tiny = [=](f32 source, unsigned index) {
    constexpr u32 f16_offset = to_bits(0x1p-14F) - to_bits(mad_flush_bound);
    return has_nonzero_below(from_bits<f32>(to_bits(mad_flush_bound) + f16_offset * (op_sel_hi.value >> index & 1)),
                             source);
  };
  return is_tiny(a, 0) | is_tiny(b, 1) | is_tiny(c, 2);
}

constexpr auto mixed_mad = mixed_semantics<true, flushing_mad, mixed_mad_may_flush, plain_mad>;
constexpr auto mixed_fma = mixed_semantics<false, float_fma<f32>, is_never_special, float_fma<f32>>;

/// gfx906 reuses the MAD opcodes for FMAs. The MADs flush f16 and f32 denormals in every mode.
template <class Builder>
void add_mixed_precision_instructions(Builder t) {
  const auto add_mixed = [&](const std::string& suffix, int opcode, operand_type result, u64 traits) {
    // `mixed_mad` flushes its sources and an f32 result itself. An f16 result needs a stage after it is narrowed.
    const u64 mad_traits =
        result.bits == 16 ? ignores_input_denormal_mode | forces_output_flush : ignores_denormal_mode;
    t.vop3p("v_mad_mix" + suffix, gfx9(opcode).without(feature::gfx906_instructions), mixed_mad)
        .with_traits(mixed | traits | mad_traits)
        .result = result;
    t.vop3p("v_fma_mix" + suffix, with_feature(feature::gfx906_instructions, opcode), mixed_fma)
        .with_traits(mixed | traits)
        .result = result;
  };
  add_mixed("_f32", 32, type_of<f32>, 0);
  add_mixed("lo_f16", 33, type_of<f16>, preserves_other_half);
  add_mixed("hi_f16", 34, type_of<f16>, to_high_half);
}

}  // namespace
}  // namespace wave64::isa
