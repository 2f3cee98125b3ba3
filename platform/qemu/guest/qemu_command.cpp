#include <cstdio>
#include <cstdlib>
#include <sstream>

#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/process.h>
#include <wave64/platform/qemu/guest/init/protocol.h>
#include <wave64/platform/qemu/guest/initramfs.h>
#include <wave64/platform/qemu/guest/qemu_command.h>

namespace wave64::qemu {
namespace {

/// x86-64-v3. `max` adds fast string operations, with which the kernel clears device memory one byte at a time.
constexpr const char* cpu_model =
    "qemu64,+ssse3,+sse4.1,+sse4.2,+popcnt,+xsave,+xsaveopt,+avx,+avx2,+bmi1,+bmi2,+f16c,+fma,+abm,+movbe";

std::string get_fd_path(int fd) { return fmt::format("/proc/self/fd/{}", fd); }

}  // namespace

std::string get_qemu_program() {
  const char* const program = std::getenv("WAVE64_QEMU");
  return program != nullptr && *program != '\0' ? program : "qemu-system-x86_64";
}

qemu_installation query_qemu_installation() {
  qemu_installation qemu{.program = get_qemu_program()};
  process_result version;
  try {
    version = run_program({qemu.program, "-version"});
  } catch (const input_error& error) {
    throw input_error("{}; install qemu-system-x86, or set WAVE64_QEMU", error.what());
  }
  const std::string_view prefix = "QEMU emulator version ";
  if (!version.output.starts_with(prefix))
    throw input_error("`{} -version` printed no QEMU version, and exited with status {}", qemu.program, version.status);
  std::istringstream numbers(version.output.substr(prefix.size()));
  for (unsigned& number : qemu.version) (numbers >> number).ignore();

  const std::string devices = run_program({qemu.program, "-device", "help"}).output;
  qemu.has_vfio_user = devices.find("\"vfio-user-pci\"") != std::string::npos;
  qemu.has_pci_proxy = devices.find("\"x-pci-proxy-dev\"") != std::string::npos;
  return qemu;
}

std::vector<std::string> create_qemu_command(const guest_config& config, const std::string& kernel_command_line,
                                             const qemu_fds& fds) {
  std::vector<std::string> command{get_qemu_program(), "-nodefaults", "-no-user-config", "-no-reboot"};
  const auto add_option = [&](const char* option, const std::string& value) {
    command.insert(command.end(), {option, value});
  };
  const u64 memory_mebibytes = config.memory_bytes >> 20;
  add_option("-M", "q35,memory-backend=ram,sata=off,smbus=off,i8042=off,vmport=off");
  add_option("-accel", "tcg");
  add_option("-cpu", cpu_model);
  add_option("-m", fmt::format("{}M", memory_mebibytes));
  add_option("-object", fmt::format("memory-backend-memfd,id=ram,size={}M,share=on", memory_mebibytes));
  add_option("-nic", "none");
  add_option("-display", "none");

  add_option("-kernel", get_fd_path(fds.kernel));
  add_option("-initrd", get_fd_path(fds.initramfs));
  add_option("-append", kernel_command_line);
  add_option("-chardev", "file,id=log,append=on,path=" + get_fd_path(fds.kernel_log));
  add_option("-serial", "chardev:log");

  // Slots 1 to 3, since the GPU has slot 4.
  add_option("-chardev", fmt::format("socket,id=channel,fd={}", fds.channel));
  add_option("-device", "virtio-serial-pci,addr=1,max_ports=2");
  add_option("-device", "virtserialport,chardev=channel,nr=1");
  const auto add_export = [&](std::string_view tag, unsigned slot, std::string_view options) {
    // Without `remap`, files on different filesystems of the host could have the same inode number in the guest.
    add_option("-fsdev", fmt::format("local,id={},security_model=none,multidevs=remap,{}", tag, options));
    add_option("-device", fmt::format("virtio-9p-pci,addr={},fsdev={},mount_tag={}", slot, tag, tag));
  };
  add_export(GUEST_ROOT_MOUNT_TAG, 2, "path=/,readonly=on");
  if (is_working_directory_writable()) add_export(GUEST_WORKING_DIRECTORY_MOUNT_TAG, 3, "path=.");

  command.insert(command.end(), config.device.arguments.begin(), config.device.arguments.end());
  return command;
}

}  // namespace wave64::qemu
