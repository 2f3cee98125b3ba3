// Accesses the guest's buses through QEMU's qtest protocol, which has one line of text per command and per reply.
#pragma once

#include <string>

#include <wave64/platform/qemu/transport/message_socket.h>

namespace wave64::qemu {

struct config_write {
  u32 offset;
  u32 value;
};

/// QEMU's main thread runs the commands. After a disconnect, they have no effect.
class qtest_client {
public:
  explicit qtest_client(message_socket socket) : socket_(std::move(socket)) {}

  /// Does not wait for the reply, because the main thread may be waiting for the proxy device.
  void post_msi(u64 address, u32 data);
  /// Writes dwords of a function on bus 0, and waits for completion. The vCPU must be blocked outside configuration
  /// space meanwhile: QEMU drops an access to the host bridge while another is in progress.
  void write_config(unsigned slot, unsigned function, std::initializer_list<config_write> writes);

private:
  void post_command(std::string command);
  /// Returns the last reply.
  const std::string& wait_for_replies();
  void receive_replies();

  message_socket socket_;
  unsigned outstanding_count_ = 0;
  std::string last_command_;
  std::string last_reply_;
  std::string partial_reply_;
};

}  // namespace wave64::qemu
