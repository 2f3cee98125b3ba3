#include <CLI/App.hpp>
#include <CLI/Validators.hpp>

#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/testbench/axi_atomics.h>
#include <wave64/sc_main/options/rtl_options.h>
#include <wave64/sc_main/output/report.h>

namespace wave64 {
namespace {

constexpr const char* build_group = "RTL sources";

CLI::Option* add_repeatable_option(CLI::App& app, const char* name, const char* type_name,
                                   std::vector<std::string>& values, const char* description) {
  return app.add_option(name, values, description)->type_name(type_name)->allow_extra_args(false);
}

}  // namespace

void rtl_options::add_options(CLI::App& app) {
  app.add_option("--rtl", sources.files,
                 "Your SystemVerilog and DPI sources instead of the built-in RTL, or a library from `wave64 verilate`")
      ->type_name("FILE")
      ->group(build_group);
  add_build_options(app);
  add_repeatable_option(app, "--plusarg", "NAME=VALUE", plusargs, "For the RTL's $value$plusargs");
  app.add_option("--waves", waves, "Write the RTL's signals as FST")->type_name("FILE");
}

void rtl_options::add_kernel_options(CLI::App& app) {
  add_options(app);
  app.add_option("--record-atomics", record_atomics, "Write the kernels' atomics, for `wave64 cosim --replay`")
      ->type_name("FILE");
  app.add_option("--save-replay", save_replay, "The output file for an RTL failure; the default is kernel.replay.json")
      ->type_name("FILE");
}

void rtl_options::add_build_options(CLI::App& app) {
  const auto add = [&](auto&&... arguments) { add_repeatable_option(app, arguments...)->group(build_group); };
  add("-f,--file-list", "FILE", sources.file_lists, "A file list, with +incdir+, +define+, -f and $VARIABLES");
  add("-I,--include-directory", "DIRECTORY", sources.include_directories, "Search it for included files and modules");
  add("-D,--define", "NAME[=VALUE]", sources.defines, "Define a preprocessor macro");
  add("--top", "MODULE", sources.tops, "Your unit's top module; its ports show which unit it is");
  add("--parameter", "NAME=VALUE", sources.parameters, "Set a parameter of the tops that have it, such as LANES=16");
  add("--verilator-option", "OPTION", sources.verilator_options, "Pass it to Verilator");
  app.add_option_function<std::string>(
         "--bus",
         [this](const std::string& name) {
           sources.bus = name == "axi5" ? cosim::bus_protocol::axi5 : cosim::bus_protocol::native;
         },
         "The L2 unit's request port")
      ->transform(CLI::IsMember({"native", "axi5"}, CLI::ignore_case))
      ->group(build_group);
  app.add_option_function<std::vector<std::string>>(
         "--operations",
         [this](const auto& lists) {
           for (const std::string& list : lists) operations += list + ",";
         },
         "Those that the RTL implements, such as add,swap or integer")
      ->type_name("LIST")
      ->allow_extra_args(false);
}

bool rtl_options::is_build_option(const CLI::Option& option) { return option.get_group() == build_group; }

bool rtl_options::has_rtl_options() const {
  return !sources.files.empty() || !sources.file_lists.empty() || sources.has_source_options() || !plusargs.empty() ||
         !operations.empty() || sources.bus != cosim::bus_protocol::native;
}

cosim::rtl_build rtl_options::get_build_config() const {
  cosim::rtl_build build = sources;
  build.waves = !waves.empty();
  build.notify = report;
  return build;
}

cosim::operation_set rtl_options::get_operations() const {
  if (operations.empty()) return cosim::all_operations;
  const cosim::operation_set available =
      sources.bus == cosim::bus_protocol::axi5 ? cosim::axi_operations : cosim::all_operations;
  return with_error_context("--operations", [&] { return cosim::parse_operations(operations, available); });
}

cosim::rtl_run rtl_options::build_run(const cosim::rtl_build& build) const {
  const cosim::operation_set subset = get_operations();
  return {.library = cosim::build_rtl_library(build), .plusargs = plusargs, .operations = subset};
}

}  // namespace wave64
