// End-to-end tests of --check, with an injected bug for each kind of finding.
#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

class CheckedJob : public job_fixture {
protected:
  /// `body` is line 2 of a kernel with two waves per work-group. It must contain a bug if BUG is 1, and none if BUG is
  /// 0.
  std::string check_opencl(std::string_view body, const std::string& gpu = "gfx900") const {
    const auto run_variant = [&](int bug, std::vector<std::string> options) {
      options.insert(options.end(), {"--gpu", gpu});
      return run_kernel(fmt::format("enum {{ BUG = {} }}; kernel void k(global int* out, local int* lds, int n) {{ "
                                    "int i = get_local_id(0);\n{}\n}}",
                                    bug, body),
                        R"("out": {"type": "i32", "count": 128})",
                        R"("grid": [256], "workgroup": [128], "args": ["out", {"local": 512}, {"i32": 3}])", options);
    };
    const process_result fixed_result = run_variant(0, {"--check"});
    EXPECT_STATUS(fixed_result, 0);
    EXPECT_EQ(fixed_result.errors, "");
    const process_result result = run_variant(1, {"--check"});
    EXPECT_STATUS(result, 1);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("k.cl:2:"), HasSubstr("by kernel k, work-group (0, 0, 0), wave "),
                                     testing::EndsWith("--check: 1 finding\n")));
    return result.errors;
  }

  std::string check_assembly(std::string_view body) const {
    write("k.s", make_assembly_kernel(body));
    const process_result result = run(R"({"code": "k.s", "buffers": {"out": {"type": "u32", "count": 3}},
      "dispatches": [{"kernel": "k", "grid": [256], "workgroup": [128], "args": ["out"]}]})",
                                      {"--check"});
    EXPECT_STATUS(result, 1);
    EXPECT_THAT(result.errors, testing::EndsWith("--check: 1 finding\n"));
    return result.errors;
  }
};

TEST_F(CheckedJob, FindsOneBytePastABuffer) {
  EXPECT_THAT(check_opencl("((global char*)out)[384 + i + BUG] = 1;"),
              AllOf(HasSubstr(R"(out of bounds: a write of 1 byte at byte 512 of buffer "out", which has 512 bytes)"),
                    HasSubstr("`global_store_byte "), HasSubstr("wave 1, lane 63")));
}

TEST_F(CheckedJob, FindsAWritePastTheLds) {
  EXPECT_THAT(check_opencl("lds[i + BUG] = n;", "gfx701"),
              AllOf(HasSubstr("4 bytes at byte 512 of the LDS, which has 512 bytes"), HasSubstr("wave 1, lane 63")));
}

TEST_F(CheckedJob, FindsAMissingBarrier) {
  EXPECT_THAT(check_opencl("if (i < 64) lds[i] = n; if (!BUG) barrier(1); if (i >= 64) out[i] = lds[127 - i];"),
              AllOf(HasSubstr("LDS race: a read of 4 bytes at byte 252 of the LDS; wave 0 wrote byte 252"),
                    HasSubstr("wave 1, lane 0")));
}

TEST_F(CheckedJob, FindsAReadOfLdsThatWasNeverWritten) {
  EXPECT_THAT(
      check_opencl("if (i != 70 || !BUG) lds[i] = n; barrier(1); out[i] = lds[127 - i];"),
      AllOf(HasSubstr("uninitialised read: a read of 4 bytes at byte 280 of the LDS"), HasSubstr("wave 0, lane 57")));
}

TEST_F(CheckedJob, FindsAReadOfScratchThatWasNeverWritten) {
  for (const char* gpu : {"gfx803", "gfx900", "gfx942"}) {
    EXPECT_THAT(check_opencl("volatile int a[99]; a[n + i % 2] = 1; out[i] = a[n + i % 2 + (BUG && i == 69)];", gpu),
                AllOf(HasSubstr("of scratch, which was never written"), HasSubstr("wave 1, lane 5")));
  }
}

TEST_F(CheckedJob, FindsAReadPastScratch) {
  EXPECT_THAT(check_opencl("volatile int a[99]; a[n] = 1; out[i] = a[n + 200 * BUG];"),
              testing::ContainsRegex("out of bounds: a read of 4 bytes at byte 81. of scratch"));
}

TEST_F(CheckedJob, FindsAMissingWaitcntAndNamesTheLoad) {
  EXPECT_THAT(check_assembly("s_load_dword s2, s[0:1], 0\nv_mov_b32 v1, s2\ns_endpgm"),
              AllOf(HasSubstr("missing s_waitcnt: s2 is read"), HasSubstr("in `v_mov_b32_e32 v1, s2` at PC 0x"),
                    HasSubstr("(k+0x8)"), HasSubstr("k.s:9"), HasSubstr("after `s_load_dword s2, s[0:1], 0x0`")));
}

TEST_F(CheckedJob, FindsAMissingWaitState) {
  EXPECT_THAT(check_assembly("v_mov_b32 v1, 1\ns_nop 0\nv_mov_b32_dpp v2, v1 row_shr:1\ns_endpgm"),
              HasSubstr("missing wait state: 1 of 2 between a VALU write of a VGPR and a DPP read of it"));
}

TEST_F(CheckedJob, AllowsAScalarLoadToEndButNotToStartOutOfBounds) {
  EXPECT_THAT(check_assembly(R"(s_load_dwordx2 s[2:3], s[0:1], 0
    s_waitcnt lgkmcnt(0)
    s_load_dwordx4 s[4:7], s[2:3], 0
    s_load_dword s8, s[2:3], 12
    s_endpgm)"),
              HasSubstr(R"(a read of 4 bytes at byte 12 of buffer "out", which has 12 bytes)"));
}

TEST_F(CheckedJob, RejectsIncompatibleOptionsByName) {
  for (const auto& [option, value] : {std::pair{"--threads", "2"}, std::pair{"--timing", "at"}}) {
    const process_result result = run_kernel("kernel void k() {}", "", R"("grid": [1], "workgroup": [1], "args": [])",
                                             {"--check", option, value});
    EXPECT_STATUS(result, 2);
    EXPECT_THAT(result.errors, HasSubstr(fmt::format("--check cannot be used with {}", option)));
  }
}

}  // namespace
}  // namespace wave64::test
