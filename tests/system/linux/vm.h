// Runs programs under `wave64 vm`.
#pragma once

#include <wave64/platform/os/files.h>
#include <wave64/tests/support/program.h>

namespace wave64::test {

struct guest_run : process_result {
  std::string kernel_log;
};

inline guest_run run_vm(std::vector<std::string> options, const std::vector<std::string>& command) {
  const temporary_directory directory;
  options.insert(options.begin(), {"vm", "--kernel-log", directory / "kernel.log"});
  options.emplace_back("--");
  options.insert(options.end(), command.begin(), command.end());
  const process_result result = run_wave64(options, {.working_directory = directory.path()});
  return {result, std::filesystem::exists(directory / "kernel.log") ? read_file(directory / "kernel.log") : ""};
}

}  // namespace wave64::test
