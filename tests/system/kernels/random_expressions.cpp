#include <array>
#include <utility>

#include <fmt/core.h>

#include <wave64/tests/system/kernels/random_expressions.h>

namespace wave64::test {
namespace {

using family = value_type::family;

constexpr std::array integer_patterns{"$u + $u",
                                      "$u - $u",
                                      "$u * $u",
                                      "$u * $u + $u",
                                      "$u + $u + $u",
                                      "-$u",
                                      "~$x",
                                      "$x & $x",
                                      "$x | $x",
                                      "$x ^ $x",
                                      "($x & ~$x) | $x",
                                      "$u << $u",
                                      "$x >> $x",
                                      "($u << 2) + $u",
                                      "($x >> $k) & $k",
                                      "each(min, $x, $x)",
                                      "each(max, $x, $x)",
                                      "each(max, each(min, $x, $k), $k)",
                                      "each(min, each(min, $x, $x), $x)",
                                      "each(add_sat, $x, $x)",
                                      "each(sub_sat, $x, $x)",
                                      "each(bitreverse, $x)",
                                      "$x < $x",
                                      "$x == $x",
                                      "$c ? $x : $x"};
// A divisor with bit 0 set and bit 1 clear is neither 0 nor -1. The dividend is mixed with an input because LLVM 19
// divides unsigned numbers in too few bits when it knows that their top bits are all equal.
constexpr std::array scalar_integer_patterns{"($x ^ ($T)in[1]) / (($x | 1) & ~2)",
                                             "($x ^ ($T)in[2]) % (($x | 1) & ~2)",
                                             "($x ^ ($T)in[3]) / (($k | 1) & ~2)",
                                             "__builtin_popcountg($u)",
                                             "__builtin_clzg($u, 99)",
                                             "__builtin_ctzg($u, 99)",
                                             "__builtin_ctzg($i, -1)",
                                             "__builtin_bswap32($i)",
                                             "__builtin_rotateleft32($i, $i)",
                                             "__builtin_rotateright64($u, $i)",
                                             "(ulong)$i * $i >> 32",
                                             "(long)(int)$i * (int)$i >> 32",
                                             "($i & 0xffffff) * ($i >> 8) + $u",
                                             "$u + $c"};
// min and max may give either zero, so 0 is added. Their operands are computed, so that none is a signalling NaN.
constexpr std::array float_patterns{"$x + $x",
                                    "$x - $x",
                                    "$x * $x",
                                    "$x * $k + $x",
                                    "-$x",
                                    "each(abs, $x)",
                                    "each(floor, $x)",
                                    "each(ceil, $x)",
                                    "each(trunc, $x)",
                                    "each(rint, $x)",
                                    "each(copysign, $x, $k)",
                                    "each(min, $x + $x, $x * $x) + ($T)(0)",
                                    "each(max, $x - $x, $k) + ($T)(0)",
                                    "each(min, each(max, $x * $x, ($T)(0)), ($T)(1)) + ($T)(0)",
                                    "$c ? $x : $x"};
// In half, LLVM computes these through float and may round twice.
constexpr std::array wide_float_patterns{"each(fma, $x, $x, $x)", "each(fma, -$x, $k, $x)", "$x / $x",
                                         "each(sqrt, each(abs, $x))"};
constexpr std::array comparison_patterns{"$x < $x",  "$x <= $x", "$x > $k",   "$x >= $x",
                                         "$x == $x", "$x != $k", "!($x < $x)"};
constexpr std::array logic_patterns{"$c && $c", "$c || $c", "$c != $c", "$i & 1", "$i % 3 == 0"};

value_type get_wrapping_type(value_type type) {
  return {family::unsigned_integer, type.lane_count == 1 ? std::max(type.bit_width, 32U) : type.bit_width,
          type.lane_count};
}

std::string cast_to(value_type type, const std::string& text) {
  return type.lane_count == 1 ? fmt::format("(({})({}))", type.get_name(), text)
                              : fmt::format("convert({}, {})", text, type.get_name());
}

}  // namespace

std::string value_type::get_name() const {
  const std::string element = is_float() ? std::array{"half", "float", "double"}.at(bit_width / 32)
                                         : std::string(kind == family::unsigned_integer ? "u" : "") +
                                               std::array{"char", "short", "int", "long"}.at(
                                                   static_cast<std::size_t>(std::countr_zero(bit_width / 8)));
  return lane_count == 1 ? element : element + std::to_string(lane_count);
}

value_type expression_generator::generate_type() {
  const unsigned lane_count = chance_one_in(4) ? choose(std::array{2U, 2U, 3U, 4U}) : 1;
  if (chance_one_in(3))
    return {family::floating_point, choose(std::array{has_half_ ? 16U : 32U, 32U, 64U}), lane_count};
  const family kind = chance_one_in(2) ? family::signed_integer : family::unsigned_integer;
  return {kind, choose(std::array{8U, 16U, 32U, 32U, 64U}), lane_count};
}

std::string expression_generator::expand(std::string_view pattern, value_type type, unsigned depth) {
  std::string text;
  for (std::size_t offset = 0; offset < pattern.size(); ++offset) {
    if (pattern[offset] != '$') {
      text += pattern[offset];
      continue;
    }
    switch (pattern[++offset]) {
    case 'x': text += generate_expression(type, depth); break;
    case 'u': text += cast_to(get_wrapping_type(type), generate_expression(type, depth)); break;
    case 'k': text += generate_constant(type); break;
    case 'c': text += generate_condition(depth); break;
    case 'i': text += generate_expression({}, depth); break;
    default: text += type.get_name(); break;
    }
  }
  return text;
}

std::string expression_generator::generate_digest(const std::string& text, value_type from) {
  std::string sum;
  for (unsigned lane = 0; lane < from.lane_count; ++lane) {
    std::string element = from.lane_count == 1 ? text : fmt::format("{}.s{}", text, lane);
    if (from.is_float()) element = fmt::format("bits_of({}, {})", from.as_unsigned().with_lanes(1).get_name(), element);
    sum += fmt::format("{}__builtin_rotateleft64({}, {})", lane == 0 ? "" : " + ", element, 16 * lane);
  }
  return sum;
}

std::string expression_generator::generate_expression(value_type type, unsigned depth) {
  if (depth == 0 || chance_one_in(5)) return generate_leaf(type);
  const bool was_uniform = std::exchange(uniform_, uniform_ || chance_one_in(10));
  std::string text = generate_operation(type, depth - 1);
  uniform_ = was_uniform;
  return text;
}

std::string expression_generator::generate_operation(value_type type, unsigned depth) {
  if (chance_one_in(6)) {
    const value_type from = generate_type();
    return generate_conversion(generate_expression(from, depth), from, type);
  }
  if (chance_one_in(7) && !uniform_) {
    const value_source& source = choose(lookups);
    return generate_conversion(expand(source.text, source.argument, depth), source.type, type);
  }
  if (type.lane_count > 1 && chance_one_in(6)) {
    std::string pattern = "$x";
    for (unsigned lane = 1; lane < type.lane_count; ++lane) pattern += ", $x";
    return fmt::format("(({})({}))", type.get_name(), expand(pattern, type.with_lanes(1), depth));
  }
  const char* const pattern =
      type.is_float()
          ? (type.bit_width > 16 && chance_one_in(5) ? choose(wide_float_patterns) : choose(float_patterns))
          : (type.lane_count == 1 && chance_one_in(4) ? choose(scalar_integer_patterns) : choose(integer_patterns));
  return cast_to(type, expand(pattern, type, depth));
}

std::string expression_generator::generate_condition(unsigned depth) {
  if (depth > 0 && chance_one_in(3)) return "(" + expand(choose(logic_patterns), {}, depth - 1) + ")";
  const value_type compared = generate_type().with_lanes(1);
  return "(" + expand(choose(comparison_patterns), compared, depth / 2) + ")";
}

std::string expression_generator::generate_leaf(value_type type) {
  if (chance_one_in(8)) return generate_constant(type);
  if (uniform_ || chance_one_in(10))
    return fmt::format("((global const {}*)in)[{}]", type.get_name(), random_below(64));
  // Prefer a variable that needs no conversion.
  const value_source* source = &choose(variables);
  for (int attempt = 0; attempt < 6 && source->type != type; ++attempt) source = &choose(variables);
  return generate_conversion(source->text, source->type, type);
}

std::string expression_generator::generate_constant(value_type type) {
  constexpr std::array float_literals{"0.0", "-0.0",  "0.5",    "1.0",     "-2.0",    "4.0",
                                      "0.1", "-3.25", "1000.0", "0x1p-14", "0x1p-130"};
  const u64 random_value = random_();
  const u64 power = u64{1} << random_below(type.bit_width);
  const std::string value =
      type.is_float()
          ? choose(float_literals)
          : fmt::format("{:#x}ul",
                        choose(std::array{random_value, random_value % 70, 0 - random_value % 20, power, power - 1}));
  return fmt::format("(({})({}){})", type.get_name(), type.with_lanes(1).get_name(), value);
}

std::string expression_generator::generate_conversion(std::string text, value_type from, value_type to) {
  if (from == to) return text;
  // A float is converted to an integer one element at a time, since its range must be checked.
  const bool truncates = from.is_float() && !to.is_float();
  if (from.lane_count > 1) {
    text = fmt::format("({}).s", text);
    for (unsigned lane = 0; lane < (truncates ? 1 : to.lane_count); ++lane)
      text += std::to_string(random_below(from.lane_count));
    if (!truncates) return cast_to(to, text);
  }
  if (truncates && chance_one_in(2)) {
    text = generate_digest(text, from.with_lanes(1));
  } else if (truncates) {
    const bool is_signed = to.kind == family::signed_integer;
    const std::string limit = fmt::format("0x1p{}f", to.bit_width - (is_signed ? 1 : 0));
    text = fmt::format("truncated({}, {}, {}, {})", to.with_lanes(1).get_name(), is_signed ? "-" + limit : "-1", limit,
                       text);
  }
  return fmt::format("(({}){})", to.get_name(), cast_to(to.with_lanes(1), text));
}

}  // namespace wave64::test
