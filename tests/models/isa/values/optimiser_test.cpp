// Simplifying a block and joining its micro-ops in relays must not change results. Each instruction is tested
// separately, so single-stepping the block gives the expected state.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/isa/table.h>
#include <wave64/tests/models/isa/values/samples.h>
#include <wave64/tests/models/isa/values/suite.h>

namespace wave64::test {
namespace {

// Capitals are operand placeholders: V a VGPR, W a VGPR pair, S an SGPR, M a lane mask, K a VGPR or a constant, and A
// any source.
constexpr std::array snippets{
    "v_mov_b32 V, A",
    "v_mov_b32 V, S",
    "v_mov_b32 V, exec_lo",
    "v_add_u32_e64 V, A, V",
    "v_xor_b32_e64 V, V, A",
    "v_add3_u32 V, A, K, V",
    "v_add_co_u32_e64 V, M, A, V",
    "v_addc_co_u32_e64 V, M, K, V, M",
    "v_add_co_u32 V, vcc, A, V; v_addc_co_u32 V, vcc, K, V, vcc",
    "v_subb_co_u32_e64 V, M, K, V, M",
    "v_cmp_lt_u32_e64 M, A, V",
    "v_cmp_gt_f32_e64 M, V, A",
    "v_cmp_lt_u64_e64 M, W, W",
    "v_cndmask_b32_e64 V, K, K, M",
    "v_cmp_gt_i32 vcc, A, V; v_cndmask_b32 V, K, V, vcc",
    "v_lshlrev_b64 W, A, W",
    "v_ashrrev_i32 v1, 31, v0",
    "v_cvt_f32_u32 V, S; v_rcp_f32 V, V",
    "v_mul_hi_u32 V, A, K",
    "v_mad_u64_u32 W, M, A, V, W",
    "v_mqsad_u32_u8 v[4:7], W, V, v[0:3]; v_add_u32 V, v7, v6",
    "v_fma_f32 V, A, -V, |V|",
    "v_fma_f32 V, A, K, K",
    "v_mul_f32 v1, V, V; v_fma_f32 V, v1, v1, K",
    "v_mul_f32_e64 V, V, A clamp",
    "v_max_f32_e64 V, V, A",
    "v_add_f64 W, W, -W",
    "v_div_scale_f32 V, vcc, v0, v1, v0; v_div_fmas_f32 V, V, V, V",
    "v_perm_b32 V, V, A, V",
    "v_add_u16 V, K, V",
    "v_fma_f16 V, V, V, V op_sel:[1,0,0,1]",
    "v_pk_add_f16 V, V, V",
    "v_add_u32_sdwa V, V, V dst_sel:BYTE_1 dst_unused:UNUSED_PRESERVE src0_sel:WORD_1",
    "v_sub_u32_sdwa V, A, V src0_sel:BYTE_2 src1_sel:WORD_0",
    "v_add_u32_dpp V, V, V row_shr:1",
    "v_mov_b32_dpp V, V row_mirror row_mask:0x5",
    "ds_bpermute_b32 V, V, V",
    "ds_swizzle_b32 V, V offset:0x41f",
    "v_readlane_b32 S, V, 5",
    "s_add_u32 S, S, S",
    "s_xor_b64 M, M, M",
    "s_cmp_lt_u32 S, S",
    "s_cbranch_scc1 1; s_endpgm",
    "s_xor_b64 exec, exec, M",
    "s_or_saveexec_b64 M, M",
    "v_cmpx_ne_u32_e64 M, A, V",
    "v_cmp_ne_u32_e64 exec, A, V",
    "v_and_b32 v4, 0xf8, V; ds_read_b64 W, v4",
    "v_and_b32 v4, 0xfc, V; ds_write_b32 v4, V",
    "v_and_b32 v4, 0xfe, V; ds_read_u16_d16_hi V, v4",
    "v_and_b32 v4, 0xffc, V; global_store_dword v4, V, s[8:9]",
    "v_and_b32 v4, 0xffc, V; v_mov_b32 v5, s9; v_add_co_u32 v4, vcc, s8, v4; v_addc_co_u32 v5, vcc, 0, v5, vcc; "
    "global_load_dwordx2 W, v[4:5], off",
};

/// The register set is small, so that most instructions depend on the preceding ones.
std::string random_operand(char kind) {
  switch (kind) {
  case 'V': return fmt::format("v{}", random_below(4));
  case 'W': return choose_one({"v[0:1]", "v[2:3]"});
  case 'S': return choose_one({"s0", "s1", "s2", "vcc_lo", "vcc_hi"});
  case 'M': return choose_one({"vcc", "vcc", "s[0:1]", "s[2:3]"});
  case 'K': return chance_one_in(3) ? std::to_string(random_below(40)) : random_operand('V');
  default: return random_operand(chance_one_in(3) ? 'S' : 'K');
  }
}

std::string substitute_operands(std::string_view snippet) {
  std::string code;
  char previous = ' ';
  for (const char character : snippet) {
    const bool is_operand =
        std::isupper(character) != 0 && std::string_view(" -|").find(previous) != std::string_view::npos;
    code += is_operand ? random_operand(character) : std::string(1, character);
    previous = character;
  }
  return code + ";";
}

std::string random_snippets(unsigned count) {
  std::string code;
  while (count-- > 0) code += substitute_operands(snippets.at(random_below(snippets.size())));
  return code;
}

std::string random_block() {
  const std::string code = random_snippets(2 + random_below(24));
  // Most such pointers fault, and the wave's registers can then be inspected.
  return chance_one_in(4) ? code + "global_load_dword v0, v[2:3], off; v_cmp_eq_u32 vcc, 0, v0; v_mov_b32 v1, 0" : code;
}

/// The two adds of a 64-bit sum, separated by instructions that may prevent joining them.
std::string random_sum() {
  const unsigned low = 2 * random_below(2);
  const std::string mask = random_operand('M');
  const std::string low_source = choose_one({"s0", "s2", "v0", "v2", "4", "-4"});
  const std::string high_source = choose_one({"v1", "v3", "v5", "v5", "0", "-1"});
  return substitute_operands(choose_one({"v_mov_b32 v5, s1", "v_mov_b32 v5, s3", "v_lshrrev_b32 v5, 1, V"})) +
         substitute_operands(fmt::format("v_add_co_u32_e64 v{}, {}, {}, K", low, mask, low_source)) +
         random_snippets(choose_one({0U, 1U, 1U, 2U})) +
         substitute_operands(fmt::format("v_addc_co_u32_e64 v{}, {}, {}, {}, {}",
                                         chance_one_in(8) ? random_below(4) : low + 1, chance_one_in(8) ? "M" : mask,
                                         high_source, chance_one_in(3) ? "0" : "K", mask)) +
         random_snippets(random_below(3));
}

/// A base plus a shifted index, interleaved with instructions that may prevent joining them.
std::string random_indexing() {
  const auto random_filler = [] { return random_snippets(chance_one_in(4) ? 1 : 0); };
  const unsigned index = 2 * random_below(2), sum = 2 * random_below(3);
  const bool is_shifted = !chance_one_in(4);
  const unsigned offset = is_shifted ? 2 * random_below(3) : index;
  const auto [low, high] = choose_one({std::pair{"s0", "v7"}, {"s2", "v7"}, {"v0", "v1"}, {"v2", "v3"}});
  const char* const extension =
      choose_one({"v_ashrrev_i32 v{1}, 31, v{0};", "v_ashrrev_i32 v{1}, 31, v{0};", "v_mov_b32 v{1}, 0;",
                  "v_ashrrev_i32 v{1}, 30, v{0};", "v_mov_b32 v{1}, 1;"});
  const std::string shift = fmt::format("v_lshlrev_b64 v[{}:{}], {}, v[{}:{}];", offset, offset + 1,
                                        choose_one({0, 1, 2, 4, 31, 32}), index, index + 1);
  const bool is_offset_first = low[0] == 'v' && chance_one_in(2);
  const auto format_addends = [&](const char* base, unsigned register_index) {
    return fmt::format(fmt::runtime(is_offset_first ? "v{1}, {0}" : "{0}, v{1}"), base, register_index);
  };
  return fmt::format(fmt::runtime(extension), index, index + 1) + random_filler() + (is_shifted ? shift : "") +
         random_filler() +
         fmt::format("v_mov_b32 v7, s1; v_add_co_u32 v{}, vcc, {};", sum, format_addends(low, offset)) +
         random_filler() + fmt::format("v_addc_co_u32 v{}, vcc, {}, vcc;", sum + 1, format_addends(high, offset + 1)) +
         (chance_one_in(2) ? fmt::format("v_lshrrev_b64 v[{}:{}], 1, v[6:7];", offset, offset + 1) : random_filler());
}

/// Empty unless `definition` has a handler for uniform sources and a VOP3 form on `machine`.
std::string format_with_uniform_sources(const isa::instruction_definition& definition, target machine) {
  const isa::def_use_info* const def_use =
      isa::get_handler_table().get_handlers(definition).run.get_def_use(vector_path::portable);
  if (def_use == nullptr || def_use->uniform_handlers == nullptr || !definition.codes.supports_target(machine) ||
      definition.has(isa::no_vop3) || definition.format == isa::encoding::vop3p) {
    return {};
  }
  std::string code = "v_mov_b32 v0, s0; v_mov_b32 v1, s1; v_mov_b32 v2, s2; " + definition.mnemonic + " v2";
  const unsigned explicit_source_count = definition.has(isa::accumulates) ? 2 : 3;
  for (unsigned n = 0; n < explicit_source_count && definition.sources.at(n); ++n) code += fmt::format(", v{}", n);
  return code;
}

test_state random_test_state() {
  test_state result = make_random_state();
  result.mode = choose_one({0x3f0U, 0x3c0U, 0x3f1U});
  result.lds = make_random_bytes(256);
  result.global = make_random_bytes(global_bytes);
  result.set_scalars(8, 2, global_base + 0x1800);
  result.set_scalars(exec, 2, sample_exec());
  return result;
}

TEST(Optimiser, RandomBlocksMatchSingleStepping) {
  run_on_all_targets(
      [](check_suite& checks) {
        for (unsigned n = 0; n < 300; ++n)
          checks.add(random_block(), [&checks] { checks.run_current(random_test_state()); });
      },
      gfx900);
}

void check_sums(check_suite& checks, std::string (*generate_code)()) {
  for (unsigned n = 0; n < 400; ++n) {
    checks.add(generate_code(), [&checks] {
      test_state before = random_test_state();
      checks.run_current(before);
      // High dwords typical of addresses, to exercise the fast paths. The low dwords still carry.
      for (const unsigned upper : {1U, 3U}) {
        before.s.at(upper) >>= 1;
        for (u32& lane : before.v.at(upper)) lane >>= 1;
      }
      checks.run_current(before);
      for (const unsigned index : {0U, 2U}) {
        for (u32& lane : before.v.at(index)) lane >>= 1;
      }
      checks.run_current(before);
    });
  }
}

TEST(Optimiser, JoinedSumsMatchSingleStepping) {
  run_on_all_targets([](check_suite& checks) { check_sums(checks, random_sum); }, gfx900);
}

TEST(Optimiser, JoinedIndicesMatchSingleStepping) {
  run_on_all_targets([](check_suite& checks) { check_sums(checks, random_indexing); }, gfx900);
}

TEST(Optimiser, RareDependenciesPreventJoining) {
  run_on_all_targets(
      [](check_suite& checks) {
        // Half of the offset is overwritten.
        checks.add(
            "v_ashrrev_i32 v1, 31, v0; v_lshlrev_b64 v[2:3], 2, v[0:1]; v_not_b32 v2, v4; v_mov_b32 v7, s1;"
            "v_add_co_u32 v2, vcc, s0, v2; v_addc_co_u32 v3, vcc, v7, v3, vcc",
            [&checks] { checks.run_current(make_random_state()); });
        // The low add cannot be moved down, and the high add must produce the latest condition.
        checks.add(
            "v_add_co_u32 v2, s[2:3], s0, v0; v_cmp_lt_u32 vcc, v4, v5; v_not_b32 v0, v4;"
            "v_addc_co_u32 v3, s[2:3], 0, v1, s[2:3]; v_cndmask_b32 v4, v4, v5, s[2:3]",
            [&checks] { checks.run_current(make_random_state()); });
      },
      gfx900);
}

TEST(Optimiser, UniformHandlersMatchPerLaneResults) {
  run_on_all_targets([](check_suite& checks) {
    for (const isa::instruction_definition& definition : isa::get_all_definitions()) {
      const std::string code = format_with_uniform_sources(definition, checks.machine);
      if (code.empty() || definition.mnemonic == "v_mov_fed_b32") continue;  // Removed from LLVM
      checks.add(code, [&checks, &definition] {
        for (unsigned iteration = 0; iteration < 24; ++iteration) {
          test_state before = random_test_state();
          before.mode ^= random_below(4);
          for (unsigned n = 0; n < 3; ++n)
            before.set_scalars(n, 1, definition.sources.at(n).is_real() ? sample_float(binary32) : sample_integer(32));
          checks.run_current(before);
        }
      });
    }
  });
}

}  // namespace
}  // namespace wave64::test
