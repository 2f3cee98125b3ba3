// A connection to QEMU that carries the accesses, memory map and interrupts of one PCI function.
#pragma once

#include <string>
#include <vector>

#include <wave64/platform/qemu/transport/pci_function.h>

namespace wave64::qemu {

/// One thread calls all methods, and never from inside a method of the `pci_function`.
class transport {
public:
  virtual ~transport() = default;

  /// Readable when `serve_message` has input.
  virtual int get_fd() const = 0;
  /// Serves the next message, if any, and those that arrived in the same read. Returns false once the peer has
  /// disconnected. Throws an input_error if the peer violates the protocol so that the connection cannot continue.
  virtual bool serve_message() = 0;
  /// Delivers the memory write that the function's MSI capability describes. Throws like `serve_message`.
  virtual void send_msi(u64 address, u32 data) = 0;
};

/// The slot on bus 0 that a `device_attachment` occupies.
inline constexpr unsigned device_slot = 4;

/// What a QEMU command line needs in order to connect to a transport.
struct device_attachment {
  std::vector<std::string> arguments;  ///< `-smp`, `-device` and related options
  std::vector<int> inherited_fds;      ///< QEMU inherits these under the same numbers
};

}  // namespace wave64::qemu
