// The options that choose and build RTL, for every subcommand that has any.
#pragma once

#include <wave64/rtl_cosim/cosimulation.h>
#include <wave64/rtl_cosim/verilator/rtl_library.h>

namespace CLI {
class App;
class Option;
}  // namespace CLI

namespace wave64 {

struct rtl_options {
  cosim::rtl_build sources;
  std::vector<std::string> plusargs;
  std::string waves;
  std::string operations;
  std::string record_atomics;
  std::string save_replay;

  /// Registers the options, which the parser stores in this object.
  void add_options(CLI::App& app);
  /// Those and the ones that apply only under kernels.
  void add_kernel_options(CLI::App& app);
  /// Only those that `verilate` has.
  void add_build_options(CLI::App& app);
  /// Whether a library that was built with `option` makes it redundant.
  static bool is_build_option(const CLI::Option& option);

  bool has_rtl_options() const;
  /// The build configuration for both units.
  cosim::rtl_build get_build_config() const;
  /// Throws an input_error for an operation that does not exist, or that the bus cannot encode.
  cosim::operation_set get_operations() const;
  /// Builds the RTL unless it is cached. The result has no waves yet.
  cosim::rtl_run build_run(const cosim::rtl_build& build) const;
};

}  // namespace wave64
