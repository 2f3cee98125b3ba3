// Closed pipes, closed descriptors and signals must neither lose nor corrupt an output file.
#include <csignal>

#include <wave64/tests/sc_main/job_fixture.h>

namespace wave64::test {
namespace {

using testing::UnorderedElementsAre;

class StandardStreams : public job_fixture {
protected:
  /// The job prints more than a pipe holds, between two saves.
  void write_job(std::string_view kernel_body = "s_endpgm", std::string_view extra_keys = "") const {
    write("k.s", make_assembly_kernel(kernel_body));
    write("job.json", fmt::format(R"({{"code": "k.s", "buffers": {{
      "a": {{"type": "u8", "values": [65], "save": "a.bin"}},
      "large": {{"type": "u8", "count": 100000, "print": true{}}},
      "b": {{"type": "u8", "values": [66], "save": "b.bin"}}}},
      "dispatches": [{{"kernel": "k", "grid": [1], "workgroup": [1]}}]}})",
                                  extra_keys));
  }

  /// In `script`, `$0` is wave64.
  process_result run_script(const std::string& script) const {
    return run_program({"env", "--default-signal", "bash", "-o", "pipefail", "-c", script, WAVE64_PROGRAM},
                       {.working_directory = directory.path()});
  }

  void expect_saved_buffers() const {
    ASSERT_THAT(list_files(), UnorderedElementsAre("k.s", "job.json", "a.bin", "b.bin", "trace.log"));
    EXPECT_EQ(read("a.bin") + read("b.bin"), "AB");
    EXPECT_THAT(read("trace.log"),
                AllOf(HasSubstr("DOORBELL"), testing::Not(HasSubstr("large")), testing::Not(HasSubstr("k: 1 wave"))));
    for (const char* name : {"a.bin", "b.bin", "trace.log"}) std::filesystem::remove(directory / name);
  }
};

TEST_F(StandardStreams, AClosedPipeLosesNoFileAndKeepsTheExitStatus) {
  for (const auto& [extra_keys, expected_status] :
       {std::pair("", 0), std::pair(R"(, "save": "/dev/stdout")", 0), std::pair(R"(, "expect": {"fill": 1})", 1)}) {
    write_job("s_endpgm", extra_keys);
    const process_result result = run_script(R"("$0" run job.json --trace trace.log --stats /dev/fd/1 2>&1 | head -1)");
    EXPECT_STATUS(result, expected_status);
    EXPECT_THAT(result.output, testing::StartsWith("k: 1 wave"));
    expect_saved_buffers();
  }
}

TEST_F(StandardStreams, ALogOnAClosedPipeLosesNoFile) {
  write_job();
  const process_result result = run_script(R"("$0" run job.json --trace /dev/stdout --timeline /dev/stdout | head -1)");
  EXPECT_STATUS(result, 0);
  EXPECT_THAT(list_files(), UnorderedElementsAre("k.s", "job.json", "a.bin", "b.bin"));
}

TEST_F(StandardStreams, AClosedPipeEndsACommandThatWritesNoFile) {
  write("k.s", make_assembly_kernel("spin: s_branch spin"));
  write("job.json", R"({"code": "k.s", "dispatches": [{"kernel": "k", "grid": [1], "workgroup": [1]}]})");
  const process_result result = run_script(R"("$0" run job.json --trace /dev/stdout --trace-instructions | head -1)");
  EXPECT_STATUS(result, 128 + SIGPIPE);
  EXPECT_EQ(result.errors, "");
}

TEST_F(StandardStreams, AClosedDescriptorIsNotReusedForAFile) {
  write_job("s_endpgm", R"(, "expect": {"fill": 1})");
  for (const std::string redirection : {">&-", "2>&-", "<&-", "<&- >&- 2>&-"}) {
    SCOPED_TRACE(redirection);
    EXPECT_EQ(run_script(R"("$0" run job.json --trace trace.log )" + redirection).status, 1);
    expect_saved_buffers();
  }
}

TEST_F(StandardStreams, AFullStandardOutputIsReportedAndLosesNoFile) {
  write_job();
  const process_result result = run_script(R"("$0" run job.json --trace trace.log >/dev/full)");
  EXPECT_STATUS(result, 2);
  EXPECT_THAT(result.errors, HasSubstr("cannot write to standard output: No space left"));
  expect_saved_buffers();
}

TEST_F(StandardStreams, AFatalSignalLeavesNoTemporaryFile) {
  write_job("spin: s_branch spin");
  for (const int number : {SIGUSR1, SIGALRM, SIGQUIT, SIGHUP, SIGTERM, SIGXCPU}) {
    SCOPED_TRACE(number);
    // The signal comes twice, as from `timeout`.
    const process_result result = run_script(fmt::format(R"(ulimit -c 0
      (until grep -qs "s_branch" .wave64-*; do kill -0 $$ || exit; sleep 0.01; done; kill -{} $$ $$) &
      exec "$0" run job.json --trace trace.log --trace-instructions)",
                                                         number));
    EXPECT_STATUS(result, 128 + number);
    EXPECT_EQ(std::filesystem::remove(directory / "trace.log"),
              number == SIGHUP || number == SIGTERM || number == SIGXCPU);
    EXPECT_THAT(list_files(), UnorderedElementsAre("k.s", "job.json"));
  }
}

}  // namespace
}  // namespace wave64::test
