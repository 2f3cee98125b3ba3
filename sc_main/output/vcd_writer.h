// Writes the model's signals for --waves.
#pragma once

#include <filesystem>
#include <fstream>

#include <wave64/models/control/gpu_observer.h>

namespace wave64 {

/// A value change dump.
class vcd_writer : public gpu_observer, public timing_observer {
public:
  explicit vcd_writer(const std::filesystem::path& path);

  void interrupt_changed(const sc_core::sc_time& time, bool level) override;
  void signals_changed(const sc_core::sc_time& time, const timing_signals& signals) override;

  bool flush() { return file_.flush().good(); }

private:
  void write_timestamp(const sc_core::sc_time& time);

  std::ofstream file_;
  u64 picoseconds_ = 0;
  timing_signals last_;
};

}  // namespace wave64
