// wave64-soc
#include <iostream>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include <wave64/platform/loader/code_finder.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/soc/soc.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/commands/machine_simulation.h>
#include <wave64/sc_main/output/standard_streams.h>

namespace wave64 {
namespace {

int boot(const std::string& firmware, const simulation_options& options) {
  if (options.register_outputs().empty()) exit_on_broken_pipe();
  const deferred_signal_guard signal_guard;
  code_finder kernels;
  gpu_config config = options.configure(options.get_requested_gpu().value_or(gpu_config{}));
  // An observer slows the waves, so it is attached only when the debugger needs names.
  if (options.debug.check || options.debug.traces_instructions()) config.cu.observers.push_back(&kernels);
  machine_simulation model(options, config);
  gpu_module& gpu = model.get_machine().gpu;
  model.get_debugger().find_code = [&](u64 address) { return kernels.find(gpu, address); };
  soc board("soc", model.get_machine(), firmware, std::cout);
  const soc_result result = board.run(options.max_instructions, deferred_signal_guard::is_pending);
  if (!result.status) {
    report(result.error_message);
    return model.finish_after_stop();
  }
  output_files results;
  const exit_status check_status = model.finish(results);
  return *result.status != 0 ? *result.status : check_status;
}

int run_soc_command_line(int argc, char** argv) {
  CLI::App app("Boots firmware on a small RISC-V system with a wave64 GPU", "wave64-soc");
  app.get_formatter()->column_width(36);
  app.footer(
      "Example:\n  wave64-soc firmware-rv64.elf --gpu mi210 --trace trace.txt\n\n"
      "Exit status: the firmware's, or 2 for bad input, or 3 if it crashed, deadlocked or was stopped.");
  std::string firmware;
  simulation_options options;
  app.add_option("FIRMWARE", firmware, "An RV32 or RV64 ELF executable")->required()->type_name("FILE");
  options.add_options(app);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return app.exit(request);
  } catch (const CLI::ParseError& error) {
    throw input_error("{}\nSee wave64-soc --help", error.what());
  }
  return boot(firmware, options);
}

}  // namespace
}  // namespace wave64

int sc_main(int argc, char** argv) { return wave64::run_and_report(wave64::run_soc_command_line, argc, argv); }

int main(int argc, char** argv) { return sc_main(argc, argv); }
