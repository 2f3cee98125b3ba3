// LLVM builds division and square root from approximations and helper instructions. The result must be exact.
#include <sstream>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/platform/os/process.h>
#include <wave64/tests/models/isa/values/midpoint_cases.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

struct sequence {
  const char* type;
  unsigned width;
  const char* operation;  ///< `fdiv`, `udiv` or `sqrt`
  bool flushes = false;
};
constexpr sequence sequences[] = {{"float", 32, "fdiv"}, {"float", 32, "fdiv", true}, {"double", 64, "fdiv"},
                                  {"float", 32, "sqrt"}, {"float", 32, "sqrt", true}, {"double", 64, "sqrt"},
                                  {"i32", 32, "udiv"}};

/// The instructions of each sequence, whose operands and result start at v0.
std::vector<std::string> compile_sequences(target machine) {
  process_options options;
  for (const sequence& test_case : sequences) {
    const std::string body = test_case.operation[0] == 's'
                                 ? fmt::format("call {0} @llvm.sqrt.f{1}({0} %a)", test_case.type, test_case.width)
                                 : fmt::format("{} {} %a, %b", test_case.operation, test_case.type);
    options.input +=
        fmt::format("define {0} @f{1}({0} %a, {0} %b) \"denormal-fp-math-f32\"=\"{2}\" {{\n%r = {3}\nret {0} %r\n}}\n",
                    test_case.type, &test_case - sequences, test_case.flushes ? "preserve-sign" : "ieee", body);
  }
  const process_result result = run_program(
      {"llc-19", "-mtriple=amdgcn-amd-amdhsa", "--asm-verbose=0", fmt::format("-mcpu={}", to_string(machine))},
      options);
  EXPECT_EQ(result.status, 0) << result.errors;
  std::vector<std::string> bodies(1);
  std::istringstream lines(result.output);
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("\ts_setpc")) {
      bodies.emplace_back();
    } else if (line.starts_with("\ts_") || line.starts_with("\tv_")) {
      bodies.back() += line + ";";
    }
  }
  return bodies;
}

/// Many quotients are near the denormal or overflow threshold, and many are exact or halfway between two denormals.
operand_pair sample_division(const float_format& f) {
  const i128 divisor = sample_float(f);
  if (chance_one_in(2)) return {sample_float(f), divisor};
  const mpfr_number quotient(
      f.to_double(insert_field(sample_float(f), f.fraction_bits, f.width - 1 - f.fraction_bits, f.get_bias())), 128);
  mpfr_mul_2si(quotient, quotient,
               chance_one_in(3) ? f.get_bias() + 1 - static_cast<int>(random_below(3))
                                : 2 - f.get_bias() - static_cast<int>(random_below(f.fraction_bits + 5)),
               MPFR_RNDN);
  mpfr_mul_d(quotient, quotient, f.to_double(divisor), MPFR_RNDN);
  return {f.round(quotient, MPFR_RNDN) ^ (chance_one_in(4) ? 1 : 0), divisor};
}

i128 compute_expected(const sequence& test_case, i128 a, i128 b) {
  if (test_case.operation[0] == 'u') return a / b;
  const float_format& f = get_binary_format(test_case.width);
  const auto flush = [&](i128 x) { return test_case.flushes ? f.flush_denormal(x) : x; };
  if (test_case.operation[0] == 'f') return flush(f.divide(flush(a), flush(b), MPFR_RNDN));
  const mpfr_number root;
  const int inexact = mpfr_sqrt(root, mpfr_number(f.to_double(flush(a))), MPFR_RNDN);
  return f.round(root, MPFR_RNDN, inexact);
}

/// Runs the sequence on up to 64 pairs of operands, one in each lane.
void check_wave(check_suite& checks, const sequence& test_case, std::span<const operand_pair> operands) {
  const float_format& f = get_binary_format(test_case.width);
  const unsigned dword_count = test_case.width / 32;
  test_state before;
  before.mode = test_case.flushes ? 0x3c0 : 0x3f0;
  before.set_scalars(exec, 2, lowest_lanes(static_cast<unsigned>(operands.size())));
  for (unsigned lane = 0; lane < operands.size(); ++lane)
    before.set_vectors(0, 2 * dword_count, lane, operands[lane][0] | operands[lane][1] << test_case.width);
  const test_state after = checks.run_current(before);
  for (unsigned lane = 0; lane < operands.size(); ++lane) {
    const auto [a, b] = operands[lane];
    const i128 actual = after.get_vectors(0, dword_count, lane), expected = compute_expected(test_case, a, b);
    if (actual == expected || (test_case.operation[0] != 'u' && f.is_nan(actual) && f.is_nan(expected))) continue;
    checks.fail(fmt::format("{} of {:#x} and {:#x} is {:#x}; expected {:#x}", test_case.operation, static_cast<u64>(a),
                            static_cast<u64>(b), static_cast<u64>(actual), static_cast<u64>(expected)));
  }
}

void check_operands(check_suite& checks, const sequence& test_case, std::span<const operand_pair> operands) {
  for (std::size_t first = 0; first < operands.size(); first += wave_size)
    check_wave(checks, test_case, operands.subspan(first, std::min<std::size_t>(wave_size, operands.size() - first)));
}

void check_random_operands(check_suite& checks, const sequence& test_case) {
  std::vector<operand_pair> operands(std::size_t{wave_size} * (test_case.operation[0] == 'f' ? 100 : 20));
  for (operand_pair& pair : operands) {
    pair = test_case.operation[0] == 'u' ? operand_pair{sample_integer(32), std::max<i128>(sample_integer(32), 1)}
                                         : sample_division(get_binary_format(test_case.width));
  }
  if (test_case.width == 64) {
    // Halfway between two denormals, with a first estimate that is 1 ULP off; and just short of halfway.
    operands[0] = {0xbedbdcd0e2d63e20, 0x7feebf8000000000};
    operands[1] = {0xfffffffffffff, 0x3fefffffffffffff};
  }
  check_operands(checks, test_case, operands);
}

/// Every pair of exponents for a division, and every exponent for a square root. Includes each denormal binade.
void check_near_midpoints(check_suite& checks, const sequence& test_case) {
  if (test_case.operation[0] == 'u') return;
  const float_format& f = get_binary_format(test_case.width);
  const int min_exponent = 1 - f.get_bias() - static_cast<int>(f.fraction_bits);
  std::vector<operand_pair> operands;
  for (int exponent = min_exponent; exponent <= f.get_bias(); ++exponent) {
    operands.clear();
    if (test_case.operation[0] == 's') {
      for (unsigned lane = 0; lane < wave_size; ++lane) operands.push_back({create_radicand(f, exponent), 0});
    } else {
      for (int divisor_exponent = min_exponent; divisor_exponent <= f.get_bias(); ++divisor_exponent)
        operands.push_back(create_division(f, exponent, divisor_exponent));
    }
    check_operands(checks, test_case, operands);
  }
}

void add_sequences(check_suite& checks, void (*check)(check_suite&, const sequence&)) {
  const std::vector<std::string> bodies = compile_sequences(checks.machine);
  ASSERT_EQ(bodies.size(), std::size(sequences) + 1);
  for (const sequence& test_case : sequences)
    checks.add(bodies.at(static_cast<std::size_t>(&test_case - sequences)),
               [&checks, &test_case, check] { check(checks, test_case); });
}

TEST(CompiledSequences, DivisionAndSquareRootConformToIeee754) {
  run_on_all_targets([](check_suite& checks) { add_sequences(checks, check_random_operands); });
}

/// One target is enough, since all share these instructions.
TEST(CompiledSequences, ResultsNearAMidpointRoundCorrectlyAtEveryExponent) {
  run_on_all_targets([](check_suite& checks) { add_sequences(checks, check_near_midpoints); }, gfx942);
}

}  // namespace
}  // namespace wave64::test
