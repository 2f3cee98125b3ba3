#include <wave64/platform/os/document.h>
#include <wave64/platform/os/files.h>
#include <wave64/tests/system/rocm/hip_checks.h>

namespace wave64::test {
namespace {

constexpr const char* features_program = WAVE64_HIP_PROGRAMS "/features";

class DebianRocm : public testing::TestWithParam<std::string> {};

TEST_P(DebianRocm, RocminfoListsTheAgent) {
  const process_result result = run_exec({"--gpu", GetParam()}, {"rocminfo"});
  EXPECT_EQ(result.status, 0);
  EXPECT_THAT(result.output, testing::HasSubstr("amdgcn-amd-amdhsa--" + GetParam()));
  EXPECT_EQ(result.errors, "");
}

TEST_P(DebianRocm, HipComputesCorrectResults) { expect_hip_features_work(features_program, GetParam()); }
TEST_P(DebianRocm, HipReportsAssertsAndWildPointers) { expect_hip_errors_are_reported(features_program, GetParam()); }

INSTANTIATE_TEST_SUITE_P(On, DebianRocm, testing::Values("gfx803", "gfx900", "gfx906", "gfx908", "gfx90a"),
                         [](const auto& param_info) { return param_info.param; });

TEST(Hip, ComputesCorrectResultsWhenApproximatelyTimed) {
  expect_cases_pass({"--gpu", "gfx90a", "--timing", "at"}, features_program,
                    {"copies", "streams", "host_atomics", "print"});
}

TEST(Hip, CheckFindsAnOverrunAndNothingInCorrectKernels) {
  expect_cases_pass({"--check"}, features_program, {"copies", "shared", "histogram", "scratch", "print"});
  const process_result result = run_exec({"--check"}, {features_program, "overrun"});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.errors, testing::ContainsRegex(
                                 "a write of 4 bytes at byte 4096 of the allocation at 0x.*, which has 4096 bytes\n"
                                 ".*features.hip:[0-9]+.*\n  by kernel store_through_pointers.*, wave 0, lane 5\n"));
}

TEST(Hip, ProgramFailureStatusOverridesFindingStatus) {
  const process_result result = run_exec({"--check"}, {"sh", "-c", "\"$0\" overrun; exit 42", features_program});
  EXPECT_THAT(result.errors, testing::HasSubstr("--check: 1 finding"));
  EXPECT_EQ(result.status, 42);
  // The same precedence applies if the failing process is the one with the finding.
  const process_result same_process = run_exec({"--check"}, {features_program, "overrun", "absent"});
  EXPECT_THAT(same_process.errors, testing::HasSubstr("--check: 1 finding"));
  EXPECT_EQ(same_process.status, 99);
}

TEST(Hip, FaultsOnRegisteredMemoryReleasedBeforeAKernel) {
  for (const char* name : {"after_munmap", "after_mprotect", "after_free"}) {
    EXPECT_THAT(run_until_abort(features_program, "gfx900", name), testing::HasSubstr("Memory access fault by GPU"));
  }
}

TEST(Hip, FaultsOnRegisteredMemoryReleasedDuringAKernel) {
  const auto expect_fault = [](const std::vector<std::string>& options, const char* name) {
    const process_result result = run_exec(options, {features_program, name});
    EXPECT_EQ(result.status, 128 + SIGABRT) << name;
    EXPECT_THAT(result.errors, testing::AllOf(testing::HasSubstr("Memory access fault by GPU"),
                                              testing::HasSubstr("kernel write_forever(")));
  };
  for (const char* name : {"during_partial_unmap", "during_raw_mprotect", "during_truncation"}) expect_fault({}, name);
  // A sanitized simulator reports a use after free itself, before libc has unmapped the memory.
  if (!std::string_view(WAVE64_SANITIZER).empty()) return;
  expect_fault({}, "during_free");
  expect_fault({}, "during_realloc");
  expect_fault({"--threads", "2"}, "during_free");
  expect_fault({"--timing", "at"}, "during_free");
}

TEST(Hip, SynchronizesTheWallClockWithTheHost) { expect_cases_pass({}, features_program, {"wall_clock"}); }

TEST(Hip, ReportsAnIllegalInstruction) {
  EXPECT_THAT(
      run_until_abort(features_program, "gfx900", "illegal_instruction"),
      testing::AllOf(testing::HasSubstr("HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION"),
                     testing::HasSubstr("kernel spin_or_execute_illegal(bool)"), testing::HasSubstr("0xbfff0000")));
}

TEST(Hip, StopsAtTheInstructionLimitWithItsTraceWritten) {
  const temporary_directory directory;
  const process_result result = run_exec({"--max-instructions", "1000000", "--trace", "log"},
                                         {features_program, "infinite_loop"}, {.working_directory = directory.path()});
  EXPECT_EQ(result.status, 3);
  EXPECT_THAT(result.errors,
              testing::HasSubstr("kernel spin_or_execute_illegal(bool): the queue reached its instruction limit"));
  EXPECT_THAT(read_file(directory / "log"), testing::HasSubstr("instruction limit"));
}

TEST(Hip, LeavesNoTemporaryFileWhenALogCannotBeWritten) {
  const temporary_directory directory;
  const process_result result = run_exec({"--trace", "/dev/full", "--timeline", "timeline"},
                                         {features_program, "copies"}, {.working_directory = directory.path()});
  EXPECT_EQ(result.status, 2);
  EXPECT_THAT(result.errors, testing::HasSubstr("cannot write /dev/full"));
  EXPECT_TRUE(std::filesystem::is_empty(directory.path()));
}

TEST(Hip, UsesASeparateGpuAndStatisticsFilePerProcess) {
  const temporary_directory directory;
  const process_result result = run_exec({"--stats", "stats.json"}, {"env", "--chdir=/", features_program, "children"},
                                         {.working_directory = directory.path()});
  ASSERT_EQ(result.status, 0) << result.errors;
  std::vector<u64> child_wave_counts;
  for (const auto& entry : std::filesystem::directory_iterator(directory.path())) {
    if (entry.path().filename() == "stats.json") continue;
    EXPECT_THAT(entry.path().filename().string(), testing::MatchesRegex(R"(stats\.[0-9]+\.json)"));
    child_wave_counts.push_back(document::from_json_file(entry.path()).at("waves").as_unsigned());
  }
  ASSERT_EQ(child_wave_counts.size(), 2);
  EXPECT_EQ(child_wave_counts[0], child_wave_counts[1]);
  EXPECT_GE(child_wave_counts[0], 16 * 4);
  EXPECT_NE(document::from_json_file(directory / "stats.json").at("waves").as_unsigned(), child_wave_counts[0]);
}

/// Shares the library cache of the RTL tests.
const process_options rtl_cache_options{.environment = {"WAVE64_CACHE_DIR=" WAVE64_TEST_CACHE}};

TEST(Hip, RunsAHistogramAndRacesTheHostInLockstepWithRtl) {
  const process_result result = run_exec({"--atomics", "lockstep", "--stats", "/dev/stdout"},
                                         {features_program, "histogram", "host_atomics"}, rtl_cache_options);
  ASSERT_EQ(result.status, 0) << result.errors;
  const document stats = document::from_json(result.output.substr(result.output.find('{')), "stats");
  EXPECT_GE(stats.at("rtl_transactions").as_unsigned(), 16 * 4 * 3 + 2000);
}

TEST(Hip, FailsOnAMismatchEvenIfTheParentIgnoresItsStatus) {
  const std::vector<std::string> faulty_rtl_options{"--plusarg", "fault=hang", "--rtl", WAVE64_BROKEN_RTL};
  const process_result result =
      run_exec(faulty_rtl_options, {"sh", "-c", "\"$0\" histogram; echo $?", features_program}, rtl_cache_options);
  EXPECT_EQ(result.status, 1);
  EXPECT_EQ(result.output, "1\n");
  EXPECT_THAT(result.errors, testing::AllOf(testing::HasSubstr("kernel count_bytes("), testing::HasSubstr("it hangs")));

  const auto get_exit_status = [&](const char* script) {
    return run_exec(faulty_rtl_options, {"sh", "-c", script}, rtl_cache_options).status;
  };
  EXPECT_EQ(get_exit_status("exit 0"), 0);
  EXPECT_EQ(get_exit_status("kill -HUP $$"), 128 + SIGHUP);
  EXPECT_EQ(get_exit_status("trap 'exit 42' TERM; kill -TERM $PPID; while :; do sleep 0.01; done"), 42);
}

}  // namespace
}  // namespace wave64::test
