#include <algorithm>

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/tests/models/isa/values/control_examples.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/vector_form.h>

namespace wave64::test {
namespace {

struct scalar_inputs {
  i128 a = 0, b = 0, c = 0;  ///< `c` is SCC
  i128 old = 0;
  unsigned width = 32;
  const std::string* mnemonic = nullptr;

  bool mnemonic_contains(const char* substring) const { return mnemonic->find(substring) != std::string::npos; }
};

enum class scc_rule : u8 { unchanged, not_zero, overflow, first_selected, result };

struct scalar_reference {
  const char* pattern;
  /// As for a `lane_reference`. `-` is no result, and `k` a 16-bit immediate.
  const char* signature;
  i128 (*compute)(const scalar_inputs&);
  scc_rule scc = scc_rule::unchanged;
};

i128 compute_logic(const scalar_inputs& x, i128 a, i128 b) {
  if (x.mnemonic_contains("n1")) a = ~a;
  if (x.mnemonic_contains("n2")) b = ~b;
  const i128 plain = x.mnemonic_contains("and") ? a & b : x.mnemonic_contains("_x") ? a ^ b : a | b;
  return x.mnemonic_contains("nand") || x.mnemonic_contains("nor") ? ~plain : plain;
}

/// Replaces each group of `from` bits by `to` bits, which are set if any bit of the group was.
i128 regroup_bits(const scalar_inputs& x, unsigned from, unsigned to) {
  i128 result = 0;
  for (unsigned n = 0; n < x.width / from; ++n)
    result |= extract_field(x.a, n * from, from) != 0 ? make_mask(to) << (n * to) : 0;
  return result;
}

/// A field that extends past the highest bit is sign-extended or zero-extended.
i128 extract_bit_field(const scalar_inputs& x) {
  const auto size = static_cast<unsigned>(extract_field(x.b, 16, 7));
  const i128 shifted = x.a >> (x.b & (x.width - 1));
  return x.mnemonic_contains("_i") ? sign_extend(shifted, size) : shifted & make_mask(size);
}

i128 absolute_value(i128 x) { return x < 0 ? -x : x; }

const std::vector<scalar_reference>& get_scalar_references() {
  using enum scc_rule;
  static const std::vector<scalar_reference> table{
      {"s_add_.32", "T=TT", COMPUTES(a + b), overflow},
      {"s_sub_.32", "T=TT", COMPUTES(a - b), overflow},
      {"s_addc_u32", "T=TT", COMPUTES(a + b + c), overflow},
      {"s_subb_u32", "T=TT", COMPUTES(a - b - c), overflow},
      {"s_lshl._add_u32", "T=TT", COMPUTES((a << (x.mnemonic->at(6) - '0')) + b), overflow},
      {"s_min_.32", "T=TT", COMPUTES(std::min(a, b)), first_selected},
      {"s_max_.32", "T=TT", COMPUTES(std::max(a, b)), first_selected},
      {"s_mul_i32", "T=TT", COMPUTES(a * b)},
      {"s_mul_hi_.32", "T=TT", COMPUTES(a * b >> 32)},
      {"s_absdiff_i32", "T=TT", COMPUTES(absolute_value(sign_extend(a - b, 32))), not_zero},
      {"s_abs_i32", "T=T", COMPUTES(absolute_value(a)), not_zero},
      {"s_pack_.._b32_b16", "u=uu",
       COMPUTES(
           insert_field(a >> (x.mnemonic_contains("_h") ? 16 : 0), 16, 16, b >> (x.mnemonic_contains("h_") ? 16 : 0)))},
      {"s_sext_i32_.*", "u=u", COMPUTES(sign_extend(a, x.width))},
      {"s_cselect_b..", "T=TT", COMPUTES(c != 0 ? a : b)},
      {"s_(n?and|x?n?or)(n2)?_b..", "T=TT", COMPUTES(compute_logic(x, a, b)), not_zero},
      {"s_not_b..", "T=T", COMPUTES(~a), not_zero},
      {"s_lshl_b..", "T=Tu", COMPUTES(a << (b & (x.width - 1))), not_zero},
      {"s_[la]shr_...", "T=Tu", COMPUTES(a >> (b & (x.width - 1))), not_zero},
      {"s_bfm_b..", "T=uu", COMPUTES(make_mask(static_cast<unsigned>(a) % x.width) << b % x.width)},
      {"s_bfe_...", "T=Tu", extract_bit_field, not_zero},
      {"s_mov_b..", "T=T", COMPUTES(a)},
      {"s_cmov_b..", "T=T", COMPUTES(c != 0 ? a : x.old)},
      {"s_wqm_b..", "T=T", COMPUTES(regroup_bits(x, 4, 4)), not_zero},
      {"s_quadmask_b..", "T=T", COMPUTES(regroup_bits(x, 4, 1)), not_zero},
      {"s_bitreplicate_b64_b32", "U=u", COMPUTES(regroup_bits(x, 1, 2))},
      {"s_brev_b..", "T=T", COMPUTES(reverse_bits(a, x.width))},
      {"s_bcnt0_.*", "u=T", COMPUTES(x.width - count_ones(a)), not_zero},
      {"s_bcnt1_.*", "u=T", COMPUTES(count_ones(a)), not_zero},
      {"s_ff._i32_b..", "u=T", COMPUTES(find_first_set(x.mnemonic_contains("ff0") ? ~a : a, x.width))},
      {"s_flbit_.*", "u=T", COMPUTES(find_first_set(reverse_bits(a < 0 ? ~a : a, x.width), x.width))},
      {"s_bitset._b..", "T=u", COMPUTES(insert_field(x.old, a % x.width, 1, x.mnemonic_contains("set1")))},
      {"s_bitcmp._b..", "-=Tu", COMPUTES(extract_field(a, b % x.width, 1) == x.mnemonic_contains("cmp1")), result},
      {"s_cmp_.._...", "-=TT", COMPUTES(evaluate_comparison(*x.mnemonic, a, b)), result},
      {"s_cmpk_.._...", "-=Tk", COMPUTES(evaluate_comparison(*x.mnemonic, a, b)), result},
      {"s_movk_i32", "T=k", COMPUTES(a)},
      {"s_cmovk_i32", "T=k", COMPUTES(c != 0 ? a : x.old)},
      {"s_addk_i32", "T=k", COMPUTES(x.old + a), overflow},
      {"s_mulk_i32", "T=k", COMPUTES(x.old * a)},
      {"s_.*_(save|wr)exec_b64", "T=T", COMPUTES(compute_logic(x, a, b)), not_zero},  // `b` is EXEC
  };
  return table;
}

struct scalar_operand {
  value_type type;
  std::string text;
  std::optional<i128> constant{};
  unsigned index = 0;

  unsigned get_dword_count() const { return type.get_bit_width() / 32; }
  i128 read(const test_state& wave) const {
    const i128 bits = constant ? *constant : wave.get_scalars(index, get_dword_count());
    return type.is_signed() ? sign_extend(bits, type.get_bit_width()) : bits & make_mask(type.get_bit_width());
  }
};

scalar_operand sample_scalar_register(value_type type, unsigned default_index) {
  const unsigned dword_count = type.get_bit_width() / 32;
  const unsigned index = choose_one({default_index, default_index, default_index, 4U, 100U, vcc, exec,
                                     dword_count == 1 ? choose_one({m0, default_index + 1}) : default_index});
  const std::string name = index == vcc ? "vcc" : "exec";
  return {type,
          index == m0        ? "m0"
          : index < vcc      ? format_registers('s', index, dword_count)
          : dword_count == 1 ? name + "_lo"
                             : name,
          {},
          index};
}

scalar_operand sample_scalar_source(char role, value_type type, unsigned default_index, bool is_constant) {
  if (role == 'k') {
    const i128 immediate = sample_integer(16);
    return {type, std::to_string(static_cast<u16>(immediate)),
            type.is_signed() ? sign_extend(immediate, 16) : immediate};
  }
  if (!is_constant) return sample_scalar_register(type, default_index);
  if (chance_one_in(5)) return {type, "-4.0", get_binary_format(type.get_bit_width()).round(-4.0)};
  const i128 value = chance_one_in(2) ? i128{random_below(81)} - 16 : insert_field(sample_integer(32), 6, 3, 5);
  return {type, std::to_string(static_cast<i64>(value)), type.is_signed() ? sign_extend(value, 32) : value};
}

struct scalar_form {
  std::string mnemonic;
  const scalar_reference* reference;
  unsigned width;
  std::optional<scalar_operand> result{};
  std::vector<scalar_operand> sources{};
};

void check_scalar_form(check_suite& checks, const scalar_form& form) {
  test_state before = make_random_state();
  before.v.resize(1);
  before.set_scalars(exec, 2, sample_exec());
  if (form.result)
    before.set_scalars(form.result->index, form.result->get_dword_count(),
                       sample_integer(form.result->type.get_bit_width()));
  for (const scalar_operand& source : form.sources) {
    if (source.constant) continue;
    i128 value = chance_one_in(4)   ? form.sources.front().read(before)
                 : chance_one_in(6) ? form.sources.back().read(before)
                                    : sample_integer(source.type.get_bit_width());
    if (&source == &form.sources.back() && form.mnemonic.starts_with("s_bfe"))
      value = insert_field(value, 16, 7, random_below(70));
    before.set_scalars(source.index, source.get_dword_count(), value);
  }

  const bool writes_exec = form.mnemonic.ends_with("exec_b64");
  const scalar_inputs x{form.sources.front().read(before),
                        writes_exec ? before.get_mask(exec) : form.sources.back().read(before),
                        before.scc,
                        form.result ? form.result->read(before) : 0,
                        form.width,
                        &form.mnemonic};
  const i128 value = form.reference->compute(x);
  test_state expected = before;
  i128 written = 0;
  if (form.result) {
    expected.set_scalars(form.result->index, form.result->get_dword_count(), value);
    written = form.result->read(expected);
    if (x.mnemonic_contains("saveexec")) expected.set_scalars(form.result->index, 2, before.get_mask(exec));
    if (writes_exec) expected.set_scalars(exec, 2, value);
  }
  expected.scc = std::array{before.scc, written != 0, written != value, value != x.b, value != 0}.at(
      static_cast<u8>(form.reference->scc));
  checks.expect_state(before, checks.run_current(before), expected,
                      [&] { return fmt::format("of {:#x} and {:#x}", static_cast<u64>(x.a), static_cast<u64>(x.b)); });
}

/// The source at `constant_index`, if there is one, is a constant.
void add_scalar_form(check_suite& checks, const std::string& mnemonic, const scalar_reference& reference,
                     unsigned constant_index) {
  const auto [width, mnemonic_type] = parse_mnemonic_type(mnemonic);
  const auto get_role_type = [mnemonic_type = mnemonic_type](char role) {
    return role == 'T' || role == 'k' ? mnemonic_type : value_type{role};
  };
  const std::string signature = reference.signature;
  scalar_form form{mnemonic, &reference, width};
  std::string operands;
  while (signature[0] != '-' && (!form.result || (form.result->index == exec && mnemonic.ends_with("exec_b64")))) {
    form.result = sample_scalar_register(get_role_type(signature[0]), 12);
    operands = ", " + form.result->text;
  }
  for (unsigned n = 0; n + 2 < signature.size(); ++n) {
    const char role = signature[n + 2];
    form.sources.push_back(
        sample_scalar_source(role, get_role_type(role), 4 + 4 * n, n == constant_index && signature.back() != 'k'));
    operands += ", " + form.sources.back().text;
  }
  checks.add(mnemonic + operands.substr(1), [&checks, form] {
    for (unsigned n = 0; n < 6; ++n) check_scalar_form(checks, form);
  });
}

TEST(ScalarValues, EveryOpcodeMatchesTheReference) {
  run_on_all_targets(family::scalar, [](check_suite& checks) {
    for (const auto& [mnemonic, format] : checks.get_mnemonics(family::scalar)) {
      for (const scalar_reference& reference : get_scalar_references()) {
        if (!matches(mnemonic, reference.pattern)) continue;
        for (const unsigned constant : {0U, 1U, 2U, 2U}) add_scalar_form(checks, mnemonic, reference, constant);
      }
    }
    checks.run();
    checks.run_chains(300, make_random_state);
    checks.add(get_control_examples());
  });
}

}  // namespace
}  // namespace wave64::test
