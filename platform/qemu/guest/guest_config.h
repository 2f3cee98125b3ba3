// The inputs and the outcome of one guest.
#pragma once

#include <array>
#include <chrono>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <wave64/platform/qemu/transport/transport.h>

namespace wave64::qemu {

struct guest_config {
  std::filesystem::path kernel{};  ///< A bzImage. If empty, the one that `./dev` put into the cache
  /// Each replaces the kernel's module of the same name, or else is loaded after amdgpu.
  std::vector<std::filesystem::path> modules{};
  std::vector<std::string> program{};             ///< If empty, $SHELL
  std::vector<std::string> environment{};         ///< NAME=value, overriding the host's environment
  std::map<std::string, std::string> firmware{};  ///< File contents, by path under /lib/firmware
  std::string amdgpu_options{};                   ///< As modprobe takes them
  u64 memory_bytes = u64{4} << 30;                ///< The host commits only the pages that the guest touches
  std::filesystem::path kernel_log{};             ///< A file or a stream. If empty, a new file in the cache
  bool loads_amdgpu = true;
  /// Loads the kernel's own amdgpu.ko byte for byte, which takes seconds longer. Otherwise ftrace cannot trace its
  /// functions, and it taints the kernel as unsigned. `modules` are never altered.
  bool keeps_amdgpu_traceable = false;
  bool shows_progress = true;  ///< While booting, and only if stderr is a terminal
  device_attachment device{};
  std::chrono::seconds boot_timeout{300};  ///< Until the program starts. 0 is unlimited
  std::array<int, 3> stream_fds{0, 1, 2};  ///< The program's stdin, stdout and stderr
};

struct guest_failure {
  enum class kind : u8 {
    program_not_started,  ///< exec failed, so the kernel log is irrelevant
    setup_failed,         ///< A module did not load, a mount failed, or amdgpu did not bind
    kernel_panic,         ///< Every oops is a panic
    boot_timeout,
    qemu_exited,
    stream_failed,  ///< The guest violated the channel's protocol, or its output could not be written
    stopped,        ///< By `virtual_machine::stop`, or from the keyboard
  };

  kind cause;
  std::string message;
  std::string log_tail{};  ///< The relevant end of the kernel log, as whole lines. It may be empty
};

/// All text from the guest has its control characters escaped.
struct guest_result {
  std::optional<guest_failure> failure;
  int wait_status = 0;     ///< The program's, as from `waitpid`. Valid unless there is a `failure`
  std::string driver_log;  ///< The first lines that amdgpu and KFD logged while the program ran
  std::filesystem::path kernel_log;
};

}  // namespace wave64::qemu
