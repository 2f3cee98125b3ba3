// A child process that cannot outlive its owner.
#pragma once

#include <optional>
#include <string>
#include <sys/types.h>
#include <vector>

#include <wave64/platform/os/files.h>

namespace wave64::qemu {

/// The kernel kills the process when the constructing thread ends, however that happens.
class qemu_process {
public:
  /// The process inherits only `inherited_fds`. Throws an input_error if it cannot be started.
  qemu_process(const std::vector<std::string>& command, const std::vector<int>& inherited_fds);
  qemu_process(const qemu_process&) = delete;
  qemu_process& operator=(const qemu_process&) = delete;
  ~qemu_process() { kill_and_reap(); }

  /// Collects diagnostics, and returns the wait status if the process has exited. It does not block.
  std::optional<int> poll_status();
  void kill_and_reap();
  /// The end of what the process has written to stdout and stderr.
  const std::string& get_diagnostics() const { return diagnostics_; }

private:
  void reap(int wait_options);

  pid_t pid_ = -1;
  std::optional<int> wait_status_;
  file_descriptor diagnostics_pipe_;
  std::string diagnostics_;
};

}  // namespace wave64::qemu
