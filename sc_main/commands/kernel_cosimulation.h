// The RTL and the recording of atomics under a GPU that runs kernels, as the command line selects them.
#pragma once

#include <wave64/platform/os/output_files.h>
#include <wave64/rtl_cosim/cosimulation.h>
#include <wave64/sc_main/options/simulation_options.h>
#include <wave64/sc_main/output/statistics.h>

namespace wave64 {

/// Must outlive the GPU. It reports a failure as soon as it occurs, so the mismatch precedes the fault that it causes.
class kernel_cosimulation {
public:
  /// Starts what `options` select, stages its files in `logs`, and returns `config` with its atomic units.
  gpu_config attach(const simulation_options& options, output_files& logs, gpu_config config);

  statistics::extra_counts get_counts();
  void run_final_blocks();
  bool has_failed() const { return units_ && units_->failure(); }
  /// Completes the waves and the recording, and adds the replay of a failure to `logs`.
  void close_logs(output_files& logs);

private:
  std::optional<cosim::cosimulation> units_;
  bool has_rtl_ = false;
  bool is_closed_ = false;
  std::string waves_;
  std::string save_replay_;
};

}  // namespace wave64
