// Runs Verilator and the host's compiler. Each function throws an input_error with the tool's messages if it fails.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <wave64/platform/os/process.h>

namespace wave64::cosim {

using string_list = std::vector<std::string>;

inline void append(string_list& list, const string_list& entries, const std::string& prefix = "") {
  for (const std::string& entry : entries) list.push_back(prefix + entry);
}

/// For a cache key: different lists give different text.
std::string join_arguments(const string_list& arguments);

/// Throws only if Verilator cannot be started.
process_result try_verilator(string_list arguments);
/// Returns its standard output.
std::string check_verilator_result(process_result run);
inline std::string run_verilator(string_list arguments) {
  return check_verilator_result(try_verilator(std::move(arguments)));
}

/// $WAVE64_CXX, or else c++.
std::string get_compiler_name();
/// Returns its standard output.
std::string run_compiler(string_list arguments);

}  // namespace wave64::cosim
