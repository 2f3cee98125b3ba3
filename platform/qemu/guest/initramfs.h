// The guest's first root: init, its configuration, the modules and the firmware.
#pragma once

#include <wave64/platform/qemu/guest/guest_config.h>
#include <wave64/platform/qemu/guest/kernel_modules.h>

namespace wave64::qemu {

/// False for `/`, which would expose every file of the host to writes.
bool is_working_directory_writable();

/// An uncompressed cpio archive. It adds the modules that the guest needs to `modules`.
std::string create_initramfs(const guest_config& config, module_set& modules);

}  // namespace wave64::qemu
