// Compiles RTL into a shared library, with Verilator and the host's C++ compiler.
#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <wave64/rtl_cosim/operation_set.h>
#include <wave64/rtl_cosim/unit_kind.h>

namespace wave64::cosim {

struct rtl_build {
  /// Their modules replace the built-in ones of the same names. A single file that ends in .so is a prebuilt library.
  std::vector<std::string> files{};
  std::vector<std::string> file_lists{};
  std::vector<std::string> include_directories{};
  std::vector<std::string> defines{};
  /// Modules that replace the built-in top modules. The ports of each show which unit it is.
  std::vector<std::string> tops{};
  std::vector<std::string> verilator_options{};
  /// NAME=VALUE, for each top module that has it.
  std::vector<std::string> parameters{};
  /// Empty means those that `tops` name, or else those that the files change, or both if there are no files.
  std::vector<atomic_unit_kind> units{all_unit_kinds.begin(), all_unit_kinds.end()};
  bus_protocol bus = bus_protocol::native;
  /// Stored in the library, as the subset that its units implement.
  operation_set operations = all_operations;
  bool waves = false;
  bool line_coverage = false;
  bool toggle_coverage = false;
  /// Called on a cache miss, since the build takes many seconds.
  std::function<void(std::string_view)> notify = [](std::string_view) {};

  bool is_prebuilt() const { return files.size() == 1 && files[0].ends_with(".so") && file_lists.empty(); }
  /// Whether it has a setting that only Verilator can apply.
  bool has_source_options() const {
    return !include_directories.empty() || !defines.empty() || !tops.empty() || !verilator_options.empty() ||
           !parameters.empty();
  }
};

/// The library's path, in the cache. Throws an input_error if the RTL does not compile or its ports are wrong.
std::filesystem::path build_rtl_library(const rtl_build& build);

}  // namespace wave64::cosim
