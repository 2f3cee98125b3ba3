// The transport for QEMU 7.2: x-pci-proxy-dev carries the accesses, and a qtest socket the interrupts.
#pragma once

#include <wave64/platform/qemu/transport/guest_memory_map.h>
#include <wave64/platform/qemu/transport/proxy_bars.h>
#include <wave64/platform/qemu/transport/qtest_client.h>
#include <wave64/platform/qemu/transport/transport.h>

namespace wave64::qemu {

/// The function's memory BAR is the BAR of an ivshmem device that the guest does not enumerate. It follows a change of
/// address at the guest's next access to another BAR. The function must have a single-function header, and must outlive
/// the transport.
class proxy_transport final : public transport {
public:
  explicit proxy_transport(pci_function& function, std::chrono::milliseconds timeout = default_peer_timeout);

  /// The inherited descriptors are the proxy socket, the qtest socket and the memory BAR's file, if there is one.
  device_attachment get_attachment() const;
  /// Call it once QEMU has inherited its ends of the sockets, so that its exit is detected as a disconnect.
  void close_qemu_fds();

  int get_fd() const override { return socket_.get_fd(); }
  bool serve_message() override;
  /// Ignores an address outside the local APICs' range.
  void send_msi(u64 address, u32 data) override;

private:
  void handle_message(const received_message& message);
  void update_memory_map(std::span<const std::byte> payload, std::span<const file_descriptor> fds);
  u64 access_config(std::span<const std::byte> payload, bool is_write);
  u64 access_bar(std::span<const std::byte> payload, bool is_write);
  void update_ivshmem_address();
  void send_reply(u64 value);

  pci_function& function_;
  socket_pair proxy_ends_;
  socket_pair qtest_ends_;
  message_socket socket_;
  qtest_client qtest_;
  proxy_bars bars_;
  guest_memory_map memory_;
  u64 ivshmem_address_ = 0;
};

}  // namespace wave64::qemu
