// If all sources of a vector micro-op are uniform, its function can run once. This is common in compiled code, as the
// scalar unit has no division and no floating point.
#pragma once

#include <wave64/models/execution/interpreter/loop_variant.h>
#include <wave64/models/execution/interpreter/scalar_micro_op.h>

namespace wave64::isa {

template <class T>
concept dword_number = std::is_arithmetic_v<T> && sizeof(T) == 4;

template <class T>
struct uniform_reader {};
template <dword_number T>
struct uniform_reader<T> {
  static T read(const wave& w, const micro_op& op, unsigned n) { return std::bit_cast<T>(op.sources[n].read_dword(w)); }
};
template <>
struct uniform_reader<immediate> {
  static immediate read(const wave& /*w*/, const micro_op& op, unsigned /*n*/) { return {op.immediate}; }
};
template <>
struct uniform_reader<wave_mode> {
  static wave_mode read(const wave& w, const micro_op& /*op*/, unsigned /*n*/) { return w.mode; }
};
template <class T, unsigned Bits>
struct uniform_reader<high_product<T, Bits>> {
  static high_product<T, Bits> read(const wave& w, const micro_op& op, unsigned /*n*/) {
    return high_product<T, Bits>::compute(uniform_reader<T>::read(w, op, 0), uniform_reader<T>::read(w, op, 1));
  }
};

template <class Variant, class Signature = typename Variant::types, class Indices = typename Signature::indices>
struct uniform_micro_op {
  static constexpr const path_handlers* handlers = nullptr;
};

/// A fast path has no benefit here.
template <class Variant, class Signature, class Indices>
  requires requires { typename Variant::semantics::slow_path; }
struct uniform_micro_op<Variant, Signature, Indices>
    : uniform_micro_op<loop_variant<typename Variant::semantics::slow_path, false>> {};

template <class Variant, class R, class... Parameters, unsigned... N>
  requires(!requires { typename Variant::semantics::slow_path; } && dword_number<typename result_traits<R>::type> &&
           !result_traits<R>::has_flag && (requires { &uniform_reader<Parameters>::read; } && ...))
struct uniform_micro_op<Variant, signature<R, Parameters...>, std::integer_sequence<unsigned, N...>> {
  [[gnu::always_inline]] static void apply(wave& w, const micro_op* op) {
    auto result = result_traits<R>::template value<Variant::clamps>(
        typename Variant::semantics{}(uniform_reader<Parameters>::read(w, *op, N)...));
    if constexpr (result_traits<R>::propagates_nan) {
      if (is_nan(result)) [[unlikely]] {
        result = propagate_nan(w.mode.has(wave_mode::ieee), result,
                               flush_if<flushes_sources<typename Variant::semantics>>(
                                   std::same_as<Parameters, f32> ? uniform_reader<f32>::read(w, *op, N) : 0)...);
      }
    }
    w.set_scalar(op->result, result);
  }

  static constexpr const path_handlers* handlers = &scalar_handlers<apply, 1>;
};

}  // namespace wave64::isa
