// The properties of a lane loop that follow from the type of its function.
#pragma once

#include <wave64/models/execution/ir/handlers.h>
#include <wave64/models/isa/arithmetic/lane_values.h>

namespace wave64::isa {

/// A function, with or without the clamp bit.
template <class Function, bool Clamp>
struct loop_variant {
  using semantics = Function;
  using types = signature_of<Function>;
  static constexpr bool clamps = Clamp;
};

/// A common function whose result is a temporary. All lanes are written, which saves a blend.
template <class Function>
struct temporary : common<Function> {
  using ignores_exec = void;
};
template <class Function>
constexpr temporary<Function> mark_temporary(Function /*unused*/) {
  return {};
}

/// The `def_use_info` of the micro-op that runs a function over all lanes.
template <class R, class... Parameters>
constexpr def_use_info deduce_def_use(signature<R, Parameters...> /*unused*/) {
  const auto get_dword_count = [](operand_type type) {
    return static_cast<u8>(type.kind == number::condition ? 1 : type.dwords());
  };
  constexpr std::array<operand_type, 5> sources{type_of<Parameters>...};
  constexpr operand_type result = type_of<typename result_traits<R>::type>;
  def_use_info def_use{
      .source_dword_counts = {get_dword_count(sources[0]), get_dword_count(sources[1]), get_dword_count(sources[2])},
      .reads_vcc = sources[3].kind == number::condition};
  if (result.kind == number::condition) {
    def_use.mask = mask_destination::result;
    def_use.change = relay_change::condition;
    return def_use;
  }
  def_use.result_dword_count = get_dword_count(result);
  def_use.mask = result_traits<R>::has_flag ? mask_destination::other : mask_destination::none;
  def_use.is_broadcast = (std::same_as<Parameters, uniform_dword> && ...);
  // After the high add of a 64-bit sum, both result dwords are live and the carry is dead.
  const bool is_low_add = result_traits<R>::has_flag && def_use.result_dword_count == 1 && !sources[2];
  def_use.change = def_use.is_broadcast ? relay_change::none
                   : is_low_add         ? relay_change::result_and_condition
                                        : relay_change::result;
  return def_use;
}

}  // namespace wave64::isa
