#include <CLI/App.hpp>
#include <CLI/Validators.hpp>

#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/supervisor.h>
#include <wave64/platform/qemu/guest/qemu_command.h>
#include <wave64/platform/qemu/guest/virtual_machine.h>
#include <wave64/platform/qemu/transport/proxy_transport.h>
#include <wave64/platform/qemu/transport/socket_listener.h>
#include <wave64/platform/qemu/transport/vfio_user_transport.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/commands/pci_simulation.h>
#include <wave64/sc_main/commands/preload.h>

namespace wave64 {
namespace {

using namespace std::chrono_literals;

struct vm_options {
  simulation_options simulation;
  qemu::guest_config guest;
  std::vector<std::string> driver_options;
  u64 memory_mib = qemu::guest_config{}.memory_bytes >> 20;
};

qemu::guest_result wait_for_guest(qemu::virtual_machine& guest, const pci_simulation& model) {
  // QEMU has closed its socket, and its last output may still be in transit.
  while (!model.must_stop() && !qemu::wait_until_readable(guest.get_exit_fd(), 100ms)) continue;
  if (model.must_stop()) guest.stop("the guest was stopped");
  return guest.finish();
}

qemu::guest_result run_with_proxy(qemu::guest_config config, pci_simulation& model) {
  qemu::proxy_transport connection(model.get_function());
  config.device = connection.get_attachment();
  qemu::virtual_machine guest(config);
  connection.close_qemu_fds();
  model.serve(connection);
  return wait_for_guest(guest, model);
}

qemu::guest_result run_with_vfio_user(qemu::guest_config config, pci_simulation& model) {
  std::optional<temporary_directory> directory(std::in_place);
  qemu::socket_listener listener(*directory / "socket");
  config.device = qemu::get_vfio_user_attachment(*directory / "socket");
  qemu::virtual_machine guest(config);
  std::optional<file_descriptor> client;
  while (!client && !model.must_stop() && !qemu::wait_until_readable(guest.get_exit_fd(), 0ms)) {
    if (qemu::wait_until_readable(listener.get_fd(), 100ms)) client = listener.accept_client();
  }
  directory.reset();
  if (client) {
    qemu::vfio_user_transport connection(model.get_function(), std::move(*client), {.report_warning = report});
    model.serve(connection);
  }
  return wait_for_guest(guest, model);
}

qemu::guest_config create_guest_config(const vm_options& options, const gpu_config& gpu) {
  qemu::guest_config config = options.guest;
  linux_driver_files files = get_linux_driver_files(gpu);
  config.firmware = std::move(files.firmware);
  config.amdgpu_options = files.module_options;
  for (const std::string& option : options.driver_options) config.amdgpu_options += " " + option;
  config.shows_progress = !is_stream(options.simulation.trace) && !is_stream(config.kernel_log);
  config.memory_bytes = options.memory_mib << 20;
  config.environment = get_preload_environment(WAVE64_GUEST_PRELOAD_FILE);
  return config;
}

void report_kernel_log(const std::string& lines, const qemu::guest_result& result) {
  if (!lines.empty())
    report(fmt::format("from the kernel log, {}:\n{}", result.kernel_log.string(), lines.substr(0, lines.size() - 1)));
}

int run_guest(const vm_options& options) {
  const gpu_config gpu = configure_pci_gpu(options.simulation);
  options.simulation.register_outputs().add("--kernel-log", options.guest.kernel_log);
  const qemu::qemu_installation installation = qemu::query_qemu_installation();
  if (!installation.has_vfio_user && !installation.has_pci_proxy)
    throw input_error("{} has neither the device vfio-user-pci nor x-pci-proxy-dev", qemu::get_qemu_program());

  const deferred_signal_guard signal_guard;
  pci_simulation model(options.simulation, gpu);
  const qemu::guest_result result =
      (installation.has_vfio_user ? run_with_vfio_user : run_with_proxy)(create_guest_config(options, gpu), model);
  const exit_status status = model.finish_run();
  if (model.must_stop()) return status;
  if (result.failure) {
    using enum qemu::guest_failure::kind;
    report(result.failure->message);
    report_kernel_log(result.failure->log_tail, result);
    return result.failure->cause == kernel_panic || result.failure->cause == boot_timeout ? gpu_stopped : bad_input;
  }
  if (result.wait_status == 0) return status;
  report_kernel_log(result.driver_log, result);
  return exit_with_wait_status(result.wait_status);
}

}  // namespace

command define_vm(CLI::App& app) {
  const auto options = std::make_shared<vm_options>();
  app.add_option("PROGRAM", "After --, with its arguments; the default is a shell. See docs/linux.md");
  app.add_option("--kernel", options->guest.kernel, "A bzImage; the default is Debian's, from ./dev kernel")
      ->type_name("FILE");
  app.add_option("--module", options->guest.modules, "Kernel modules that replace or add to the kernel's own")
      ->type_name("FILE");
  app.add_option("--driver-option", options->driver_options, "A further parameter of the module amdgpu")
      ->type_name("NAME=VALUE")
      ->allow_extra_args(false);
  app.add_option("--kernel-log", options->guest.kernel_log, "Keep the kernel log here instead of in the cache")
      ->type_name("FILE");
  app.add_option("--guest-memory", options->memory_mib, "The guest's RAM in MiB; the default is 4096")
      ->type_name("MIB")
      ->check(CLI::Range(512, 256 * 1024));
  options->simulation.add_options(app);
  return [=, &app] {
    options->guest.program = app.get_option("PROGRAM")->results();
    return run_guest(*options);
  };
}

}  // namespace wave64
