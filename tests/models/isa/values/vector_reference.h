// One lane's result for each vector ALU instruction, from AMD's manuals and CLRX, independently of the model.
#pragma once

#include <wave64/tests/models/isa/values/float_formats.h>

namespace wave64::test {

/// One lane's operands after their modifiers: integers by value, and floats as bit patterns.
struct lane_inputs {
  i128 a = 0, b = 0, c = 0;
  i128 old = 0;  ///< The destination register
  i128 lane = 0;
  const std::string* mnemonic = nullptr;
  target machine = target::gfx900;
  u32 mode = 0;
  unsigned op_sel = 0;
  bool clamp = false;
  bool vcc = false;
  unsigned width = 32;        ///< Of the type that ends the mnemonic
  float_format f = binary32;  ///< Of that width
  mpfr_rnd_t rounding = MPFR_RNDN;
  mpfr_rnd_t approximation_rounding = MPFR_RNDN;
  double error = 0;  ///< The error added to an approximation's exact value before rounding, in ULPs

  bool mnemonic_contains(const char* substring) const { return mnemonic->find(substring) != std::string::npos; }
};

enum lane_trait : u16 {
  saturates = 1 << 0,       ///< With the clamp bit
  preserves_half = 1 << 1,  ///< From gfx9 on, a 16-bit result preserves the other half
  accepts_input_denormals = 1 << 2,
  produces_denormals = 1 << 3,
  preserves_denormals = accepts_input_denormals | produces_denormals,
  preserves_denormals_before_gfx9 = 1 << 4,
  flushes_denormals = 1 << 5,
  sign_modifiers = 1 << 6,                 ///< Takes neg and abs on untyped sources
  scales_in_every_denormal_mode = 1 << 7,  ///< OMOD applies although MODE keeps output denormals
  ignores_ieee_mode = 1 << 8,              ///< The computed NaN is final. Otherwise it is quieted only in IEEE mode
};

struct lane_reference {
  const char* pattern;
  /// Results, `=`, then sources. `w u U` are unsigned of 16, 32 and 64 bits, `s i I` signed, `h f d` floating-point,
  /// `Q` is 128 bits, `H` two f16, `P` two 16-bit integers, and `T` the type that ends the mnemonic. `c` is a
  /// lane mask, `D` the destination and `K` a literal. A packed instruction gives the types of one element.
  const char* signature;
  /// An integer result is exact, and is truncated or saturated later. A `c` result is the bit above the first result.
  i128 (*compute)(const lane_inputs&);
  unsigned traits = 0;
  /// The manuals' error bound for an approximation, in ULPs.
  double ulp_bound = 0;
};

std::vector<lane_reference> get_integer_references();
std::vector<lane_reference> get_float_references();
std::vector<lane_reference> get_function_references();
std::vector<lane_reference> get_conversion_references();

// The scalar references use these too.
bool evaluate_comparison(const std::string& mnemonic, i128 a, i128 b);
/// -1 if there is none.
i128 find_first_set(i128 x, unsigned width);
i128 reverse_bits(i128 x, unsigned width);
i128 count_ones(i128 x);

}  // namespace wave64::test

/// A table entry's function of the lane's inputs `x`, whose sources are also `a`, `b` and `c`.
#define COMPUTES(...)                                      \
  [](const auto& x) -> i128 {                              \
    [[maybe_unused]] const i128 a = x.a, b = x.b, c = x.c; \
    return __VA_ARGS__;                                    \
  }
