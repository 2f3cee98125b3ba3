#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/tests/models/isa/values/matrix_reference.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

struct matrix_registers {
  char file = 'v';
  unsigned first = 0;
  matrix_type type{};

  u64 get(const test_state& wave, matrix_location location) const {
    const unsigned bits = get_bit_width(type), bit_offset = location.element_index * bits;
    const lane_dwords* const vector_registers = &(file == 'v' ? wave.v : wave.a).at(first + bit_offset / 32);
    return static_cast<u64>(extract_field(
        vector_registers[0][location.lane] | (bits == 64 ? i128{vector_registers[1][location.lane]} << 32 : 0),
        bit_offset % 32, bits));
  }
  void set(test_state& wave, matrix_location location, i128 value) const {
    const unsigned bits = get_bit_width(type), bit_offset = location.element_index * bits;
    lane_dwords* const vector_registers = &(file == 'v' ? wave.v : wave.a).at(first + bit_offset / 32);
    vector_registers[0][location.lane] =
        static_cast<u32>(insert_field(vector_registers[0][location.lane], bit_offset % 32, bits, value));
    if (bits == 64) vector_registers[1][location.lane] = static_cast<u32>(value >> 32);
  }
};

struct matrix_form {
  matrix_operation operation;
  matrix_registers a{}, b{}, c{}, d{};
  bool adds_constant = false;  ///< 1, in the sum's type
  unsigned cbsz = 0, abid = 0, blgp = 0;
};

/// The model has a fast path for operands in a limited exponent range. `fast_path_range` covers that range, and
/// `near_fast_path_range` slightly exceeds it.
enum class distribution : u8 { moderate, tiny, unconstrained, fast_path_range, near_fast_path_range };

/// Each sample of a matrix is within `range_width` powers of two below `max_exponent`.
struct exponent_range {
  int max_exponent, range_width;
};

/// Sums are near the products, or far above or below them.
std::array<exponent_range, 3> sample_exponent_ranges(distribution kind, matrix_type type) {
  const int overshoot = kind == distribution::near_fast_path_range ? choose_one({1, 8, 30}) : 0;
  const auto sample_range = [&](int min_bound, int max_bound) {
    const int range_width = choose_one({0, 1, 3, 8, 12});
    const int random_exponent =
        min_bound + range_width + static_cast<int>(random_below(static_cast<u64>(max_bound - min_bound - range_width)));
    return exponent_range{
        choose_one({min_bound + range_width - overshoot, max_bound + overshoot, random_exponent, random_exponent}),
        range_width};
  };
  const bool is_narrow = type == matrix_type::f16 || get_bit_width(type) == 8;
  const auto sample_factor_range = [&] { return is_narrow ? sample_range(-15, 15) : sample_range(-40, 31); };
  const exponent_range a = sample_factor_range(), b = sample_factor_range();
  const int product_exponent =
      (get_bit_width(type) == 8 ? 10 : a.max_exponent + b.max_exponent) + choose_one({-24, -4, 2, 7, 9, 12, 30, 40});
  return {a, b,
          chance_one_in(4) ? sample_range(-80, 99)
                           : exponent_range{std::clamp(product_exponent, -72, 99), choose_one({0, 3, 8})}};
}

i128 sample_in_range(matrix_type type, exponent_range range, unsigned zero_period) {
  if (get_bit_width(type) == 8) return chance_one_in(zero_period) ? 0 : (1 + random_below(127)) | random_below(2) << 7;
  if (type == matrix_type::i32) return sample_integer(32);
  const float_format& f = type == matrix_type::bf16 ? bfloat16 : get_binary_format(get_bit_width(type));
  const int exponent =
      f.get_bias() + range.max_exponent - static_cast<int>(random_below(static_cast<u64>(range.range_width) + 1));
  if (chance_one_in(zero_period)) return chance_one_in(2) ? f.get_sign_bit() : 0;
  return insert_field(sample_float(f), f.fraction_bits, f.width - 1 - f.fraction_bits,
                      std::clamp(exponent, 0, 2 * f.get_bias()));
}

i128 sample_element(matrix_type type, distribution kind) {
  if (get_bit_width(type) == 8) {
    const i128 bits = random_below(256) & (kind == distribution::tiny ? 0x8f : 0xff);
    return bits == 0x80 && (kind != distribution::unconstrained || type != matrix_type::i8) && !chance_one_in(4) ? 0
                                                                                                                 : bits;
  }
  if (type == matrix_type::i32) return sample_integer(32);
  const float_format& f = type == matrix_type::bf16 ? bfloat16 : get_binary_format(get_bit_width(type));
  const i128 bits = sample_float(f);
  if (kind == distribution::unconstrained && (f.get_magnitude(bits) < f.get_infinity() || chance_one_in(4)))
    return bits;
  const int exponent = kind == distribution::tiny ? choose_one({0, 0, 1, f.get_bias() / 2, f.get_bias()})
                                                  : f.get_bias() - 7 + static_cast<int>(random_below(12));
  return insert_field(bits, f.fraction_bits, f.width - 1 - f.fraction_bits, exponent);
}

/// The rows of A or the columns of B, block after block, after broadcasts.
std::vector<double> read_matrix_inputs(const matrix_form& form, const test_state& wave, bool is_b) {
  const matrix_operation& operation = form.operation;
  const matrix_registers& source = is_b ? form.b : form.a;
  const bool is_double = operation.sum == matrix_type::f64;
  std::vector<double> values;
  for (unsigned n = 0; n < operation.block_count * operation.size * operation.depth; ++n) {
    const unsigned block = n / operation.depth / operation.size;
    matrix_location location =
        operation.get_input_location(is_b ? block : (block >> form.cbsz << form.cbsz) + form.abid,
                                     n / operation.depth % operation.size, n % operation.depth);
    const unsigned lane = location.lane;
    if (is_b && !is_double)
      location.lane = form.blgp >= 4 ? lane % 16 + 16 * (form.blgp - 4)
                                     : std::array{lane, lane % 32, lane % 32 + 32, (lane + 16) % 64}.at(form.blgp);
    const double value = operation.decode_input(source.type, source.get(wave, location), wave.mode);
    values.push_back(is_double && has_lane(form.blgp, is_b ? 1 : 0) ? -value : value);
  }
  return values;
}

void check_matrix_form(check_suite& checks, const matrix_form& form, distribution kind) {
  const matrix_operation& operation = form.operation;
  test_state before;
  before.v.resize(80);
  before.a.resize(80);
  before.mode = random_below(0x400) | (chance_one_in(3) ? fp16_overflow_mode : 0);
  before.set_scalars(exec, 2, sample_exec());  // MFMA ignores EXEC
  const std::array<exponent_range, 3> ranges = sample_exponent_ranges(kind, operation.a);
  const unsigned zero_period = choose_one({2U, 16U, 1000U});
  for (const auto& [source, range] : {std::pair{&form.a, ranges[0]}, {&form.b, ranges[1]}, {&form.c, ranges[2]}}) {
    const unsigned count =
        operation.block_count * operation.size * (source == &form.c ? operation.size : operation.depth);
    for (unsigned n = 0; n < count; ++n) {
      source->set(before, {n % wave_size, n / wave_size},
                  kind >= distribution::fast_path_range ? sample_in_range(source->type, range, zero_period)
                                                        : sample_element(source->type, kind));
    }
  }

  const test_state actual = checks.run_current(before);
  test_state expected = before;
  const std::vector<double> rows = read_matrix_inputs(form, before, false),
                            columns = read_matrix_inputs(form, before, true);
  const float_format& f = get_binary_format(get_bit_width(operation.sum));
  const bool is_float = operation.sum != matrix_type::i32;
  for (unsigned n = 0; n < operation.block_count * operation.size * operation.size; ++n) {
    const unsigned block = n / operation.size / operation.size, i = n / operation.size % operation.size,
                   j = n % operation.size;
    const matrix_location location = operation.get_sum_location(block, i, j);
    u64 c = form.adds_constant ? static_cast<u64>(is_float ? f.round(1.0) : 1) : form.c.get(before, location);
    if (operation.sum == matrix_type::f64 && has_lane(form.blgp, 2)) c ^= u64{1} << 63;
    const u64 sum = operation.accumulate(std::span(rows).subspan((block * operation.size + i) * operation.depth),
                                         std::span(columns).subspan((block * operation.size + j) * operation.depth), c,
                                         before.mode);
    // The sign and payload of a NaN result are unspecified.
    const u64 actual_sum = form.d.get(actual, location);
    form.d.set(expected, location, is_float && f.is_nan(sum) && f.is_nan(actual_sum) ? actual_sum : sum);
  }
  checks.expect_state(before, actual, expected);
}

void add_matrix_form(check_suite& checks, const std::string& mnemonic, unsigned variant) {
  matrix_form form{{mnemonic, checks.machine}};
  const matrix_operation& operation = form.operation;
  const char sum_file = checks.machine == target::gfx908 ? 'a' : choose_one({'a', 'v'});
  form.a = {choose_one({'a', 'v'}), 64, operation.a};
  form.b = {choose_one({'a', 'v'}), 68, operation.b};
  form.c = {sum_file, 0, operation.sum};
  // LLVM lets only the smallest D overlap C partially.
  form.d = {sum_file, choose_one({0U, 32U, operation.get_sum_dword_count() <= 4 ? 2U : 0U}), operation.sum};
  form.adds_constant = variant == 3 && checks.machine != target::gfx908;
  const bool is_double = operation.sum == matrix_type::f64;
  if (variant != 0 && !is_double) {
    form.cbsz = random_below(static_cast<u64>(std::bit_width(operation.block_count)));
    form.abid = random_below(1U << form.cbsz);
  }
  const bool has_blgp = checks.machine < target::gfx942
                            ? !is_double
                            : operation.block_count > 1 || is_double || operation.a == matrix_type::f32;
  form.blgp = variant != 0 && has_blgp ? random_below(8) : 0;

  const auto format_operand = [&](const matrix_registers& matrix, unsigned dword_count) {
    return format_registers(matrix.file, matrix.first, dword_count);
  };
  std::string text = fmt::format("{} {}, {}, {}, {}", mnemonic, format_operand(form.d, operation.get_sum_dword_count()),
                                 format_operand(form.a, operation.get_input_dword_count()),
                                 format_operand(form.b, operation.get_input_dword_count()),
                                 !form.adds_constant ? format_operand(form.c, operation.get_sum_dword_count())
                                 : operation.sum == matrix_type::i32 ? "1"
                                                                     : "1.0");
  if (!is_double) text += fmt::format(" cbsz:{} abid:{} blgp:{}", form.cbsz, form.abid, form.blgp);
  if (is_double && form.blgp != 0)
    text += fmt::format(" neg:[{},{},{}]", form.blgp & 1, form.blgp >> 1 & 1, form.blgp >> 2);
  checks.add(text, [&checks, form, variant] {
    check_matrix_form(checks, form, static_cast<distribution>(variant % 3));
    for (const distribution kind : {distribution::fast_path_range, distribution::fast_path_range,
                                    distribution::fast_path_range, distribution::near_fast_path_range})
      check_matrix_form(checks, form, kind);
  });
}

TEST(MatrixValues, EveryShapeAndTypeMatchesTheReferenceWithBroadcasts) {
  run_on_all_targets(family::matrix, [](check_suite& checks) {
    for (const auto& [mnemonic, format] : checks.get_mnemonics(family::matrix)) {
      for (unsigned variant = 0; variant < 4; ++variant) add_matrix_form(checks, mnemonic, variant);
    }
  });
}

/// All lanes hold the same A in v[0:1], B in v[2:3] and C in v[4:7], so every element of the result is `expected`.
example create_uniform_example(const std::string& mnemonic, u64 a, u64 b, u32 c, u32 expected) {
  return {mnemonic + " v[8:11], v[0:1], v[2:3], v[4:7]",
          fmt::format("v0:1={0:#x} v2:3={1:#x} v4={2:#x} v5={2:#x} v6={2:#x} v7={2:#x}", a, b, c),
          fmt::format("v8={0:#x} v9={0:#x} v10={0:#x} v11={0:#x}", expected), gfx942};
}

TEST(MatrixValues, ZeroProductsDoNotAffectAlignment) {
  constexpr u32 tiny_addend = 0x00800001;
  check_examples({
      // 0 times the largest number, plus an addend that any alignment would truncate
      create_uniform_example("v_mfma_f32_4x4x4_16b_f16", 0, 0x7bff, tiny_addend, tiny_addend),
      create_uniform_example("v_mfma_f32_16x16x16_f16", 0x7bff, 0x8000, tiny_addend, tiny_addend),
      create_uniform_example("v_mfma_f32_16x16x16_bf16", 0, 0x7f7f, tiny_addend, tiny_addend),
      create_uniform_example("v_mfma_f32_16x16x8_xf32", 0, 0x7f7fe000, tiny_addend, tiny_addend),
      create_uniform_example("v_mfma_f32_16x16x32_fp8_fp8", 0, 0x7f, tiny_addend, tiny_addend),
      create_uniform_example("v_mfma_f32_16x16x32_bf8_bf8", 0x7f00, 0, tiny_addend, tiny_addend),
      // The same, plus 2^-15 * 2^-15, once or four times
      create_uniform_example("v_mfma_f32_4x4x4_16b_bf16", 0x38000000, 0x3800ff7f, 0, 0x30800000),
      create_uniform_example("v_mfma_f32_16x16x8_xf32", 0x38000000'00000000, 0x38000000'7f7fe000, 0, 0x31800000),
  });
}

TEST(MatrixValues, TotalKeeps31FractionalBitsAfterNormalisation) {
  const std::string mnemonic = "v_mfma_f32_4x4x4_16b_bf16";
  // A huge factor of a zero product selects the general path.
  std::vector<example> examples;
  for (const u64 huge_factor : {u64{0}, u64{0x7f7f} << 32}) {
    // In 1 - 3 * 2^-25 + 2^-32 the last term breaks the tie.
    examples.push_back(create_uniform_example(mnemonic, 0x3780b9c0, 0x37803980 | huge_factor, 0x3f800000, 0x3f7fffff));
    // In (2 - 2^-23) + 2^-22 + 2^-31 it is dropped.
    examples.push_back(create_uniform_example(mnemonic, 0x37803a00, 0x38003a00 | huge_factor, 0x3fffffff, 0x40000000));
  }
  check_examples(examples);
}

TEST(MatrixValues, ResultsMatchMi300xCaptures) {
  check_examples({
      create_uniform_example("v_mfma_f32_4x4x4_16b_f16", 0x398eb854390728f6, 0xaa2137cbbad936c3, 0xbf29e32b,
                             0xbfbdaec3),
      create_uniform_example("v_mfma_f32_4x4x4_16b_f16", 0x3c6208364ff61a3a, 0xb6a4a258a8c94197, 0xa6abbed2,
                             0xbfd17fc4),
      create_uniform_example("v_mfma_f32_4x4x4_16b_f16", 0xba00bc018000e400, 0xc2003a00c2004200, 0xc4800000,
                             0xc57fe803),
      create_uniform_example("v_mfma_f32_4x4x4_16b_f16", 0x3b1d38567e007e00, 0x7c00348caab32fd5, 0x3f2e5bf6,
                             0xffc00000),
      // -2^-80 * 2^-80 underflows to +0
      create_uniform_example("v_mfma_f32_4x4x4_16b_bf16", 0x9780, 0x1780, 0, 0),
  });
}

}  // namespace
}  // namespace wave64::test
