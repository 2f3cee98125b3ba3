// The expected behaviour of a guest on any ASIC and kernel.
#pragma once

#include <regex>
#include <sstream>

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <wave64/tests/system/linux/vm.h>

namespace wave64::test {

inline constexpr const char* features_program = WAVE64_HIP_PROGRAMS "/features";
inline constexpr const char* processes_program = WAVE64_HIP_PROGRAMS "/processes";

/// Returns the lines from the driver's loading onwards that report a problem which docs/linux.md does not explain.
inline std::vector<std::string> find_unexplained_problems(const std::string& kernel_log) {
  const std::regex problem("error|warning|blocked for|stall|bug:|timeout|timed out|fail|can't|cannot|too old|unable",
                           std::regex::icase);
  const std::regex explained(
      "disabled ip block|ROM .*can't assign|can't access extended configuration space|ras disable gfx failed|"
      "failed to load amdgpu/vega10_ip_discovery|CP firmware version too old|Cannot access FRU|_ERROR: 0x0|ASIC reset "
      "failed with error, -2 |GPU reset.1. failed|WARNING: .* amdgpu_irq_put");
  std::vector<std::string> lines;
  std::istringstream log(kernel_log.substr(kernel_log.find("loading amdgpu")));
  for (std::string line; std::getline(log, line);) {
    if (std::regex_search(line, problem) && !std::regex_search(line, explained)) lines.push_back(line);
  }
  return lines;
}

/// Runs `script`, in which $0 is the program features and $1 the program processes.
inline guest_run run_script(const std::vector<std::string>& options, const std::string& script) {
  guest_run run = run_vm(options, {"sh", "-ec", script, features_program, processes_program});
  EXPECT_EQ(run.status, 0) << run.output << run.errors;
  EXPECT_THAT(find_unexplained_problems(run.kernel_log), testing::IsEmpty());
  return run;
}

inline constexpr const char* run_features =
    "$0 copies streams shared histogram host_atomics scratch print images wall_clock";
inline constexpr const char* features_output =
    "copies ok\nstreams ok\nshared ok\nhistogram ok\nhost_atomics ok\nscratch ok\nthread 65 says hello and 2.50\n"
    "print ok\nimages ok\nwall_clock ok\n";

/// The kernel's report must have the page that ROCm and wave64 name, and describe a write to an invalid page.
inline void expect_page_fault_report(const guest_run& run) {
  std::smatch address;
  ASSERT_TRUE(
      std::regex_search(run.errors, address, std::regex("a write at address 0x([0-9a-f]+)[0-9a-f]{3} by lane 5")))
      << run.errors;
  using testing::HasSubstr;
  EXPECT_THAT(run.errors, HasSubstr(fmt::format("on address 0x{}000. Reason: Page not present", address.str(1))));
  EXPECT_THAT(run.kernel_log, testing::AllOf(HasSubstr(fmt::format("starting at address 0x{:0>13}000", address.str(1))),
                                             HasSubstr("process features"), HasSubstr("client ID: TCP"),
                                             HasSubstr("PERMISSION_FAULTS: 0x5"), HasSubstr("RW: 0x1")));
}

}  // namespace wave64::test
