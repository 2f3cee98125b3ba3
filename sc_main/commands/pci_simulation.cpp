#include <wave64/platform/loader/compiler.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/commands/pci_simulation.h>

namespace wave64 {
namespace {

/// The guest can stop queues without end. `--trace` has them all.
constexpr unsigned max_reported_stop_count = 100;

}  // namespace

gpu_config configure_pci_gpu(const simulation_options& options) {
  if (options.get_gpu_request().sram_ecc == feature_setting::on)
    throw input_error("sramecc+ is not modelled under Linux's driver, which enables it only with a RAS block");
  return get_pci_gpu_config(options.configure(options.get_requested_gpu().value_or(gpu_for(default_target))));
}

pci_simulation::pci_simulation(const simulation_options& options, const gpu_config& config)
    : simulation(options), function_("device", add_code_observer(attach_to_config(config))) {
  attach_observers(function_.gpu);
  if (std::ostream* const trace_file = get_trace_file()) trace_.emplace(*trace_file, function_.gpu);
  function_.gpu.add_observer(*this);
  function_.gpu.set_instruction_limit(options.max_instructions);
  get_debugger().find_code = [this](u64 address) { return code_.find(function_.gpu, address); };
}

gpu_config pci_simulation::add_code_observer(gpu_config config) {
  if (!config.cu.observers.empty()) config.cu.observers.insert(config.cu.observers.begin(), &code_);
  return config;
}

void pci_simulation::queue_stopped(const sc_core::sc_time& /*time*/, unsigned queue, const queue_stop& stop) {
  has_fatal_stop_ |= stop.cause == WAVE64_STOP_INSTRUCTION_LIMIT || stop.fault.status == lane_status::aborted;
  if (++reported_stop_count_ > max_reported_stop_count && !has_fatal_stop_) return;
  code_.set_address_space(stop.address_space);
  const loaded_code code = stop.kernel_object != 0 ? code_.find(function_.gpu, stop.kernel_object) : loaded_code{};
  report(fmt::format("{} stopped: {}", function_.gpu.get_queue_name(queue),
                     add_kernel_to_message(describe(stop, function_.gpu.config().cu.target), stop, code)));
}

bool pci_simulation::must_stop() const { return has_fatal_stop_ || deferred_signal_guard::is_pending(); }

void pci_simulation::serve(qemu::transport& connection) {
  qemu::serve_device(function_, connection, {[this] { return must_stop(); }, [this] { flush_logs(); }});
}

void pci_simulation::report_resident_waves() {
  std::map<address_space_id, std::vector<wave_location>> waves_by_space;
  for (const auto& [space, location] : function_.gpu.get_resident_waves()) waves_by_space[space].push_back(location);
  for (const auto& [space, waves] : waves_by_space) {
    code_.set_address_space(space);
    get_debugger().report_waves(waves);
  }
}

exit_status pci_simulation::finish_run() {
  if (has_fatal_stop_) return finish_after_stop();
  if (deferred_signal_guard::is_pending()) report_resident_waves();
  output_files results;
  return finish(results);
}

}  // namespace wave64
