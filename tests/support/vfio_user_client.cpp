#include <cstring>
#include <optional>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <wave64/platform/qemu/transport/socket_listener.h>
#include <wave64/tests/support/vfio_user_client.h>

namespace wave64::test {
namespace {

namespace vfio_user = qemu::vfio_user;

/// A sanitized server on a busy host is slow.
constexpr std::chrono::seconds reply_timeout(120);

}  // namespace

file_descriptor connect_to_socket(const std::filesystem::path& path) {
  const sockaddr_un address = qemu::make_socket_address(path);
  file_descriptor socket(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
  if (socket.fd() < 0 || ::connect(socket.fd(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0)
    throw_file_error("connect to", path);
  return socket;
}

u64 wait_for_eventfd(const file_descriptor& eventfd, std::chrono::milliseconds timeout) {
  pollfd request{eventfd.fd(), POLLIN, 0};
  eventfd_t count = 0;
  if (TEMP_FAILURE_RETRY(::poll(&request, 1, static_cast<int>(timeout.count()))) == 1)
    ::eventfd_read(eventfd.fd(), &count);
  return count;
}

vfio_user_client::vfio_user_client(file_descriptor socket, std::function<void()> run_server)
    : socket_(std::move(socket), reply_timeout), run_server_(std::move(run_server)) {}

vfio_user_client::vfio_user_client(const std::filesystem::path& socket_path)
    : vfio_user_client(connect_to_socket(socket_path)) {
  negotiate_version();
}

std::string vfio_user_client::negotiate_version(const std::string& json) {
  std::vector<std::byte> payload;
  qemu::append_bytes(payload, qemu::get_bytes(vfio_user::version{0, 1}));
  if (!json.empty()) qemu::append_bytes(payload, std::as_bytes(std::span(json.c_str(), json.size() + 1)));
  const reply result = send_checked_request(vfio_user::command::version, payload);
  const auto version = qemu::decode_prefix<vfio_user::version>(result.payload);
  if (version.major_version != 0 || version.minor_version > 1)
    throw input_error("the server's version is {}.{}; expected 0.0 or 0.1", version.major_version,
                      version.minor_version);
  const auto text = std::span(result.payload).subspan(sizeof version);
  if (text.empty()) return {};
  if (text.back() != std::byte{0}) throw input_error("the server's version data is not null-terminated");
  return reinterpret_cast<const char*>(text.data());
}

vfio_user::device_info vfio_user_client::get_device_info() {
  return qemu::decode_prefix<vfio_user::device_info>(
      send_checked_request(vfio_user::command::get_device_info, qemu::get_bytes(vfio_user::device_info{})).payload);
}

vfio_user_client::region vfio_user_client::get_region_info(u32 region_index) {
  const vfio_region_info request{sizeof request, 0, region_index, 0, 0, 0};
  reply result = send_checked_request(vfio_user::command::get_region_info, qemu::get_bytes(request));
  const auto info = qemu::decode_prefix<vfio_region_info>(result.payload);
  return {info.size, info.flags, info.offset, result.fds.empty() ? file_descriptor() : std::move(result.fds.front())};
}

vfio_irq_info vfio_user_client::get_irq_info(u32 irq_index) {
  const vfio_irq_info request{sizeof request, 0, irq_index, 0};
  return qemu::decode_prefix<vfio_irq_info>(
      send_checked_request(vfio_user::command::get_irq_info, qemu::get_bytes(request)).payload);
}

file_mapping vfio_user_client::map_region(u32 region_index) {
  const region info = get_region_info(region_index);
  return {info.file.fd(), info.size, info.file_offset};
}

void vfio_user_client::reset_device() { send_checked_request(vfio_user::command::reset, {}); }

std::vector<std::byte> vfio_user_client::read_region(u32 region_index, u64 offset, u32 byte_count) {
  const vfio_user::region_access access{offset, region_index, byte_count};
  const reply result = send_checked_request(vfio_user::command::region_read, qemu::get_bytes(access));
  if (result.payload.size() != sizeof access + byte_count)
    throw input_error("the read reply has {} bytes; expected {}", result.payload.size(), sizeof access + byte_count);
  return {result.payload.begin() + sizeof access, result.payload.end()};
}

void vfio_user_client::write_region(u32 region_index, u64 offset, std::span<const std::byte> bytes) {
  std::vector<std::byte> payload;
  qemu::append_bytes(payload,
                     qemu::get_bytes(vfio_user::region_access{offset, region_index, static_cast<u32>(bytes.size())}));
  qemu::append_bytes(payload, bytes);
  send_checked_request(vfio_user::command::region_write, payload);
}

file_mapping vfio_user_client::map_guest_memory(u64 address, u64 size) {
  const file_descriptor file = create_memory_file(size);
  const vfio_user::dma_map request{
      .flags = VFIO_DMA_MAP_FLAG_READ | VFIO_DMA_MAP_FLAG_WRITE, .address = address, .size = size};
  send_checked_request(vfio_user::command::dma_map, qemu::get_bytes(request), file.fd());
  return {file.fd(), size};
}

void vfio_user_client::unmap_guest_memory(u64 address, u64 size) {
  send_checked_request(vfio_user::command::dma_unmap,
                       qemu::get_bytes(vfio_user::dma_unmap{.address = address, .size = size}));
}

file_descriptor vfio_user_client::create_msi_eventfd() {
  file_descriptor eventfd(::eventfd(0, EFD_CLOEXEC));
  const vfio_user::irq_set request{
      .flags = VFIO_IRQ_SET_ACTION_TRIGGER | VFIO_IRQ_SET_DATA_EVENTFD, .index = VFIO_PCI_MSI_IRQ_INDEX, .count = 1};
  send_checked_request(vfio_user::command::set_irqs, qemu::get_bytes(request), eventfd.fd());
  return eventfd;
}

vfio_user_client::reply vfio_user_client::send_request(vfio_user::command type, std::span<const std::byte> payload,
                                                       int fd) {
  const vfio_user::header request{next_message_id_++, type, static_cast<u32>(sizeof request + payload.size())};
  std::vector<std::byte> bytes;
  qemu::append_bytes(bytes, qemu::get_bytes(request));
  qemu::append_bytes(bytes, payload);
  socket_.send(bytes, fd);
  if (run_server_) run_server_();

  std::optional<reply> result;
  const auto decode_reply = [&](qemu::received_message& message) {
    const auto header = qemu::decode_prefix<vfio_user::header>(message.bytes);
    const bool is_error = (header.flags & vfio_user::error_flag) != 0;
    if (result || header.message_id != request.message_id || header.type != type ||
        (header.flags & ~vfio_user::error_flag) != vfio_user::reply_type || is_error != (header.error_number != 0))
      throw input_error("message {} is not a reply to request {}", header.message_id, request.message_id);
    result = reply{static_cast<int>(header.error_number),
                   {message.bytes.begin() + sizeof header, message.bytes.end()},
                   std::move(message.fds)};
  };
  for (const auto deadline = socket_.compute_deadline(); !result;) {
    socket_.wait_for_input(deadline);
    if (!socket_.receive_messages({sizeof request, vfio_user::get_message_bytes}, decode_reply))
      throw input_error("the server has disconnected");
  }
  return std::move(*result);
}

vfio_user_client::reply vfio_user_client::send_checked_request(vfio_user::command type,
                                                               std::span<const std::byte> payload, int fd) {
  reply result = send_request(type, payload, fd);
  if (result.error_number != 0)
    throw input_error("command {} failed: {}", static_cast<unsigned>(type), std::strerror(result.error_number));
  return result;
}

}  // namespace wave64::test
