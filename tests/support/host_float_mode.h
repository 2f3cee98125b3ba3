// Calls a function with the host's floating-point control register in a given state.
#pragma once

#include <array>
#include <cfenv>

#if defined(__x86_64__)
#include <pmmintrin.h>
#endif

namespace wave64::test {

struct host_float_mode {
  const char* name;
  int rounding = FE_TONEAREST;
  bool flushes_denormals = false;  ///< On x86-64 only
  int trapped_exceptions = 0;
};

inline constexpr std::array<host_float_mode, 6> host_float_modes{{
    {"default"},
    {"upward", FE_UPWARD},
    {"downward", FE_DOWNWARD},
    {"toward zero", FE_TOWARDZERO},
    {"flush to zero", FE_TONEAREST, true},
    {"trapping", FE_TONEAREST, false, FE_INVALID | FE_OVERFLOW | FE_UNDERFLOW},
}};

/// The pointer is volatile so that the compiler cannot move the function's arithmetic across the mode changes.
template <class Result, class... Parameters, class... Arguments>
Result call_in_host_mode(const host_float_mode& mode, Result (*function)(Parameters...), Arguments... arguments) {
  Result (*const volatile opaque_function)(Parameters...) = function;
  std::feclearexcept(FE_ALL_EXCEPT);
  std::fesetround(mode.rounding);
  feenableexcept(mode.trapped_exceptions);
#if defined(__x86_64__)
  if (mode.flushes_denormals) _mm_setcsr(_mm_getcsr() | _MM_FLUSH_ZERO_ON | _MM_DENORMALS_ZERO_ON);
#endif
  const Result result = opaque_function(arguments...);
  std::fesetenv(FE_DFL_ENV);
  return result;
}

}  // namespace wave64::test
