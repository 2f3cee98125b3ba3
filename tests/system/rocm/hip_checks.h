// The expected behaviour of programs/features.hip, for every ROCm version.
#pragma once

#include <csignal>

#include <gmock/gmock.h>

#include <wave64/tests/system/rocm/exec.h>

namespace wave64::test {

/// Runs self-checking cases of `program`.
inline void expect_cases_pass(const std::vector<std::string>& options, const std::string& program,
                              const std::vector<std::string>& cases) {
  std::vector<std::string> command{program};
  std::string expected;
  for (const std::string& name : cases) {
    command.push_back(name);
    expected += (name == "print" ? "thread 65 says hello and 2.50\n" : "") + name + " ok\n";
  }
  const process_result result = run_exec(options, command);
  EXPECT_EQ(result.status, 0);
  EXPECT_EQ(result.output, expected);
  EXPECT_EQ(result.errors, "");
}

inline void expect_hip_features_work(const std::string& program, const std::string& gpu) {
  expect_cases_pass({"--gpu", gpu}, program,
                    {"copies", "streams", "shared", "histogram", "host_atomics", "scratch", "print", "images"});
}

/// Returns the program's standard output and error, up to ROCm's abort.
inline std::string run_until_abort(const std::string& program, const std::string& gpu, const std::string& name) {
  const process_result result = run_exec({"--gpu", gpu}, {program, name});
  EXPECT_EQ(result.status, 128 + SIGABRT) << name << ": " << result.errors;
  return result.output + result.errors;
}

inline void expect_hip_errors_are_reported(const std::string& program, const std::string& gpu) {
  using testing::HasSubstr;
  EXPECT_THAT(
      run_until_abort(program, gpu, "failed_assert"),
      testing::AllOf(HasSubstr("assertion `global_id() < limit' failed"), HasSubstr("HSA_STATUS_ERROR_EXCEPTION")));
  EXPECT_THAT(run_until_abort(program, gpu, "wild_pointer"),
              testing::AllOf(HasSubstr("Memory access fault by GPU node-1"), HasSubstr("by lane 5"), HasSubstr("PC 0x"),
                             HasSubstr("kernel store_through_pointers(unsigned int*, unsigned int*)"),
                             HasSubstr("_store_dword")));
}

}  // namespace wave64::test
