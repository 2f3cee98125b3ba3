#include <wave64/platform/os/files.h>
#include <wave64/sc_main/commands/simulation.h>

namespace wave64 {

void simulation::attach_observers(gpu_module& gpu) {
  gpu_ = &gpu;
  if (!options_.stats.empty()) gpu.add_observer(statistics_);
  if (!options_.trace.empty()) trace_file_.open(logs_.stage(options_.trace), std::ios::app);
  if (!options_.timeline.empty()) {
    gpu.add_observer(timeline_.emplace(logs_.stage(options_.timeline)));
    gpu.add_timing_observer(*timeline_);
  }
  if (const std::string path = options_.get_model_waveform_path(); !path.empty()) {
    gpu.add_observer(signals_.emplace(logs_.stage(path)));
    gpu.add_timing_observer(*signals_);
  }
}

exit_status simulation::finish(output_files& results) {
  const statistics::extra_counts counts = rtl_.get_counts();
  if (!options_.stats.empty()) results.add(options_.stats, statistics_.to_json(gpu_->config(), counts));
  rtl_.run_final_blocks();
  close_logs();
  results.commit();
  const bool found_bugs = debugger_.report_summary();
  return rtl_.has_failed() || found_bugs ? wrong_result : success;
}

exit_status simulation::finish_after_stop() {
  close_logs();
  return rtl_.has_failed() ? wrong_result : gpu_stopped;
}

void simulation::close_logs() {
  rtl_.close_logs(logs_);
  flush_logs();
}

void simulation::flush_logs() {
  if (!options_.trace.empty() && !trace_file_.flush()) handle_write_failure(options_.trace);
  if (timeline_ && !timeline_->flush()) handle_write_failure(options_.timeline);
  if (signals_ && !signals_->flush()) handle_write_failure(options_.get_model_waveform_path());
  logs_.commit();
}

}  // namespace wave64
