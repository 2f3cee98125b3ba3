// The transport for QEMU 10.1 and later: the server side of vfio-user.
#pragma once

#include <wave64/platform/qemu/transport/guest_memory_map.h>
#include <wave64/platform/qemu/transport/message_socket.h>
#include <wave64/platform/qemu/transport/transport.h>

namespace wave64::qemu {

struct vfio_user_options {
  std::chrono::milliseconds timeout = default_peer_timeout;
  /// Told why the function cannot access some guest RAM, which an error reply cannot explain. Called at most once.
  std::function<void(const std::string&)> report_warning{};
};

/// QEMU connects to a `socket_listener` at `socket_path`. Its vfio-user-pci cannot use an inherited socket.
device_attachment get_vfio_user_attachment(const std::filesystem::path& socket_path);

/// Serves one connection. The function must outlive the transport, and keeps its state after a disconnect.
class vfio_user_transport final : public transport {
public:
  vfio_user_transport(pci_function& function, file_descriptor socket, vfio_user_options options = {});

  int get_fd() const override { return socket_.get_fd(); }
  bool serve_message() override;
  /// Signals the client's eventfd, if it has set one. The client has its own copy of the address and the data.
  void send_msi(u64 address, u32 data) override;

private:
  using payload_view = std::span<const std::byte>;

  void handle_message(received_message& message);
  void execute_command(received_message& message);
  void negotiate_version(payload_view payload);
  void map_dma(payload_view payload, std::span<const file_descriptor> fds);
  void unmap_dma(payload_view payload);
  void describe_device(payload_view payload);
  void describe_region(payload_view payload);
  void describe_irq(payload_view payload);
  void set_irqs(payload_view payload, std::span<file_descriptor> fds);
  void access_region(payload_view payload, bool is_write);

  bar_description get_region(u32 region_index) const;
  u32 get_vector_count(u32 irq_index);
  void report_warning(const std::string& text);

  pci_function& function_;
  message_socket socket_;
  guest_memory_map memory_;
  std::function<void(const std::string&)> report_warning_;
  file_descriptor msi_eventfd_;
  bool is_negotiated_ = false;
  bool client_accepts_fds_ = true;
  /// The reply to the current command, which starts with space for the header.
  std::vector<std::byte> reply_;
  int reply_fd_ = -1;
};

}  // namespace wave64::qemu
