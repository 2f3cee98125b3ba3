// The C++ that Verilator generates for one top module, in the cache.
#pragma once

#include <wave64/rtl_cosim/verilator/toolchain.h>

namespace wave64::cosim {

struct verilation {
  std::string top;
  string_list arguments;   ///< Options and files
  string_list parameters;  ///< NAME=VALUE. Those that the top lacks are left out
  std::string version;     ///< Of Verilator
  std::string preprocessed_text;
};

struct verilated_top {
  std::filesystem::path directory;  ///< Its name changes with every input
  std::string class_name;
  string_list missing_parameters;  ///< Names

  std::string read_header() const;
};

/// Runs Verilator unless the cache has the result. Throws an input_error if it rejects the RTL.
verilated_top verilate_top(const verilation& request);

std::string get_parameter_name(const std::string& assignment);

}  // namespace wave64::cosim
