// The `pci_gpu` that `vm` and `serve` simulate.
#pragma once

#include <wave64/models/pci_trace.h>
#include <wave64/platform/loader/code_finder.h>
#include <wave64/platform/qemu/serve_device.h>
#include <wave64/sc_main/commands/simulation.h>

namespace wave64 {

/// Returns the configuration that `options` select. Throws if `pci_gpu` does not model it.
gpu_config configure_pci_gpu(const simulation_options& options);

class pci_simulation final : public simulation, private gpu_observer {
public:
  pci_simulation(const simulation_options& options, const gpu_config& config);

  qemu::gpu_function& get_function() { return function_; }

  /// Whether a signal has arrived, a queue has reached `--max-instructions`, or RTL has failed.
  bool must_stop() const;
  /// Serves `connection` until it closes or `must_stop` is true.
  void serve(qemu::transport& connection);
  /// Writes the output files.
  exit_status finish_run();

private:
  void queue_stopped(const sc_core::sc_time& time, unsigned queue, const queue_stop& stop) override;
  gpu_config add_code_observer(gpu_config config);
  void report_resident_waves();

  code_finder code_;
  qemu::gpu_function function_;
  std::optional<pci_trace> trace_;
  unsigned reported_stop_count_ = 0;
  bool has_fatal_stop_ = false;
};

}  // namespace wave64
