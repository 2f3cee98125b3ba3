#include <sstream>

#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/guest/boot_images.h>
#include <wave64/platform/qemu/guest/initramfs.h>
#include <wave64/platform/qemu/guest/kernel_image.h>

namespace wave64::qemu {
namespace {

constexpr std::string_view kernel_parameters =
    // Every message reaches the host as it is logged, so a hang loses none.
    "console=ttyS0,115200 ignore_loglevel printk.devkmsg=on log_buf_len=1M "
    // An oops ends QEMU at once.
    "oops=panic panic=-1 reboot=t "
    // Checks of the timers fail when the host is busy.
    "tsc=reliable no_timer_check nowatchdog "
    // These protections and self-tests are slow under emulation, and the program runs as root anyway.
    "mitigations=off init_on_alloc=0 cryptomgr.notests "
    // No device needs the 64 MiB of bounce buffers that the kernel would clear.
    "swiotlb=2048 "
    // The device runs concurrently, so the kernel must keep its lock prefixes even on one CPU.
    "noreplace-smp "
    "hostname=wave64";

/// A built-in driver takes its parameters from the kernel's command line.
std::string format_builtin_parameters(std::string_view module_name, const std::string& options) {
  std::string parameters;
  std::istringstream words(options);
  for (std::string word; words >> word;) parameters += fmt::format(" {}.{}", module_name, word);
  return parameters;
}

}  // namespace

boot_images create_boot_images(const guest_config& config) {
#ifndef __x86_64__
  throw input_error("the guest runs the host's programs, so the host must be x86-64");
#endif
  const kernel_image kernel = read_kernel_image(config.kernel.empty() ? find_default_kernel() : config.kernel);
  const std::vector<std::filesystem::path> candidates = get_module_directory_candidates(kernel);
  module_set modules(kernel.release, candidates, config.modules);

  boot_images images;
  images.initramfs = create_initramfs(config, modules);
  images.kernel = extract_pvh_kernel(kernel).value_or(kernel.bytes);
  images.kernel_command_line = kernel_parameters;
  if (config.loads_amdgpu && !modules.get_required().contains("amdgpu"))
    images.kernel_command_line += format_builtin_parameters("amdgpu", config.amdgpu_options);
  if (!modules.has_directory()) {
    images.setup_failure_hint =
        fmt::format("all drivers were assumed to be built in, because the modules of {} are in none of {}",
                    kernel.release, format_list(candidates, [](const auto& path) { return path.string(); }));
  }
  return images;
}

}  // namespace wave64::qemu
