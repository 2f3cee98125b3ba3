// The one guest that CI boots.
#include <wave64/tests/system/linux/guest_checks.h>

namespace wave64::test {
namespace {

TEST(Linux, AmdgpuRunsHipKernelsAndSurvivesAPageFault) {
  const guest_run run = run_script({}, fmt::format("rocminfo; $0 wild_pointer || echo status $?; {}", run_features));
  EXPECT_THAT(run.output, testing::HasSubstr("amdgcn-amd-amdhsa--gfx900"));
  EXPECT_THAT(run.output, testing::EndsWith(fmt::format("status 134\n{}", features_output)));
  expect_page_fault_report(run);
}

}  // namespace
}  // namespace wave64::test
