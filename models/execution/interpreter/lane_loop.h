// Converts a lambda that computes one lane's result into a handler for each vector path.
#pragma once

// A source file that defines additional lane loops has already included them for each path.
// clang-format off
#ifndef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "wave64/models/execution/interpreter/lane_loop-inl.h"
#include <hwy/foreach_target.h>
#endif
#include <wave64/models/execution/interpreter/lane_loop-inl.h>
// clang-format on
#include <wave64/models/execution/interpreter/sdwa_select.h>
#include <wave64/models/isa/arithmetic/fast_path.h>

namespace wave64::isa {

template <class Variant>
inline constexpr path_handlers lane_handlers = WAVE64_VECTOR_HANDLERS(lane_loop<Variant>);

template <class Function, class... Floats>
inline constexpr auto with_flushing =
    flushing_sources{[](Floats... sources) { return flush_denormal(Function{}(flush_denormal(sources)...)); }};

template <class Function, class R, class... Parameters>
constexpr instruction_handlers make_vector_handlers(signature<R, Parameters...> types) {
  instruction_handlers result;
  result.run = lane_handlers<loop_variant<Function, false>>;
  if constexpr (result_traits<R>::saturates) result.run_saturating = lane_handlers<loop_variant<Function, true>>;
  constexpr bool is_common = requires { typename Function::is_common; };
  constexpr bool takes_two_dwords =
      sizeof...(Parameters) == 2 && ((std::same_as<Parameters, u32> || std::same_as<Parameters, i32>) && ...);
  if constexpr ((is_common && takes_two_dwords) || std::same_as<decltype(types), signature<R, u32, u32, carry_bit>>)
    result.run_sdwa = lane_handlers<loop_variant<decltype(with_sdwa_sources<Function, Parameters...>), false>>;
  if constexpr (is_common && (std::same_as<R, f32> && ... && std::same_as<Parameters, f32>))
    result.run_flushing = lane_handlers<loop_variant<decltype(with_flushing<Function, Parameters...>), false>>;
  if constexpr (sizeof...(Parameters) > 1 && (std::same_as<R, half> && ... && std::same_as<Parameters, half>))
    result.run_packed = WAVE64_VECTOR_HANDLERS(pair_loop<Function>);
  return result;
}

template <class Function>
inline constexpr instruction_handlers vector_handlers = make_vector_handlers<Function>(signature_of<Function>{});
template <class Slow, class IsSpecial, class Fast>
inline constexpr instruction_handlers vector_handlers<fast_path<Slow, IsSpecial, Fast>>{
    lane_handlers<loop_variant<fast_path<Slow, IsSpecial, Fast>, false>>};

/// Implicitly constructible from a lambda, so that a non-template function can accept one.
struct per_lane {
  const instruction_handlers& derived;
  template <class Function>
  constexpr per_lane(Function /*unused*/)
      : derived(vector_handlers<Function>) {}  // NOLINT(google-explicit-constructor)
};

}  // namespace wave64::isa
