// A fixture for tests that write a job and run the wave64 executable on it.
#pragma once

#include <gmock/gmock.h>

#include <wave64/platform/os/document.h>
#include <wave64/platform/os/files.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/tests/support/program.h>

namespace wave64::test {

using testing::AllOf;
using testing::HasSubstr;

class job_fixture : public testing::Test {
protected:
  void write(const std::string& name, std::string_view text) const { write_file(directory / name, text); }
  std::string read(const std::string& name) const { return read_file(directory / name); }

  process_result run_cli(const std::vector<std::string>& arguments) const {
    return run_wave64(arguments, {.working_directory = directory.path()});
  }

  /// No file can grow past `max_file_bytes`, as on a disk that fills up.
  process_result run_cli_with_file_size_limit(u64 max_file_bytes, std::vector<std::string> arguments) const {
    arguments.insert(arguments.begin(), {"prlimit", fmt::format("--fsize={}", max_file_bytes), WAVE64_PROGRAM});
    return run_program(arguments, {.working_directory = directory.path()});
  }

  /// Runs a tool such as clang in the job's directory, and throws if it fails.
  void run_tool(const std::vector<std::string>& command) const {
    const process_result result = run_program(command, {.working_directory = directory.path()});
    if (result.status != 0) throw std::runtime_error(command.front() + ": " + result.errors);
  }

  process_result run(std::string_view job, std::vector<std::string> options = {}) const {
    write("job.json", job);
    options.insert(options.begin(), {"run", "job.json"});
    return run_cli(options);
  }

  /// A job of one dispatch of the kernel `k` in `k.cl`.
  process_result run_kernel(std::string_view source, std::string_view buffers, std::string_view dispatch,
                            const std::vector<std::string>& options = {}) const {
    write("k.cl", source);
    return run(fmt::format(R"({{"code": "k.cl", "buffers": {{{}}}, "dispatches": [{{"kernel": "k", {}}}]}})", buffers,
                           dispatch),
               options);
  }

  std::vector<std::string> list_files() const {
    std::vector<std::string> names;
    for (const auto& entry : std::filesystem::directory_iterator(directory.path()))
      names.push_back(entry.path().filename());
    return names;
  }

  temporary_directory directory;
};

/// A kernel `k` without metadata. s[0:1] points to its arguments, and v0 is the work-item's id.
inline std::string make_assembly_kernel(std::string_view body) {
  return fmt::format(R"(
    .text
    .globl k
    .protected k
    .p2align 8
    .type k,@function
    k:
    {}
    .rodata
    .p2align 6
    .amdhsa_kernel k
      .amdhsa_user_sgpr_kernarg_segment_ptr 1
      .amdhsa_next_free_vgpr 8
      .amdhsa_next_free_sgpr 16
    .end_amdhsa_kernel
  )",
                     body);
}

}  // namespace wave64::test

#define EXPECT_STATUS(result, expected_status) \
  EXPECT_EQ((result).status, expected_status) << (result).output << (result).errors
