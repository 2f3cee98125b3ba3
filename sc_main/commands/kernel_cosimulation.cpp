#include <wave64/platform/os/files.h>
#include <wave64/rtl_cosim/stimulus/replay.h>
#include <wave64/sc_main/commands/kernel_cosimulation.h>
#include <wave64/sc_main/output/format_plural.h>
#include <wave64/sc_main/output/report.h>

namespace wave64 {

gpu_config kernel_cosimulation::attach(const simulation_options& options, output_files& logs, gpu_config config) {
  const rtl_options& rtl = options.rtl;
  has_rtl_ = options.uses_rtl();
  if (!has_rtl_ && rtl.record_atomics.empty()) return config;
  if (config.cu.host_threads > 1) throw input_error("--threads: RTL and --record-atomics run on one thread");
  waves_ = rtl.waves;
  save_replay_ = rtl.save_replay.empty() ? "kernel.replay.json" : rtl.save_replay;

  cosim::rtl_run run = has_rtl_ ? rtl.build_run(rtl.get_build_config()) : cosim::rtl_run{};
  if (has_rtl_ && !waves_.empty()) run.waves = logs.stage(waves_);
  if (!rtl.record_atomics.empty()) run.recording = logs.stage(rtl.record_atomics);
  run.report_failure = report;
  units_.emplace(run, options.atomics == "rtl" ? cosim::rtl_mode::rtl : cosim::rtl_mode::lockstep);
  const bool is_timed = config.timing.style == timing_style::approximate;
  config.cu.make_atomic_unit = units_->factory(sc_core::sc_time(is_timed ? 1.0 / config.clock_mhz : 0, sc_core::SC_US));
  return config;
}

statistics::extra_counts kernel_cosimulation::get_counts() {
  if (!has_rtl_) return {};
  return {{"rtl_transactions", units_->transactions()},
          {"model_transactions", units_->get_model_transaction_count()},
          {"rtl_cycles", units_->design().cycles()}};
}

void kernel_cosimulation::run_final_blocks() {
  if (units_) units_->run_final_blocks();
}

void kernel_cosimulation::close_logs(output_files& logs) {
  if (!units_ || std::exchange(is_closed_, true)) return;
  if (const u64 dropped_count = units_->close_recording()) {
    report(fmt::format("--record-atomics: the file reached its limit of {} MiB, and lacks the last {}",
                       cosim::max_replay_bytes >> 20, format_plural(dropped_count, "transaction")));
  }
  if (!has_rtl_) return;
  if (!units_->design().close_waves()) throw_file_error("write", waves_);
  if (const u64 model_count = units_->get_model_transaction_count()) {
    report(fmt::format("the RTL executed {}, and the model {} with operations that the RTL lacks",
                       format_plural(units_->transactions(), "atomic transaction"), model_count));
  }
  const std::string replay = units_->create_failure_replay();
  if (replay.empty()) return;
  // The directory was not checked in advance, and an unwritable one must not hide the failure's status.
  try {
    logs.add(save_replay_, replay);
    report(fmt::format("the traffic that failed is in {}, for `wave64 cosim --replay`", save_replay_));
  } catch (const input_error& error) {
    report(error.what());
  }
}

}  // namespace wave64
