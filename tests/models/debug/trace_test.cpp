#include <sstream>

#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

class TracedJob : public job_fixture {
protected:
  process_result run_traced(std::string_view body, std::string_view grid_json, std::vector<std::string> options) const {
    write("k.s", make_assembly_kernel(body));
    options.insert(options.end(), {"--trace", "trace.log"});
    return run(
        fmt::format(R"({{"code": "k.s", "buffers": {{"out": {{"type": "u32", "count": 4, "fill": 5, "print": 4}}}},
      "dispatches": [{{"kernel": "k", {}, "dynamic_lds": 16, "args": ["out"]}}]}})",
                    grid_json),
        options);
  }

  std::vector<std::string> read_wave_lines() const {
    std::vector<std::string> lines;
    std::istringstream text(read("trace.log"));
    for (std::string line; std::getline(text, line);) {
      if (line.starts_with("wave ")) lines.push_back(line.substr(5));
    }
    return lines;
  }
};

TEST_F(TracedJob, ListsEachInstructionWithItsWrites) {
  EXPECT_STATUS(run_traced(R"(s_and_saveexec_b64 s[4:5], 5
    v_lshlrev_b32 v1, 2, v0
    v_mov_b32 v1, v1
    ds_write_b8 v1, v0 offset:1
    s_branch skip
    s_nop 0
    skip: s_endpgm)",
                           R"("grid": [3], "workgroup": [3])", {"--trace-instructions"}),
                0);
  EXPECT_THAT(read_wave_lines(), testing::ElementsAreArray({
                                     "0,0,0/0 +0x0000 s_and_saveexec_b64 s[4:5], 5",
                                     "0,0,0/0   s4 = 00000007",
                                     "0,0,0/0   s5 = 00000000",
                                     "0,0,0/0   exec_lo = 00000005",
                                     "0,0,0/0   exec_hi = 00000000",
                                     "0,0,0/0   scc = 00000001",
                                     "0,0,0/0 +0x0004 v_lshlrev_b32_e32 v1, 2, v0",
                                     "0,0,0/0   v1 = 00000000 -------- 00000008",
                                     "0,0,0/0 +0x0008 v_mov_b32_e32 v1, v1",
                                     "0,0,0/0   v1 = 00000000 -------- 00000008",
                                     "0,0,0/0 +0x000c ds_write_b8 v1, v0 offset:1",
                                     "0,0,0/0   lane 0 lds[0x1] = 00",
                                     "0,0,0/0   lane 2 lds[0x9] = 02",
                                     "0,0,0/0 +0x0014 s_branch 1",
                                     "0,0,0/0 +0x001c s_endpgm",
                                 }));
  EXPECT_THAT(read("trace.log"), AllOf(HasSubstr("\nkernel k\n"), HasSubstr("DOORBELL")));
}

TEST_F(TracedJob, ShowsTheMemoryValueAfterEachLaneOfAnAtomic) {
  const process_result result = run_traced(R"(s_load_dwordx2 s[2:3], s[0:1], 0
    v_mov_b32 v1, 0
    s_waitcnt lgkmcnt(0)
    global_atomic_add v1, v0, s[2:3]
    s_endpgm)",
                                           R"("grid": [3], "workgroup": [3])", {"--trace-instructions", "--check"});
  EXPECT_STATUS(result, 0);
  EXPECT_THAT(result.output, HasSubstr("out = [8, 5, 5, 5]"));
  EXPECT_THAT(read_wave_lines(), testing::IsSupersetOf({testing::MatchesRegex(".*lane 0 global.0x.*00. = 00000005"),
                                                        testing::MatchesRegex(".*lane 1 global.0x.*00. = 00000006"),
                                                        testing::MatchesRegex(".*lane 2 global.0x.*00. = 00000008")}));
}

TEST_F(TracedJob, FiltersByKernelWorkGroupAndWave) {
  const auto run_filtered = [&](const std::vector<std::string>& options) {
    const process_result result = run_traced("s_endpgm", R"("grid": [256, 2], "workgroup": [128, 1])", options);
    EXPECT_STATUS(result, 0);
    EXPECT_EQ(result.errors.find("no wave matched") != std::string::npos, read_wave_lines().empty());
    return read_wave_lines();
  };
  EXPECT_EQ(run_filtered({"--trace-kernel", "k"}).size(), 8U);
  EXPECT_EQ(run_filtered({"--trace-kernel", "other"}).size(), 0U);
  EXPECT_EQ(run_filtered({"--trace-wave", "1"}).size(), 4U);
  EXPECT_THAT(run_filtered({"--trace-workgroup", "0,1", "--trace-wave", "1"}),
              testing::ElementsAre("0,1,0/1 +0x0000 s_endpgm"));
}

TEST_F(TracedJob, RejectsAMalformedWorkGroupFilter) {
  for (const char* id : {"1,2,3,4", "1,,2", "x", "-1", "4294967296"}) {
    const process_result result = run_traced("s_endpgm", R"("grid": [1], "workgroup": [1])", {"--trace-workgroup", id});
    EXPECT_STATUS(result, 2);
    EXPECT_THAT(result.errors, HasSubstr("--trace-workgroup"));
  }
}

/// The waves run for several time slices, so the output depends on their interleaving.
TEST_F(TracedJob, DoesNotChangeTheWaveInterleaving) {
  constexpr std::string_view racy_kernel = R"(s_load_dwordx2 s[2:3], s[0:1], 0
    v_mov_b32 v1, 0
    v_mov_b32 v3, 0
    s_movk_i32 s4, 1700
    s_waitcnt lgkmcnt(0)
    loop: global_atomic_inc v2, v1, v0, s[2:3] glc
    s_waitcnt vmcnt(0)
    v_mad_u32_u24 v3, v3, 3, v2
    s_sub_u32 s4, s4, 1
    s_cbranch_scc0 loop
    global_atomic_xor v1, v3, s[2:3] offset:4
    s_endpgm)";
  constexpr std::string_view grid_json = R"("grid": [65], "workgroup": [65])";
  const process_result baseline = run_traced(racy_kernel, grid_json, {});
  EXPECT_STATUS(baseline, 0);
  EXPECT_EQ(run_traced(racy_kernel, grid_json, {"--trace-wave", "1"}).output, baseline.output);
  EXPECT_EQ(run_traced(racy_kernel, grid_json, {"--check"}).output, baseline.output);
}

}  // namespace
}  // namespace wave64::test
