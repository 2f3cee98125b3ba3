// Traces and checks waves as the options specify, and reports code locations by symbol and source line.
#pragma once

#include <wave64/models/debug/checker.h>
#include <wave64/models/debug/instruction_trace.h>
#include <wave64/models/gpu_config.h>
#include <wave64/platform/loader/loaded_code.h>
#include <wave64/sc_main/options/debug_options.h>

namespace wave64 {

class debugger {
public:
  code_lookup find_code = [](u64 /*address*/) { return loaded_code{}; };

  debugger(debug_options options, std::ostream& trace);

  /// Returns `config` with the observers added.
  gpu_config attach(gpu_config config);

  /// The size of the guard region after a buffer, or 0 without --check.
  u64 get_guard_bytes(u64 bytes) const;
  void add_buffer(u64 address, u64 bytes, std::string name);
  void remove_buffer(u64 address);

  /// Prints a summary on standard error. True if the checker found anything.
  bool report_summary() const;
  /// Reports each wave's PC.
  void report_waves(std::span<const wave_location> waves) const;

private:
  void report_finding(const finding& found) const;
  std::string format_location(const instruction_location& location) const;

  debug_options options_;
  isa::target target_ = isa::target::gfx900;
  std::optional<checker> checker_;
  std::optional<instruction_trace> trace_;
};

}  // namespace wave64
