// The options that `run`, `exec`, `vm` and `serve` share.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <wave64/models/gpu_config.h>
#include <wave64/platform/loader/target_id.h>
#include <wave64/platform/os/document.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/sc_main/options/debug_options.h>
#include <wave64/sc_main/options/rtl_options.h>

namespace CLI {
class App;
}

namespace wave64 {

/// An empty string is an option that was not given.
struct simulation_options {
  std::string gpu;
  std::string config;
  std::string timing;
  std::string host_vectors;
  u64 max_instructions = 0;  ///< 0 is no limit
  unsigned thread_count = 1;
  std::string stats;
  std::string trace;
  std::string timeline;
  std::string atomics;
  rtl_options rtl;
  debug_options debug;

  /// Registers the options, which the parser stores in this object.
  void add_options(CLI::App& app);
  /// Only `--gpu` and `--config`.
  void add_card_options(CLI::App& app);

  /// The options that name a file to write.
  std::vector<std::string*> get_output_paths() {
    return {&stats, &trace, &timeline, &rtl.waves, &rtl.record_atomics, &rtl.save_replay};
  }
  /// Throws an input_error if one of those files cannot be written, or is named twice.
  output_registry register_outputs() const;

  bool uses_rtl() const;
  /// The VCD file for the model's signals, or empty.
  std::string get_model_waveform_path() const;

  /// The target and features that `--gpu` and `--config` specify. Throws an input_error.
  gpu_request get_gpu_request() const;
  /// The GPU that `--gpu` names, if it was given.
  std::optional<gpu_config> get_requested_gpu() const;
  /// Returns `card` with the other options applied. Throws an input_error for an invalid or conflicting option.
  gpu_config configure(gpu_config card) const;

private:
  const document& get_config_document() const;

  mutable std::optional<document> config_document_;  ///< Read once, since `config` may be a pipe
};

}  // namespace wave64
