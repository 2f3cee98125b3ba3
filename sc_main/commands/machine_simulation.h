// The machine that `run` and `exec` simulate.
#pragma once

#include <wave64/models/control/gpu_trace.h>
#include <wave64/platform/machine.h>
#include <wave64/platform/resident_waves.h>
#include <wave64/sc_main/commands/simulation.h>

namespace wave64 {

class machine_simulation : public simulation {
public:
  /// `config` comes from `options.configure`. Elaboration stays open until the machine is first used.
  machine_simulation(simulation_options options, const gpu_config& config)
      : simulation(std::move(options)), machine_("machine", attach_to_config(config)) {
    attach_observers(machine_.gpu);
    if (std::ostream* const file = get_trace_file()) machine_.gpu.add_observer(trace_.emplace(*file, config.cu.target));
  }

  machine& get_machine() { return machine_; }

  /// After Ctrl-C: reports the waves' PCs, and writes the logs.
  exit_status finish_after_interrupt() {
    get_debugger().report_waves(halt_and_list_waves(machine_));
    return finish_after_stop();
  }

private:
  machine machine_;
  std::optional<gpu_trace> trace_;
};

}  // namespace wave64
