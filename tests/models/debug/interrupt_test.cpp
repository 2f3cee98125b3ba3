#include <csignal>

#include <wave64/tests/sc_main/job_fixture.h>
#include <wave64/tests/support/interrupt.h>

namespace wave64::test {
namespace {

using InterruptedJob = job_fixture;

/// Sends SIGINT once the trace shows that the first wave is spinning and the second is waiting at the barrier.
TEST_F(InterruptedJob, ReportsTheWavePcsAndLeavesNoPartialFiles) {
  write("k.s", make_assembly_kernel(R"(v_cmp_gt_u32 vcc, 64, v0
    s_cbranch_vccz barrier
    spin: s_branch spin
    barrier: s_barrier
    s_endpgm)"));
  write("job.json", R"({"code": "k.s", "buffers": {"out": {"type": "u8", "count": 1, "save": "out.bin"}},
    "dispatches": [{"kernel": "k", "grid": [128], "workgroup": [128], "args": ["out"]}]})");
  write("out.bin", "previous contents");
  const process_result result = interrupt_when_logged(
      {WAVE64_PROGRAM, "run", "job.json", "--stats", "stats.json", "--trace", "trace.log", "--trace-instructions"},
      directory.path(), "s_barrier");
  EXPECT_STATUS(result, 128 + SIGINT);
  EXPECT_THAT(result.errors, testing::ContainsRegex("interrupted, with 2 waves on the GPU\n"
                                                    "  next is `s_branch 65535` at PC .* .k.0x8.* for\n    0,0,0/0\n"
                                                    "  next is `s_endpgm` at PC .* .k.0x10.* for\n    0,0,0/1\n"));
  EXPECT_THAT(list_files(), testing::UnorderedElementsAre("k.s", "job.json", "out.bin", "trace.log"));
  EXPECT_EQ(read("out.bin"), "previous contents");
  EXPECT_THAT(read("trace.log"), AllOf(HasSubstr(" s_branch 65535\n"), testing::EndsWith("\n")));
}

}  // namespace
}  // namespace wave64::test
