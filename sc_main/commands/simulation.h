// The observers, RTL and output files that the options attach to a GPU. A derived class owns the GPU.
#pragma once

#include <fstream>

#include <wave64/models/gpu_module.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/sc_main/commands/debugger.h>
#include <wave64/sc_main/commands/kernel_cosimulation.h>
#include <wave64/sc_main/options/simulation_options.h>
#include <wave64/sc_main/output/report.h>
#include <wave64/sc_main/output/statistics.h>
#include <wave64/sc_main/output/timeline.h>
#include <wave64/sc_main/output/vcd_writer.h>

namespace wave64 {

class simulation {
public:
  debugger& get_debugger() { return debugger_; }

  /// After normal completion: runs the RTL's `final` blocks, adds the statistics to `results` and writes them
  /// all, then the logs.
  exit_status finish(output_files& results);
  /// After the GPU stopped: writes only the logs, which show the cause.
  exit_status finish_after_stop();
  /// Flushes the logs and commits them to their final paths. Later output is appended.
  void flush_logs();
  /// For a process that ends without destructors: removes the uncommitted logs.
  void discard_logs() { logs_.discard(); }

protected:
  explicit simulation(simulation_options options) : options_(std::move(options)) {}

  /// Returns `config` with the atomic units and wave observers that the options select.
  gpu_config attach_to_config(const gpu_config& config) {
    return debugger_.attach(rtl_.attach(options_, logs_, config));
  }
  /// Opens the logs, and attaches all observers except the trace.
  void attach_observers(gpu_module& gpu);
  /// Null without `--trace`.
  std::ostream* get_trace_file() { return options_.trace.empty() ? nullptr : &trace_file_; }

private:
  void close_logs();

  simulation_options options_;
  output_files logs_;
  kernel_cosimulation rtl_;
  std::ofstream trace_file_;
  debugger debugger_{options_.debug, trace_file_};
  const gpu_module* gpu_ = nullptr;
  statistics statistics_;
  std::optional<timeline> timeline_;
  std::optional<vcd_writer> signals_;
};

}  // namespace wave64
