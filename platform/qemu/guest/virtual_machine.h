// Boots Linux under QEMU, with the host's files as its root, and runs one program in it.
#pragma once

#include <memory>

#include <wave64/platform/qemu/guest/guest_config.h>

namespace wave64::qemu {

/// A thread of its own forwards the program's streams, so the caller only has to serve the device.
class virtual_machine {
public:
  /// Returns once QEMU has started, and the caller may then close `config.device.inherited_fds`. Throws an input_error
  /// if the kernel, a module, the log file or QEMU is unusable.
  explicit virtual_machine(const guest_config& config);
  /// Kills and reaps QEMU.
  ~virtual_machine();

  /// Readable once the guest has finished or died, QEMU is reaped and the terminal is restored.
  int get_exit_fd() const;
  const std::filesystem::path& get_kernel_log_path() const;

  /// Ends the guest with a failure whose message is `reason`, unless it has already finished.
  void stop(std::string reason);
  /// Waits until `get_exit_fd` is readable. A guest that still needs its device never gets there without `stop`.
  guest_result finish();

private:
  struct impl;
  std::unique_ptr<impl> impl_;
};

}  // namespace wave64::qemu
