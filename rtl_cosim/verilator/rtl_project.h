// A user's RTL project: what its file lists and the command line give to Verilator and the compiler.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64::cosim {

inline constexpr u64 max_file_list_bytes = u64{4} << 20;
inline constexpr unsigned max_file_list_depth = 16;
inline constexpr unsigned max_file_list_count = 4096;

/// All paths are absolute. The functions throw an input_error that names the list and the line of an invalid entry.
struct rtl_project {
  std::vector<std::string> rtl_files;
  std::vector<std::string> dpi_sources;  ///< C and C++
  std::vector<std::string> link_inputs;  ///< Objects and libraries
  std::vector<std::string> include_directories;
  std::vector<std::string> defines;     ///< NAME or NAME=VALUE
  std::vector<std::string> parameters;  ///< NAME=VALUE
  std::vector<std::string> tops;
  std::vector<std::string> verilator_options;
  std::vector<std::string> compiler_options;
  std::vector<std::string> linker_options;

  /// The extension selects the list that it joins. A file that is already there keeps its position.
  void add_file(const std::filesystem::path& path);
  void add_include_directory(const std::filesystem::path& path);
  void add_file_list(const std::filesystem::path& path);
  /// `arguments` are read like one line of a file list.
  void add_verilator_options(const std::vector<std::string>& arguments);
};

}  // namespace wave64::cosim
