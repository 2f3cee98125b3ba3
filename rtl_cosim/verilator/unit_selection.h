// Selects the top module and the files of each unit, and runs Verilator on them.
#pragma once

#include <map>

#include <wave64/rtl_cosim/verilator/rtl_library.h>
#include <wave64/rtl_cosim/verilator/rtl_project.h>
#include <wave64/rtl_cosim/verilator/verilated_top.h>

namespace wave64::cosim {

struct verilated_unit_sources {
  verilated_top top;
  std::string port_macros;
};

/// `embedded_directory` holds the built-in RTL. Throws an input_error if a unit's ports are wrong, or if no top module
/// has one of the parameters.
std::map<atomic_unit_kind, verilated_unit_sources> verilate_units(const rtl_build& build, const rtl_project& project,
                                                                  const std::filesystem::path& embedded_directory,
                                                                  const std::string& verilator_version);

}  // namespace wave64::cosim
