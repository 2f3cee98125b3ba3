// Vector comparisons.
#pragma once

#include <wave64/models/isa/arithmetic/float_math.h>
#include <wave64/models/isa/arithmetic/integer_math.h>
#include <wave64/models/isa/instructions/alu_builder.h>

namespace wave64::isa {
namespace {

/// A comparison's opcode has a bit for each outcome that makes it true: less, equal, greater, unordered.
template <unsigned Outcomes, class T>
constexpr bool evaluate_predicate(T a, T b) {
  if constexpr (Outcomes >= 8) {
    return !evaluate_predicate<15 - Outcomes>(a, b);
  } else if constexpr (std::integral<T> && (Outcomes == 5 || Outcomes == 7)) {
    return Outcomes == 7 || a != b;
  } else {
    return Outcomes == 1   ? a < b
           : Outcomes == 2 ? a == b
           : Outcomes == 3 ? a <= b
           : Outcomes == 4 ? a > b
           : Outcomes == 5 ? (a < b) | (a > b)
           : Outcomes == 6 ? a >= b
                           : Outcomes == 7 && !std::isunordered(a, b);
  }
}

template <unsigned Outcomes, class T>
constexpr auto comparison = [](T a, T b) {
  if constexpr (std::is_class_v<T>) {
    // A signed or unsigned word fits in an i32, which AVX2 compares in one instruction.
    using wide = std::conditional_t<std::same_as<T, half>, f32, i32>;
    return evaluate_predicate<Outcomes>(static_cast<wide>(a.value), static_cast<wide>(b.value));
  } else {
    return evaluate_predicate<Outcomes>(a, b);
  }
};

/// Compares dword pairs without merging them. The low dwords are compared if the high ones are equal.
template <unsigned Outcomes, class T>
  requires std::integral<T> && qword_number<T>
constexpr auto comparison<Outcomes, T> = [](dword_pair a, dword_pair b) {
  if constexpr (Outcomes == 2 || Outcomes == 5)
    return evaluate_predicate<Outcomes>((a.low ^ b.low) | (a.high ^ b.high), 0U);
  const auto get_sort_key = [ties = a.high == b.high](dword_pair x) {
    constexpr u32 sign = 0x80000000;
    return static_cast<i32>(ties ? x.low ^ sign : std::is_signed_v<T> ? x.high : x.high ^ sign);
  };
  return evaluate_predicate<Outcomes>(get_sort_key(a), get_sort_key(b));
};

template <class T>
constexpr bool is_common_comparison(unsigned outcomes) {
  if (std::same_as<T, f32>) return outcomes == 1 || outcomes == 4 || outcomes == 11 || outcomes == 14;
  if (std::same_as<T, word<u16>>) return outcomes == 1 || outcomes == 2 || outcomes == 4 || outcomes == 5;
  return std::integral<T> && sizeof(T) == 4 && outcomes != 0 && outcomes != 7;
}

/// Bits 0 and 1 of `classes` are the two NaNs. The rest run from negative to positive infinity.
template <floating F>
constexpr bool is_in_class(u32 bits, u32 classes) {
  using high = high_layout<F>;
  const u32 magnitude = bits & high::magnitude;
  const auto is_at_least = [=](u32 bound) { return (bound - 1 - magnitude) >> 31; };
  const u32 magnitude_class = is_at_least(1) + is_at_least(high::min_normal) + is_at_least(high::infinity);
  const auto sign = static_cast<u32>(static_cast<i32>(bits << std::countl_zero(high::sign)) >> 31);
  const u32 class_bit = magnitude > high::infinity ? magnitude / high::quiet % 2 : 6 + (magnitude_class ^ sign);
  return (classes >> class_bit & 1) != 0;
}

template <floating F>
constexpr auto class_test = [](F x, u32 classes) { return is_in_class<F>(to_bits(x), classes); };
/// An f64's low dword affects the class only by being zero or nonzero.
constexpr auto class_test_f64 = [](dword_pair x, u32 classes) {
  return is_in_class<f64>(x.high | minimum<u32>(x.low, 1), classes);
};

/// Adds an instruction, and its CMPX variant, which also writes EXEC.
template <class Builder>
void add_with_cmpx_variant(Builder t, const std::string& prefix, const std::string& suffix, operand_type type,
                           opcodes codes, typename Builder::function op_function) {
  const auto set_source_types = [type](instruction_definition& definition) {
    definition.sources[0] = definition.sources[1] = type;
  };
  set_source_types(t.vopc(prefix + suffix, codes, op_function));
  set_source_types(t.vopc(prefix + "x" + suffix, codes.offset_by(16), op_function).with_traits(writes_exec));
}

template <floating F, class Builder>
void add_class_tests(Builder t, const std::string& type, opcodes codes, typename Builder::function op_function) {
  t.vopc("v_cmp_class_" + type, codes, op_function).with_traits(ignores_denormal_mode).sources[0] = type_of<F>;
  t.vopc("v_cmpx_class_" + type, {codes.si + 16, codes.vi + 1, codes.required_features}, op_function)
      .with_traits(ignores_denormal_mode | writes_exec)
      .sources[0] = type_of<F>;
}

template <class T, class Builder>
void add_comparisons(Builder t, const std::string& type, opcodes first) {
  static constexpr std::array float_names{"f", "lt",  "eq",  "le",  "gt",  "lg",  "ge",  "o",
                                          "u", "nge", "nlg", "ngt", "nle", "neq", "nlt", "tru"};
  static constexpr std::array integer_names{"f", "lt", "eq", "le", "gt", "ne", "ge", "t"};
  const auto add = [&](int n, typename Builder::function op_function) {
    const auto index = static_cast<std::size_t>(n);
    const std::string suffix =
        "_" + std::string(type_of<T>.is_real() ? float_names.at(index) : integer_names.at(index)) + "_" + type;
    add_with_cmpx_variant(t, "v_cmp", suffix, type_of<T>, first.offset_by(n), op_function);
    // These signal on a quiet NaN too, which shows only in exception flags.
    if (std::floating_point<T>)
      add_with_cmpx_variant(t, "v_cmps", suffix, type_of<T>, gfx7_only(first.si + 64 + n), op_function);
  };
  [&]<unsigned... N>(std::integer_sequence<unsigned, N...>) {
    (add(N, mark_common_if<is_common_comparison<T>(N)>(comparison<N, T>)), ...);
  }(std::make_integer_sequence<unsigned, type_of<T>.is_real() ? 16 : 8>{});
}

template <class Builder>
void add_compare_instructions(Builder t) {
  add_comparisons<half>(t, "f16", gfx8(32));
  add_comparisons<f32>(t, "f32", {0, 64});
  add_comparisons<f64>(t, "f64", {32, 96});
  add_comparisons<word<i16>>(t, "i16", gfx8(160));
  add_comparisons<word<u16>>(t, "u16", gfx8(168));
  add_comparisons<i32>(t, "i32", {128, 192});
  add_comparisons<u32>(t, "u32", {192, 200});
  add_comparisons<i64>(t, "i64", {160, 224});
  add_comparisons<u64>(t, "u64", {224, 232});
  add_class_tests<f32>(t, "f32", {136, 16}, class_test<f32>);
  add_class_tests<f64>(t, "f64", {168, 18}, class_test_f64);
  add_class_tests<f16>(t, "f16", gfx8(20), class_test<f16>);
}

}  // namespace
}  // namespace wave64::isa
