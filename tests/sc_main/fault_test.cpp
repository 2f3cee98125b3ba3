#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

class StoppedJob : public job_fixture {
protected:
  /// Runs two waves of `body`, whose one argument is a buffer of a page, and returns the message.
  std::string run_and_get_error(std::string_view body, std::vector<std::string> options = {}) const {
    write("k.s", make_assembly_kernel(body));
    write("out.bin", "original");
    write("stats.json", "original");
    options.insert(options.end(), {"--stats", "stats.json"});
    const process_result result = run(R"({"code": "k.s",
      "buffers": {"page": {"type": "u32", "count": 1024, "save": "out.bin"}, "next": {"type": "u32", "count": 1024}},
      "dispatches": [{"kernel": "k", "grid": [128], "workgroup": [128], "args": ["page"]}]})",
                                      options);
    EXPECT_STATUS(result, 3);
    EXPECT_THAT(result.errors, AllOf(HasSubstr("job.json: dispatches[0]: kernel k: "), HasSubstr("PC")));
    EXPECT_EQ(read("out.bin"), "original");
    EXPECT_EQ(read("stats.json"), "original");
    return result.errors;
  }
};

TEST_F(StoppedJob, NamesTheLaneThatOverranABuffer) {
  EXPECT_THAT(
      run_and_get_error(R"(
    s_load_dwordx2 s[2:3], s[0:1], 0
    v_lshlrev_b32 v1, 2, v0
    s_waitcnt lgkmcnt(0)
    global_store_dword v1, v0, s[2:3] offset:3700
    s_endpgm)"),
      AllOf(HasSubstr("global_store_dword v1, v0, s[2:3] offset:3700"), HasSubstr("k+0x10"), HasSubstr("wave 1"),
            HasSubstr("lane 35"), HasSubstr(R"(byte 4096 of buffer "page", which has 4096 bytes)")));
}

TEST_F(StoppedJob, NamesAnUnknownOpcode) {
  EXPECT_THAT(run_and_get_error("s_nop 0\n.long 0xbfff0000"), AllOf(HasSubstr("0xbfff0000"), HasSubstr("k+0x4")));
}

TEST_F(StoppedJob, NamesADeadlock) {
  EXPECT_THAT(run_and_get_error("s_sethalt 1\ns_endpgm"), testing::ContainsRegex("deadlock|halted"));
}

TEST_F(StoppedJob, NamesTheLoopThatReachedTheInstructionLimitAndKeepsTheTrace) {
  EXPECT_THAT(
      run_and_get_error("s_nop 0\nspin: s_branch spin", {"--max-instructions", "100000", "--trace", "trace.log"}),
      AllOf(HasSubstr("instruction limit"), HasSubstr("s_branch 65535")));
  EXPECT_THAT(read("trace.log"), HasSubstr("DOORBELL"));
}

TEST_F(StoppedJob, NamesAJumpOutOfTheCode) {
  EXPECT_THAT(run_and_get_error("s_mov_b64 s[2:3], 64\ns_setpc_b64 s[2:3]"),
              HasSubstr("The PC is outside the code object"));
}

TEST_F(StoppedJob, NamesPrintfAsNotModelled) {
  const process_result result =
      run_kernel(R"(kernel void k() { printf("%d", 1); })", "", R"("grid": [1], "workgroup": [1])");
  EXPECT_STATUS(result, 3);
  EXPECT_THAT(result.errors, HasSubstr("calls printf, assert or malloc: these are not modelled"));
}

TEST_F(StoppedJob, ExcludesAJobThatEndsExactlyAtTheInstructionLimit) {
  write("k.s", make_assembly_kernel("s_nop 0\ns_endpgm"));
  const std::string job = R"({"code": "k.s", "dispatches": [{"kernel": "k", "grid": [128], "workgroup": [64]}]})";
  EXPECT_EQ(run(job, {"--max-instructions", "4"}).status, 0);
  EXPECT_EQ(run(job, {"--max-instructions", "3"}).status, 3);
}

}  // namespace
}  // namespace wave64::test
