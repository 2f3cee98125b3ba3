// The QEMU program and its command line.
#pragma once

#include <wave64/platform/qemu/guest/guest_config.h>

namespace wave64::qemu {

struct qemu_installation {
  std::string program;
  std::array<unsigned, 3> version{};  ///< Major, minor and micro
  bool has_vfio_user = false;         ///< The device `vfio-user-pci`
  bool has_pci_proxy = false;         ///< The device `x-pci-proxy-dev`
};

/// $WAVE64_QEMU, or else qemu-system-x86_64.
std::string get_qemu_program();

/// Runs that program to query it. Throws an input_error if it is missing or is not QEMU.
qemu_installation query_qemu_installation();

/// QEMU inherits these. Passing descriptors needs neither temporary files nor the escaping of paths.
struct qemu_fds {
  int kernel;
  int initramfs;
  int kernel_log;
  int channel;
};

std::vector<std::string> create_qemu_command(const guest_config& config, const std::string& kernel_command_line,
                                             const qemu_fds& fds);

}  // namespace wave64::qemu
