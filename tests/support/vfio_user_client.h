// A vfio-user client, which takes QEMU's role in tests.
#pragma once

#include <chrono>
#include <filesystem>
#include <functional>
#include <string>

#include <wave64/platform/qemu/transport/message_socket.h>
#include <wave64/platform/qemu/transport/vfio_user_protocol.h>
#include <wave64/platform/qemu/transport/wire_format.h>
#include <wave64/tests/support/memory_file.h>

namespace wave64::test {

/// Throws an input_error if nothing listens at `path`.
file_descriptor connect_to_socket(const std::filesystem::path& path);

/// Waits for an eventfd and clears it. Returns its count, which is 0 after a timeout.
u64 wait_for_eventfd(const file_descriptor& eventfd, std::chrono::milliseconds timeout);

/// Every method but `send_request` throws an input_error for an error reply. All do so for a malformed reply, a timeout
/// or a disconnect.
class vfio_user_client {
public:
  struct reply {
    int error_number = 0;
    std::vector<std::byte> payload;
    std::vector<file_descriptor> fds;
  };
  struct region {
    u64 size = 0;
    u32 flags = 0;
    u64 file_offset = 0;
    file_descriptor file;
  };

  /// A server in the same thread needs `run_server`, which is called after each request has been sent.
  explicit vfio_user_client(file_descriptor socket, std::function<void()> run_server = {});
  /// Connects and negotiates.
  explicit vfio_user_client(const std::filesystem::path& socket_path);

  int get_fd() const { return socket_.get_fd(); }

  /// Returns the server's JSON.
  std::string negotiate_version(const std::string& json = R"({"capabilities":{"max_msg_fds":8}})");
  qemu::vfio_user::device_info get_device_info();
  region get_region_info(u32 region_index);
  vfio_irq_info get_irq_info(u32 irq_index);
  file_mapping map_region(u32 region_index);
  void reset_device();

  /// A region index is a BAR's index or VFIO_PCI_CONFIG_REGION_INDEX.
  std::vector<std::byte> read_region(u32 region_index, u64 offset, u32 byte_count);
  void write_region(u32 region_index, u64 offset, std::span<const std::byte> bytes);
  template <class T>
  T read_value(u32 region_index, u64 offset) {
    return qemu::decode_prefix<T>(read_region(region_index, offset, sizeof(T)));
  }
  template <class T>
  void write_value(u32 region_index, u64 offset, T value) {
    write_region(region_index, offset, qemu::get_bytes(value));
  }

  /// Creates `size` bytes of guest RAM at bus address `address`.
  file_mapping map_guest_memory(u64 address, u64 size);
  void unmap_guest_memory(u64 address, u64 size);
  /// Returns the eventfd that MSIs signal. The function's MSI capability must be enabled separately.
  file_descriptor create_msi_eventfd();

  reply send_request(qemu::vfio_user::command type, std::span<const std::byte> payload, int fd = -1);

private:
  reply send_checked_request(qemu::vfio_user::command type, std::span<const std::byte> payload, int fd = -1);

  qemu::message_socket socket_;
  std::function<void()> run_server_;
  u16 next_message_id_ = 1;
};

}  // namespace wave64::test
