// The expected counts come from the ISA manuals' sections on data dependencies and manually inserted wait states.
#include <fmt/core.h>
#include <gmock/gmock.h>

#include <wave64/tests/models/debug/checker_fixture.h>

namespace wave64::test {
namespace {

using enum isa::target;

struct dependency {
  isa::target target;
  const char* first;
  const char* second;
  unsigned state_count;
};

// The buffer resource in s[12:15] is unbound, so these stores access nothing.
#define UNBIND "s_mov_b64 s[14:15], 0\n"
#define GFX90A_MFMA "v_mfma_f32_16x16x4f32 v[8:11], v0, v0, v[12:15]"
#define GFX908_MFMA "v_mfma_f32_16x16x4f32 a[8:11], v0, v0, a[12:15]"
#define GFX942_XDL "v_mfma_f32_16x16x16_f16 v[8:11], v[0:1], v[0:1], v[12:15]"
#define DGEMM "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[0:1], 0"

constexpr auto dependencies = std::to_array<dependency>({
    {gfx900, "v_mov_b32 v1, 1", "v_mov_b32_dpp v2, v1 row_shr:1", 2},
    {gfx900, "v_mov_b32 v3, 1", "v_mov_b32_dpp v2, v1 row_shr:1", 0},
    {gfx900, "v_cmpx_eq_u32 vcc, v0, v0", "v_mov_b32_dpp v2, v1 row_shr:1", 5},
    {gfx900, "v_cmp_eq_u32 vcc, v0, v0", "v_mov_b32 v1, src_vccz", 5},
    {gfx900, "v_readfirstlane_b32 s8, v0", "v_readlane_b32 s9, v0, s8", 4},
    {gfx900, "v_cmp_eq_u32 vcc, v0, v0", "v_div_fmas_f32 v1, v0, v0, v0", 4},
    {gfx900, "v_mov_b32 v1, s0\nv_readfirstlane_b32 s0, v1", "global_load_dword v2, v0, s[0:1]", 5},
    {gfx900, "global_store_dwordx4 v0, v[4:7], s[0:1]", "v_mov_b32 v6, 0", 1},
    {gfx900, "global_store_dwordx2 v0, v[4:5], s[0:1]", "v_mov_b32 v5, 0", 0},
    {gfx900, "s_mov_b32 m0, 0", "s_movrels_b32 s8, s9", 1},
    {gfx900, "s_mov_b32 m0, 0", "ds_write_addtid_b32 v0", 1},
    {gfx900, "s_mov_b32 m0, 0", "s_sendmsg sendmsg(MSG_INTERRUPT)", 1},
    {gfx900, "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0", "s_getreg_b32 s8, hwreg(HW_REG_MODE)", 2},
    {gfx900, "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 28, 1), 0", "v_mov_b32 v1, 0", 2},
    {gfx900, "v_rcp_f32 v1, v0", "v_add_f32 v2, v1, v1", 0},
    {gfx90a, "v_mov_b32 v1, 1", "v_mfma_f32_4x4x1f32 v[4:7], v1, v0, 0", 2},
    {gfx90a, "v_mfma_f32_32x32x2f32 v[16:31], v0, v0, 0", "v_mov_b32 v1, v20", 19},
    {gfx90a, "v_mfma_f32_4x4x1f32 v[4:7], v0, v0, 0", "v_mfma_f32_4x4x1f32 v[4:7], v0, v0, v[4:7]", 0},
    {gfx90a, "v_mfma_f64_16x16x4f64 v[8:15], v[0:1], v[0:1], 0", "v_mov_b32 v1, v8", 11},
    {gfx90a, "v_mfma_f64_4x4x4f64 v[8:9], v[0:1], v[0:1], 0", "v_mov_b32 v1, v8", 6},
    {gfx942, "v_rcp_f32 v1, v0", "v_add_f32 v2, v1, v1", 1},
    {gfx942, "v_readfirstlane_b32 s8, v0", "v_add_u32 v1, s8, v0", 2},
    {gfx942, "v_mov_b32 v1, 1", "v_readlane_b32 s8, v1, 0", 1},
    {gfx942, "v_mov_b32_sdwa v1, v0 dst_sel:WORD_1", "v_mov_b32 v2, v1", 1},
    {gfx942, "global_store_dwordx4 v0, v[4:7], s[0:1]", "v_mov_b32 v6, 0", 2},
    // LLVM's measurement on gfx950
    {gfx942, UNBIND "buffer_store_dwordx4 v[4:7], off, s[12:15], s8", "v_mov_b32 v6, 0", 1},
    {gfx942, UNBIND "tbuffer_store_format_xyz v[4:6], off, s[12:15], s8 format:0", "v_mov_b32 v6, 0", 1},
    {gfx942, UNBIND "buffer_atomic_cmpswap_x2 v[4:7], off, s[12:15], m0", "v_mov_b32 v6, 0", 1},
    {gfx942, UNBIND "buffer_store_dwordx4 v[4:7], off, s[12:15], 0", "v_mov_b32 v6, 0", 2},
    {gfx942, UNBIND "buffer_store_dwordx2 v[4:5], off, s[12:15], s8", "v_mov_b32 v5, 0", 0},
    {gfx90a, UNBIND "buffer_store_dwordx4 v[4:7], off, s[12:15], s8", "v_mov_b32 v6, 0", 0},
    {gfx90a, UNBIND "buffer_store_dwordx4 v[4:7], off, s[12:15], 0", "v_mov_b32 v6, 0", 1},
    // A destination that is also read
    {gfx942, "v_rcp_f32 v1, v0", "v_fmac_f32 v1, v0, v0", 1},
    {gfx942, "v_mov_b32_sdwa v1, v0 dst_sel:WORD_1", "v_mov_b32_sdwa v1, v0 dst_sel:WORD_0", 1},
    {gfx942, "v_cvt_sr_fp8_f32 v1, v0, v0 op_sel:[0,0,1,0]", "v_mov_b32 v2, v1", 1},
    // Dot products
    {gfx90a, "v_dot4_i32_i8 v1, v0, v0, v1", "v_dot4_i32_i8 v1, v0, v0, v1", 0},
    {gfx90a, "v_dot4_i32_i8 v1, v0, v0, v1", "v_dot4_i32_i8 v2, v1, v0, v0", 3},
    {gfx90a, "v_dot4_i32_i8 v1, v0, v0, v1", "v_mov_b32 v1, 0", 3},
    {gfx942, "v_dot2c_f32_f16 v1, v0, v0", "global_store_dword v0, v1, s[0:1]", 3},
    {gfx908, "v_dot4_i32_i8 v1, v0, v0, v1", "v_mov_b32 v2, v1", 0},
    // The matrix unit
    {gfx908, "v_mov_b32 v1, 1", "v_accvgpr_write_b32 a0, v1", 2},
    {gfx908, "v_accvgpr_write_b32 a0, v1", "v_accvgpr_read_b32 v1, a0", 3},
    {gfx908, "v_accvgpr_write_b32 a12, v1", GFX908_MFMA, 1},
    {gfx908, "v_accvgpr_read_b32 v1, a0", "global_store_dword v0, v1, s[0:1]", 2},
    {gfx908, GFX908_MFMA, "v_accvgpr_read_b32 v1, a8", 10},
    {gfx908, GFX908_MFMA, "v_accvgpr_write_b32 a8, 0", 7},
    {gfx908, GFX908_MFMA, "v_accvgpr_write_b32 a12, 0", 5},
    {gfx908, GFX908_MFMA, "v_mfma_f32_4x4x1f32 a[0:3], v0, v0, a[10:13]", 2},
    {gfx90a, "v_mov_b32 v12, 1", GFX90A_MFMA, 2},
    {gfx90a, GFX90A_MFMA, "v_mov_b32 v8, 0", 11},
    {gfx90a, GFX90A_MFMA, "v_mov_b32 v12, 0", 7},
    {gfx90a, GFX90A_MFMA, "v_mfma_f32_4x4x1f32 v[4:7], v0, v0, v[10:13]", 8},
    {gfx90a, GFX90A_MFMA, "v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[0:1], v[10:11]", 9},
    {gfx90a, GFX90A_MFMA "\nv_mfma_f32_4x4x1f32 v[8:11], v0, v0, v[8:11]", "v_mov_b32 v1, v8", 5},
    {gfx90a, DGEMM, "global_store_dword v0, v8, s[0:1]", 18},
    {gfx90a, DGEMM, "v_mfma_f64_4x4x4f64 v[4:5], v[0:1], v[0:1], v[10:11]", 9},
    {gfx90a, DGEMM, "v_fma_f64 v[2:3], v[0:1], v[0:1], v[0:1]", 2},
    {gfx942, GFX942_XDL, "v_mov_b32 v12, 0", 3},
    {gfx942, GFX942_XDL, "v_mfma_f32_4x4x1_16b_f32 v[4:7], v0, v0, v[10:13]", 5},
    {gfx942, "v_mfma_f32_4x4x4_16b_f16 v[4:7], v[0:1], v[0:1], 0",
     "v_mfma_f32_4x4x4_16b_f16 v[4:7], v[0:1], v[0:1], v[4:7]", 2},
    {gfx942, "v_mfma_f32_16x16x4_f32 v[8:11], v0, v0, 0", "v_mov_b32 v1, v8", 10},
    {gfx942, "v_mfma_f32_16x16x8_xf32 v[8:11], v[0:1], v[0:1], 0", "v_mov_b32 v1, v8", 7},
});

TEST(WaitStates, TheDocumentedCountIsSufficientAndOneFewerIsReported) {
  std::map<isa::target, checker_fixture> fixtures;
  for (const dependency& test_case : dependencies) fixtures.try_emplace(test_case.target, test_case.target);
  for (const dependency& test_case : dependencies) {
    SCOPED_TRACE(fmt::format("{} ... {}", test_case.first, test_case.second));
    const auto run_with_wait_states = [&](unsigned state_count) {
      const std::string nops =
          fmt::format(".rept {}\ns_nop 1\n.endr\n.rept {}\ns_nop 0\n.endr", state_count / 2, state_count % 2);
      return fixtures.at(test_case.target)
          .collect_findings(fmt::format("{}\n{}\n{}", test_case.first, nops, test_case.second));
    };
    if (test_case.state_count > 0) {
      const std::vector<finding> findings = run_with_wait_states(test_case.state_count - 1);
      ASSERT_FALSE(findings.empty());
      EXPECT_EQ(findings.back().kind, finding_kind::missing_wait_state);
      EXPECT_THAT(findings.back().what,
                  testing::StartsWith(fmt::format("{} of {} ", test_case.state_count - 1, test_case.state_count)));
    }
    EXPECT_TRUE(run_with_wait_states(test_case.state_count).empty());
  }
}

TEST(WaitStates, AreCountedAlongTheExecutedPath) {
  checker_fixture fixture;
  const auto run_loop = [&](int iteration_count) {
    return fixture.collect_findings(fmt::format(R"(s_mov_b32 s8, {}
      loop: v_mov_b32_dpp v2, v1 row_shr:1
      s_sub_u32 s8, s8, 1
      v_mov_b32 v1, 1
      s_cbranch_scc0 loop)",
                                                iteration_count - 1));
  };
  EXPECT_EQ(run_loop(1).size(), 0U);
  EXPECT_EQ(run_loop(100).size(), 1U);
}

TEST(Spills, AWholeWaveRestoreMayPrecedeTheSave) {
  checker_fixture fixture(gfx942);
  fixture.shader.launch.private_segment_size = 16;
  const std::vector<finding> findings = fixture.collect_findings(R"(s_or_saveexec_b64 s[8:9], -1
    scratch_load_dword v1, off, off offset:4
    s_mov_b64 exec, s[8:9]
    scratch_load_dword v2, off, off offset:8)");
  ASSERT_EQ(findings.size(), 1U);
  EXPECT_THAT(findings[0].what, testing::HasSubstr("at byte 8 of scratch, which was never written"));
}

struct wait_case {
  const char* code;
  const char* finding;  ///< Empty if the code is correct
};

#define LOAD_V1 "global_load_dword v1, v0, s[0:1]\n"
#define LDS_TO_V1 "v_mov_b32 v4, 0\nds_write_b32 v4, v0\nds_read_b32 v1, v4\n"
#define FLAT_LDS_TO_V1                                                                                              \
  "s_mov_b64 s[8:9], src_shared_base\nv_mov_b32 v4, 0\nv_mov_b32 v5, s9\nds_write_b32 v4, v0\nflat_load_dword v1, " \
  "v[4:5]\n"

constexpr std::array<wait_case, 14> wait_cases{{
    {LOAD_V1 "v_mov_b32 v2, v1\nv_mov_b32 v3, v1",
     "v1 is read while its load is outstanding; it needs s_waitcnt vmcnt(0)"},
    {LOAD_V1 "v_mov_b32 v1, 0", "v1 is written"},
    {LOAD_V1 LOAD_V1, ""},
    {LOAD_V1 "s_waitcnt lgkmcnt(0)\nv_mov_b32 v2, v1", "vmcnt(0)"},
    {LOAD_V1 "global_store_dword v0, v0, s[0:1]\ns_waitcnt vmcnt(1)\nv_mov_b32 v2, v1", ""},
    {LOAD_V1 "global_store_dword v0, v0, s[0:1]\ns_waitcnt vmcnt(2)\nv_mov_b32 v2, v1", "vmcnt(1)"},
    {LOAD_V1 "s_barrier\ns_branch next\nnext: v_mov_b32 v2, v1", "v1 is read"},
    {LDS_TO_V1 "ds_read_b32 v2, v4\ns_waitcnt lgkmcnt(1)\nv_mov_b32 v3, v1", ""},
    {LDS_TO_V1 "s_load_dword s8, s[0:1], 0\ns_waitcnt lgkmcnt(1)\nv_mov_b32 v3, v1", "lgkmcnt(0)"},
    {"s_load_dwordx4 s[8:11], s[0:1], 0\ns_load_dword s12, s[0:1], 0\ns_waitcnt lgkmcnt(1)\ns_mov_b32 s13, s10", "s10"},
    {"s_load_dwordx2 vcc, s[0:1], 0\ns_cbranch_vccz next\nnext:", "vcc_lo is read"},
    {FLAT_LDS_TO_V1 "s_waitcnt vmcnt(0)\nv_mov_b32 v2, v1", "lgkmcnt(0)"},
    {FLAT_LDS_TO_V1 "s_waitcnt vmcnt(0) lgkmcnt(0)\nv_mov_b32 v2, v1", ""},
    {"v_mov_b32 v4, s0\nv_mov_b32 v5, s1\nflat_load_dword v1, v[4:5]\ns_waitcnt vmcnt(0)\nv_mov_b32 v2, v1", ""},
}};

TEST(WaitCounts, ALoadIsCoveredOnlyByItsOwnCounterAndInOrder) {
  checker_fixture fixture;
  for (const auto& [code, expected] : wait_cases) {
    SCOPED_TRACE(code);
    const std::vector<finding> findings = fixture.collect_findings(code);
    ASSERT_EQ(findings.size(), *expected == '\0' ? 0U : 1U);
    if (findings.empty()) continue;
    EXPECT_EQ(findings[0].kind, finding_kind::missing_waitcnt);
    EXPECT_THAT(findings[0].what, testing::HasSubstr(expected));
  }
}

}  // namespace
}  // namespace wave64::test
