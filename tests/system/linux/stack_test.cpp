// The guests that `./dev test-linux` boots.
#include <wave64/platform/os/cache_directory.h>
#include <wave64/platform/os/document.h>
#include <wave64/tests/system/linux/guest_checks.h>

namespace wave64::test {
namespace {

using testing::HasSubstr;

struct guest_variant {
  const char* gpu;
  const char* kernel;
};

class LinuxStack : public testing::TestWithParam<guest_variant> {
protected:
  static std::vector<std::string> get_options(std::vector<std::string> options = {}) {
    options.insert(options.end(),
                   {"--gpu", GetParam().gpu, "--kernel", get_cache_root() / "kernels" / GetParam().kernel / "vmlinuz"});
    return options;
  }
};

TEST_P(LinuxStack, RunsHipAndRocprim) {
  const temporary_directory directory;
  const std::string libraries = directory / "libraries";
  const std::string source = WAVE64_HIP_SOURCES "/libraries.hip";
  const process_result compiler =
      run_program({"hipcc", "-std=c++17", "-O2", fmt::format("--offload-arch={}", GetParam().gpu), source, "-lrocrand",
                   "-o", libraries});
  ASSERT_EQ(compiler.status, 0) << compiler.errors;
  const guest_run run =
      run_script(get_options(), fmt::format("rocminfo; {}; '{}' primitives", run_features, libraries));
  EXPECT_THAT(run.output, HasSubstr(fmt::format("amdgcn-amd-amdhsa--{}", GetParam().gpu)));
  EXPECT_THAT(run.output, testing::EndsWith(fmt::format("{}primitives ok\n", features_output)));
}

TEST_P(LinuxStack, RunsAHistogramInLockstepWithRtl) {
  const guest_run run = run_script(get_options({"--atomics", "lockstep", "--stats", "/dev/stdout"}), "$0 histogram");
  ASSERT_THAT(run.output, testing::StartsWith("histogram ok\n{"));
  const document stats = document::from_json(run.output.substr(run.output.find('{')), "stats");
  EXPECT_GE(stats.at("rtl_transactions").as_unsigned(), 16 * 4 * 3);
}

TEST_P(LinuxStack, SharesTheGpuAmongProcesses) {
  const guest_run run = run_script(get_options({"--trace", "/dev/stderr"}), "$1 concurrent oversubscribed killed");
  EXPECT_EQ(run.output, "concurrent ok\noversubscribed ok\nkilled ok\n");
  EXPECT_TRUE(run.errors.find("unmapped; waves saved: 32\n") != std::string::npos);
  EXPECT_THAT(run.kernel_log, HasSubstr("Runlist is getting oversubscribed"));
}

TEST_P(LinuxStack, WorksAfterAPageFaultAndAfterReloadingTheDriver) {
  const guest_run run = run_script(get_options(),
                                   "$0 wild_pointer || $0 shared; rmmod amdgpu; modprobe amdgpu; $0 copies;"
                                   "rmmod amdgpu; modprobe amdgpu sched_policy=2; $0 streams scratch");
  EXPECT_EQ(run.output, "shared ok\ncopies ok\nstreams ok\nscratch ok\n");
  expect_page_fault_report(run);
}

INSTANTIATE_TEST_SUITE_P(On, LinuxStack,
                         testing::Values(guest_variant{"gfx900", "default"}, guest_variant{"gfx906", "default"},
                                         guest_variant{"gfx90a", "default"}, guest_variant{"gfx900", "6.12"}),
                         [](const auto& test) {
                           return fmt::format("{}_{}", test.param.gpu, test.index < 3 ? "default" : "6_12");
                         });

TEST(LinuxOptions, RocmReportsAssertsAndIllegalInstructions) {
  const guest_run run = run_vm({}, {"sh", "-c", "$0 failed_assert; exec $0 illegal_instruction", features_program});
  EXPECT_EQ(run.status, 128 + SIGABRT);
  EXPECT_THAT(run.errors,
              testing::AllOf(HasSubstr("HSA_STATUS_ERROR_EXCEPTION"), HasSubstr("HSA_STATUS_ERROR_ILLEGAL_INSTRUCTION"),
                             HasSubstr("kernel spin_or_execute_illegal(bool)")));
}

TEST(LinuxOptions, ApproximateTimingAndThreadsSurvivePreemption) {
  for (const std::vector<std::string>& options : {std::vector<std::string>{"--timing", "at"}, {"--threads", "2"}})
    EXPECT_EQ(run_script(options, "$0 copies streams; $1 concurrent").output, "copies ok\nstreams ok\nconcurrent ok\n");
}

TEST(LinuxOptions, CheckFindsNothingAcrossPreemptionsAndTheTraceSelectsAKernelByName) {
  const guest_run run =
      run_script({"--check", "--trace-kernel", "store_index", "--trace", "/dev/stdout"}, "$1 concurrent");
  EXPECT_TRUE(run.output.find("\nkernel store_index(unsigned int*, unsigned int)\n") != std::string::npos);
}

TEST(LinuxOptions, TheInstructionLimitAndAnRtlFailureStopTheGuest) {
  const guest_run limited = run_vm({"--max-instructions", "1000000"}, {features_program, "infinite_loop"});
  EXPECT_EQ(limited.status, 3);
  EXPECT_THAT(limited.errors,
              HasSubstr("kernel spin_or_execute_illegal(bool): the queue reached its instruction limit"));
  const guest_run failed =
      run_vm({"--plusarg", "fault=hang", "--rtl", WAVE64_BROKEN_RTL}, {features_program, "histogram"});
  EXPECT_EQ(failed.status, 1);
  EXPECT_THAT(failed.errors, HasSubstr("kernel count_bytes("));
}

}  // namespace
}  // namespace wave64::test
