// Random OpenCL C expressions that have no side effect and exactly one correct value.
#pragma once

#include <random>
#include <span>
#include <string>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64::test {

struct value_type {
  enum class family : u8 { unsigned_integer, signed_integer, floating_point } kind = family::unsigned_integer;
  unsigned bit_width = 32;
  unsigned lane_count = 1;

  bool is_float() const { return kind == family::floating_point; }
  value_type with_lanes(unsigned count) const { return {kind, bit_width, count}; }
  value_type as_unsigned() const { return {family::unsigned_integer, bit_width, lane_count}; }
  std::string get_name() const;
  bool operator==(const value_type&) const = default;
};

/// A variable, array element or call. `text` may have placeholders, such as `array[$i % 5]`.
struct value_source {
  std::string text;
  value_type type;
  value_type argument{};  ///< The type of `$x` in `text`
};

class expression_generator {
public:
  expression_generator(u64 seed, bool has_half) : random_(seed), has_half_(has_half) {}

  std::vector<value_source> variables;
  /// Array elements and calls.
  std::vector<value_source> lookups;

  unsigned random_below(std::size_t count) { return static_cast<unsigned>(random_() % count); }
  bool chance_one_in(unsigned count) { return random_below(count) == 0; }
  template <class List>
  const auto& choose(const List& list) {
    return list[random_below(list.size())];
  }

  value_type generate_type();
  /// Replaces the placeholders in `pattern`, with subexpressions of at most `depth` levels:
  ///   $x a value of `type`           $u the same, in an unsigned type that wraps    $k a constant
  ///   $c a condition                 $i a uint                                      $T the type's name
  std::string expand(std::string_view pattern, value_type type, unsigned depth);
  /// The scalar or vector `text` of type `from`, with all its bits folded into a ulong.
  static std::string generate_digest(const std::string& text, value_type from);

private:
  std::string generate_expression(value_type type, unsigned depth);
  std::string generate_operation(value_type type, unsigned depth);
  std::string generate_condition(unsigned depth);
  std::string generate_leaf(value_type type);
  std::string generate_constant(value_type type);
  std::string generate_conversion(std::string text, value_type from, value_type to);

  std::mt19937_64 random_;
  bool has_half_;
  /// Inside a subexpression that is the same in all lanes, which LLVM compiles to scalar instructions.
  bool uniform_ = false;
};

}  // namespace wave64::test
