// Runs other programs, from an argument list and never through a shell.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

struct process_options {
  std::vector<std::string> environment{};     ///< NAME=value, overriding the inherited environment
  std::filesystem::path working_directory{};  ///< Inherited if empty
  std::string input{};                        ///< All of standard input
};

struct process_result {
  int status = 0;  ///< The exit status, or 128 plus the terminating signal
  std::string output;
  std::string errors;
  double wall_seconds = 0;
  double cpu_seconds = 0;
  u64 peak_bytes = 0;  ///< Linux never reports less than the caller's own peak
};

/// Looks for `command[0]` on the PATH, runs it and waits. Throws an input_error if it cannot be started.
process_result run_program(const std::vector<std::string>& command, const process_options& options = {});

/// This process's environment, with `overrides` (NAME=value) replacing the variables of the same names.
std::vector<std::string> merge_environment(const std::vector<std::string>& overrides);

/// The null-terminated array that `exec` takes. It points into `arguments`.
std::vector<char*> make_argv(const std::vector<std::string>& arguments);

}  // namespace wave64
