#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/transport/socket_listener.h>
#include <wave64/platform/qemu/transport/vfio_user_transport.h>
#include <wave64/sc_main/commands/commands.h>
#include <wave64/sc_main/commands/deferred_signal_guard.h>
#include <wave64/sc_main/commands/pci_simulation.h>

namespace wave64 {
namespace {

void serve_client(pci_simulation& model, file_descriptor client) try {
  qemu::vfio_user_transport connection(model.get_function(), std::move(client), {.report_warning = report});
  model.serve(connection);
} catch (const input_error& error) {
  report(error.what());
}

int serve_clients(const std::string& socket_path, const simulation_options& options) {
  const gpu_config config = configure_pci_gpu(options);
  const deferred_signal_guard signal_guard;
  pci_simulation model(options, config);
  qemu::socket_listener listener(socket_path);
  report(fmt::format("listening on {}", socket_path));
  while (!model.must_stop()) {
    if (!qemu::wait_until_readable(listener.get_fd(), std::chrono::milliseconds(100))) continue;
    std::optional<file_descriptor> client = listener.accept_client();
    if (!client) continue;
    model.get_function().power_cycle();
    serve_client(model, std::move(*client));
    model.flush_logs();
  }
  return model.finish_run();
}

}  // namespace

command define_serve(CLI::App& app) {
  const auto socket_path = std::make_shared<std::string>();
  const auto options = std::make_shared<simulation_options>();
  app.add_option("--vfio-user", *socket_path, "The unix socket to create, for QEMU's vfio-user-pci: see docs/linux.md")
      ->type_name("SOCKET")
      ->required();
  options->add_options(app);
  return [=] { return serve_clients(*socket_path, *options); };
}

}  // namespace wave64
