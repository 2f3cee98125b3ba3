// The event loop, which alternates between the transport's messages and the simulation.
#pragma once

#include <functional>

#include <wave64/platform/qemu/gpu_function.h>
#include <wave64/platform/qemu/transport/transport.h>

namespace wave64::qemu {

struct serve_hooks {
  /// Called often, and at least ten times a second.
  std::function<bool()> should_stop;
  /// Called when neither the guest nor the GPU has done anything for a tenth of a second.
  std::function<void()> on_idle;
};

/// Returns when the peer disconnects or `should_stop` returns true. Throws what the transport throws.
void serve_device(gpu_function& function, transport& connection, const serve_hooks& hooks);

/// Returns whether `fd` became readable within `timeout`. A signal ends the wait.
bool wait_until_readable(int fd, std::chrono::microseconds timeout);

}  // namespace wave64::qemu
