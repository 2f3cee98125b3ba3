// Tests of ROCm components that are too large for CI. Each test compiles its program.
#include <cstdlib>
#include <sstream>

#include <wave64/platform/os/files.h>
#include <wave64/tests/system/rocm/hip_checks.h>

namespace wave64::test {
namespace {

class RocmStack : public testing::TestWithParam<std::string> {
protected:
  void build(std::vector<std::string> command, const std::string& source) const {
    command.insert(command.begin() + 1, {"-std=c++17", "-O2", "--offload-arch=" + GetParam(),
                                         WAVE64_HIP_SOURCES "/" + source, "-o", program});
    const process_result compiler = run_program(command);
    ASSERT_EQ(compiler.status, 0) << compiler.errors;
  }

  bool is_target_supported_by_debian() const { return GetParam() != "gfx942"; }

  temporary_directory directory;
  std::string program = directory / "program";
};

TEST_P(RocmStack, RocprimAndRocrandMatchTheHost) {
  if (!is_target_supported_by_debian()) GTEST_SKIP() << "Debian's ROCm has no gfx942";
  build({"hipcc", "-lrocrand"}, "libraries.hip");
  expect_cases_pass({"--gpu", GetParam()}, program, {"primitives", "generators"});

  // Only the merge sort has findings. Its `serial_merge` reads one uninitialised element after its keys, and discards
  // the value.
  const process_result checked = run_exec({"--gpu", GetParam(), "--check"}, {program, "primitives"});
  EXPECT_EQ(checked.output, "primitives ok\n");
  std::istringstream findings(checked.errors);
  for (std::string line; std::getline(findings, line);) {
    EXPECT_THAT(line,
                testing::ContainsRegex("^wave64: (uninitialised read: .* at byte 4096 of the LDS|--check)|"
                                       "^  in `ds_read_b32 |^  by kernel void rocprim::detail::block_merge_kernel<"));
  }
}

TEST_P(RocmStack, OpenmpOffloads) {
  if (!is_target_supported_by_debian()) GTEST_SKIP() << "Debian's ROCm has no gfx942";
  build(
      {"clang++-19", "-fopenmp", "--rocm-device-lib-path=" WAVE64_DEVICE_LIBRARIES, "-Wl,-rpath,/usr/lib/llvm-19/lib"},
      "openmp.cpp");
  expect_cases_pass({"--gpu", GetParam()}, program, {"offload"});
}

/// conda-forge has the runtime without its headers, so those and the device libraries are Debian's.
TEST_P(RocmStack, HipWorksOnRocm6) {
  const char* const prefix = std::getenv("WAVE64_ROCM_PREFIX");
  if (prefix == nullptr) GTEST_SKIP() << "WAVE64_ROCM_PREFIX is not set";
  const std::filesystem::path libraries = std::filesystem::absolute(prefix) / "lib";
  std::filesystem::copy(WAVE64_DEVICE_LIBRARIES, directory.path());
  std::filesystem::copy(directory / "oclc_isa_version_940.bc", directory / "oclc_isa_version_942.bc");
  build({"clang++-19", "--rocm-path=/usr", "--rocm-device-lib-path=" + directory.path().string(),
         "-mcode-object-version=4", "-no-hip-rt", "-L" + libraries.string(), "-lamdhip64",
         "-Wl,-rpath," + libraries.string()},
        "features.hip");
  expect_hip_features_work(program, GetParam());
  expect_hip_errors_are_reported(program, GetParam());
}

INSTANTIATE_TEST_SUITE_P(On, RocmStack, testing::Values("gfx803", "gfx900", "gfx906", "gfx908", "gfx90a", "gfx942"),
                         [](const auto& param_info) { return param_info.param; });

}  // namespace
}  // namespace wave64::test
