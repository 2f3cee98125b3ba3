#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/system/rocm/hip_checks.h>

namespace wave64::test {
namespace {

TEST(Exec, ForwardsArgumentsInputStatusAndSignals) {
  const process_result arguments_result =
      run_exec({}, {"printf", "%s|", "[a,b]", "--gpu", "run", "", "--", "two words", "-h"});
  EXPECT_EQ(arguments_result.output, "[a,b]|--gpu|run||--|two words|-h|");
  EXPECT_EQ(run_exec({}, {"cat"}, {.input = "text"}).output, "text");
  EXPECT_EQ(run_exec({}, {"sh", "-c", "exit 42"}).status, 42);
  EXPECT_EQ(run_exec({}, {"sh", "-c", "kill -TERM $$"}).status, 128 + SIGTERM);
  const auto get_status_after_xfsz = [](const char* disposition) {
    return run_program({"env", disposition, WAVE64_PROGRAM, "exec", "--", "sh", "-c", "ulimit -c 0; kill -XFSZ $$"})
        .status;
  };
  EXPECT_EQ(get_status_after_xfsz("--ignore-signal=XFSZ"), 0);
  EXPECT_EQ(get_status_after_xfsz("--default-signal=XFSZ"), 128 + SIGXFSZ);
}

TEST(Exec, LoadsNoSimulatorIfTheGpuIsUnused) {
  const temporary_directory directory;
  const process_result result =
      run_exec({"--stats", directory / "stats"}, {"cat", "/proc/self/maps", "/proc/self/status"});
  EXPECT_THAT(result.output, testing::AllOf(testing::HasSubstr("Threads:\t1\n"), Not(testing::HasSubstr("systemc"))));
  EXPECT_EQ(result.errors, "");
  EXPECT_TRUE(std::filesystem::is_empty(directory.path()));
}

TEST(Exec, RejectsInvalidUsageBeforeStartingTheProgram) {
  const auto expect_rejected = [](const process_result& result, const char* message) {
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.errors, testing::HasSubstr(message));
  };
  expect_rejected(run_exec({"--gpu", "gfx1"}, {"true"}), "unknown GPU");
  expect_rejected(run_exec({"--config", "/absent"}, {"true"}), "cannot read /absent");
  expect_rejected(run_exec({"--frobnicate"}, {"true"}), "not expected: --frobnicate");
  expect_rejected(run_exec({}, {"/absent"}), "cannot start /absent");
  expect_rejected(run_exec({}, {}), "give the program to run");
}

TEST(Exec, ReportsTheConfiguredGpuToRocm) {
  const temporary_directory directory;
  write_file(directory / "small card.json", R"({"compute_units": 7})");
  EXPECT_THAT(run_exec({"--config", "small card.json"}, {"rocminfo"}, {.working_directory = directory.path()}).output,
              testing::ContainsRegex("Compute Unit: +7 "));
}

TEST(KernelDriver, RejectsInvalidIoctlsAndReportsAnUnsupportedOneOnce) {
  const process_result result = run_exec({}, {WAVE64_RAW_CLIENT, "invalid_ioctls"});
  EXPECT_EQ(result.output, "invalid_ioctls ok\n");
  EXPECT_EQ(result.errors, "wave64: the ioctl AMDKFD_IOC_SMI_EVENTS is not modelled, and fails\n");
}

TEST(KernelDriver, WakesAndTimesOutWaiters) { expect_cases_pass({}, WAVE64_RAW_CLIENT, {"events"}); }
TEST(KernelDriver, GivesAForkedChildANewGpu) { expect_cases_pass({}, WAVE64_RAW_CLIENT, {"fork_after_use"}); }
TEST(KernelDriver, BlocksAsynchronousSignalsOnTheGpuThread) { expect_cases_pass({}, WAVE64_RAW_CLIENT, {"signals"}); }

TEST(KernelDriver, ForwardsHostFaultsToTheProgramsHandler) {
  expect_cases_pass({}, WAVE64_RAW_CLIENT, {"program_fault_handler"});
  EXPECT_EQ(run_exec({}, {"prlimit", "--core=0", WAVE64_RAW_CLIENT, "crash"}).status, 128 + SIGSEGV);
}

TEST(KernelDriver, HostQueryCountIsIndependentOfRegistrationCount) {
  expect_cases_pass({}, WAVE64_RAW_CLIENT, {"constant_cost"});
}

TEST(KernelDriver, WorksUnderAnyFileSizeLimit) {
  // The limit would also apply to a file that captures the output.
  const char* const script = "(ulimit -f 0; exec \"$0\" fork_after_use events) | cat";
  EXPECT_EQ(run_exec({}, {"sh", "-c", script, WAVE64_RAW_CLIENT}).output, "fork_after_use ok\nevents ok\n");
}

TEST(KernelDriver, ReportsGfx942FirmwareWithoutAsynchronousScratchReclaim) {
  const std::string properties =
      run_exec({"--gpu", "gfx942"}, {"cat", "/sys/devices/virtual/kfd/kfd/topology/nodes/1/properties"}).output;
  constexpr std::string_view key = "\nfw_version ";
  // GFX94X_MIN_CP_FW_VERSION_REQUIRED in ROCr 7.2.
  EXPECT_LT(std::stoi(properties.substr(properties.find(key) + key.size())), 177);
}

TEST(Exec, RunsAProgramBuiltWithAddressSanitizer) {
  for (const char* options : {"UNUSED=", "ASAN_OPTIONS=detect_leaks=1"}) {
    const process_result result = run_wave64({"exec", "--", "env", options, WAVE64_RAW_CLIENT_ASAN, "constant_cost"});
    EXPECT_EQ(result.status, 0);
    EXPECT_EQ(result.errors, "");
  }
}

TEST(Rocr, AdvertisedExtensionsAndQueueCountAreAccurate) {
  expect_cases_pass({}, WAVE64_HSA_CLIENT, {"advertised_extensions", "advertised_queues"});
}

TEST(Rocr, OrdersTimestampsWithTheHostsClock) {
  const temporary_directory directory;
  // At 5 MHz the model is faster than real time.
  write_file(directory / "slow_clock.json", R"({"clock_mhz": 5})");
  for (const std::vector<std::string>& options : std::vector<std::vector<std::string>>{
           {"--gpu", "gfx803"}, {"--gpu", "gfx90a"}, {"--config", directory / "slow_clock.json"}}) {
    expect_cases_pass(options, WAVE64_HSA_CLIENT, {"timestamps_after_idling", "timestamps_while_busy"});
  }
}

}  // namespace
}  // namespace wave64::test
