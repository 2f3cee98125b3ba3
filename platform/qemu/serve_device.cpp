#include <poll.h>

#include <wave64/platform/qemu/serve_device.h>

namespace wave64::qemu {

using namespace std::chrono_literals;

bool wait_until_readable(int fd, std::chrono::microseconds timeout) {
  pollfd request{fd, POLLIN, 0};
  const timespec limit{timeout / 1s, timeout % 1s / 1ns};
  return ::ppoll(&request, 1, &limit, nullptr) > 0;
}

void serve_device(gpu_function& function, transport& connection, const serve_hooks& hooks) {
  while (!hooks.should_stop()) {
    const simulation_state state = function.simulate();
    if (const std::optional<msi_write> message = function.take_msi()) connection.send_msi(message->address, message->data);
    const auto timeout = state == simulation_state::busy ? 0ms : state == simulation_state::ahead_of_host ? 1ms : 100ms;
    if (wait_until_readable(connection.get_fd(), timeout)) {
      if (!connection.serve_message()) return;
    } else if (state == simulation_state::idle) {
      hooks.on_idle();
    }
  }
}

}  // namespace wave64::qemu
