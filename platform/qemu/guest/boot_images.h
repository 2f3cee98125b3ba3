// Prepares everything that QEMU loads into the guest.
#pragma once

#include <wave64/platform/qemu/guest/guest_config.h>

namespace wave64::qemu {

struct boot_images {
  std::string kernel;
  std::string initramfs;
  std::string kernel_command_line;
  std::string setup_failure_hint;  ///< A probable cause, should the guest's setup fail
};

/// Throws an input_error that names the cause if `config` cannot boot.
boot_images create_boot_images(const guest_config& config);

}  // namespace wave64::qemu
