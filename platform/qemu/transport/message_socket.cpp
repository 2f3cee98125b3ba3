#include <array>
#include <cerrno>
#include <cstring>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/transport/message_socket.h>

namespace wave64::qemu {
namespace {

constexpr std::size_t read_ahead_bytes = 1024;

struct alignas(cmsghdr) control_buffer
    : std::array<char, CMSG_SPACE(message_socket::max_fds_per_message * sizeof(int))> {};

void take_attached_fds(msghdr& header, std::vector<file_descriptor>& fds) {
  for (cmsghdr* control = CMSG_FIRSTHDR(&header); control != nullptr; control = CMSG_NXTHDR(&header, control)) {
    if (control->cmsg_level != SOL_SOCKET || control->cmsg_type != SCM_RIGHTS) continue;
    for (std::size_t offset = 0; CMSG_LEN(offset) < control->cmsg_len; offset += sizeof(int)) {
      int fd = -1;
      std::memcpy(&fd, CMSG_DATA(control) + offset, sizeof fd);
      fds.emplace_back(fd);
    }
  }
}

}  // namespace

socket_pair::socket_pair() {
  std::array<int, 2> fds{};
  if (::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, fds.data()) != 0)
    throw_file_error("create", "a socket pair");
  local = file_descriptor(fds[0]);
  remote = file_descriptor(fds[1]);
}

message_socket::message_socket(file_descriptor socket, std::chrono::milliseconds timeout)
    : socket_(std::move(socket)), timeout_(timeout), buffer_(read_ahead_bytes) {}

bool message_socket::receive_messages(const message_framing& framing,
                                      const std::function<void(received_message&)>& handle) {
  std::vector<file_descriptor> fds;
  std::size_t end = receive_with_fds(std::span(buffer_).first(read_ahead_bytes), fds);
  const deadline limit = compute_deadline();
  const auto fill_buffer = [&](std::size_t required_end) {
    if (buffer_.size() < required_end) buffer_.resize(required_end);
    while (end < required_end && !is_disconnected_) {
      const std::size_t byte_count = receive_with_fds(std::span(buffer_).subspan(end, required_end - end), fds);
      if (byte_count == 0 && !is_disconnected_) wait_for_input(limit);
      end += byte_count;
    }
    return end >= required_end;
  };

  for (std::size_t start = 0; start < end && fill_buffer(start + framing.header_bytes);) {
    const std::size_t size = framing.get_message_bytes(std::span(buffer_).subspan(start, framing.header_bytes));
    if (!fill_buffer(start + size)) break;
    received_message message{std::span(buffer_).subspan(start, size), {}};
    start += size;
    // Linux ends a read at the data that carried descriptors, so they belong to the last message.
    if (start == end) message.fds.swap(fds);
    handle(message);
  }
  return !is_disconnected_;
}

std::size_t message_socket::receive_available(std::span<std::byte> bytes) {
  std::vector<file_descriptor> ignored_fds;
  return receive_with_fds(bytes, ignored_fds);
}

std::size_t message_socket::receive_with_fds(std::span<std::byte> bytes, std::vector<file_descriptor>& fds) {
  iovec vector{bytes.data(), bytes.size()};
  control_buffer control{};
  msghdr header{};
  header.msg_iov = &vector;
  header.msg_iovlen = 1;
  header.msg_control = control.data();
  header.msg_controllen = control.size();
  const ssize_t byte_count = TEMP_FAILURE_RETRY(::recvmsg(get_fd(), &header, MSG_DONTWAIT | MSG_CMSG_CLOEXEC));
  if (byte_count < 0 && errno == EAGAIN) return 0;
  if (byte_count < 0 && errno != ECONNRESET) throw_file_error("read", "the socket");
  if (byte_count <= 0) {
    is_disconnected_ = true;
    return 0;
  }
  take_attached_fds(header, fds);
  if ((header.msg_flags & MSG_CTRUNC) != 0 || fds.size() > max_fds_per_message)
    throw input_error("a message has too many file descriptors; expected at most {}", max_fds_per_message);
  return static_cast<std::size_t>(byte_count);
}

void message_socket::send(std::span<const std::byte> bytes, int fd) {
  iovec vector{};
  control_buffer control{};
  msghdr header{};
  header.msg_iov = &vector;
  header.msg_iovlen = 1;
  if (fd >= 0) {
    header.msg_control = control.data();
    header.msg_controllen = CMSG_SPACE(sizeof fd);
    cmsghdr* const rights = CMSG_FIRSTHDR(&header);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    rights->cmsg_len = CMSG_LEN(sizeof fd);
    std::memcpy(CMSG_DATA(rights), &fd, sizeof fd);
  }
  const deadline limit = compute_deadline();
  while (!bytes.empty()) {
    vector = {const_cast<std::byte*>(bytes.data()), bytes.size()};
    const ssize_t byte_count = TEMP_FAILURE_RETRY(::sendmsg(get_fd(), &header, MSG_DONTWAIT | MSG_NOSIGNAL));
    if (byte_count >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(byte_count));
      header.msg_controllen = 0;
    } else if (errno == EAGAIN) {
      wait_for_events(POLLOUT, limit);
    } else if (errno == EPIPE || errno == ECONNRESET) {
      return;
    } else {
      throw_file_error("write", "the socket");
    }
  }
}

void message_socket::wait_for_input(deadline limit) const { wait_for_events(POLLIN, limit); }

void message_socket::wait_for_events(short events, deadline limit) const {
  const auto remaining = std::chrono::ceil<std::chrono::milliseconds>(limit - std::chrono::steady_clock::now());
  if (remaining.count() <= 0) {
    throw input_error("timeout after {} ms while waiting for the peer to {} a message", timeout_.count(),
                      events == POLLIN ? "send" : "read");
  }
  // Callers retry their operation, so neither an interruption nor the expiry needs handling here.
  pollfd request{get_fd(), events, 0};
  ::poll(&request, 1, static_cast<int>(remaining.count()));
}

}  // namespace wave64::qemu
