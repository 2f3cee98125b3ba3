// Runs one QEMU process, from its start until the guest has an outcome.
#pragma once

#include <wave64/platform/qemu/guest/boot_images.h>
#include <wave64/platform/qemu/guest/kernel_log.h>
#include <wave64/platform/qemu/guest/qemu_process.h>
#include <wave64/platform/qemu/guest/stream_forwarder.h>
#include <wave64/platform/qemu/guest/terminal.h>

namespace wave64::qemu {

/// One thread constructs, runs and destroys it.
class guest_monitor {
public:
  /// Starts QEMU.
  guest_monitor(const guest_config& config, const boot_images& images);

  const std::filesystem::path& get_kernel_log_path() const { return log_.get_path(); }

  /// Returns with QEMU reaped. If `stop_fd` becomes readable, the result is a failure with an empty message.
  guest_result run(int stop_fd);

private:
  using clock = std::chrono::steady_clock;

  /// Returns std::nullopt once the program has exited.
  std::optional<guest_failure> forward_until_exit(int stop_fd);
  std::optional<guest_failure> check_guest();
  guest_failure diagnose_qemu_exit(int wait_status) const;

  std::string program_name_;
  std::string setup_failure_hint_;
  std::chrono::seconds boot_timeout_;
  int interactive_terminal_fd_;  ///< -1 unless the guest is interactive
  clock::time_point start_time_ = clock::now();
  kernel_log log_;
  progress_line progress_;
  std::optional<raw_terminal_mode> raw_mode_;
  std::optional<stream_forwarder> forwarder_;
  std::optional<qemu_process> qemu_;
};

}  // namespace wave64::qemu
