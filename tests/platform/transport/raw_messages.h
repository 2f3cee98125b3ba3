// Builds and sends messages without the code under test.
#pragma once

#include <cstring>
#include <initializer_list>
#include <stdexcept>
#include <sys/socket.h>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64::test {

inline std::vector<std::byte> pack_dwords(std::initializer_list<u32> dwords) {
  const auto bytes = std::as_bytes(std::span(dwords));
  return {bytes.begin(), bytes.end()};
}

/// Makes one non-blocking system call. Returns false unless it has sent all of `bytes`.
inline bool try_send_raw(int socket, std::span<const std::byte> bytes, const std::vector<int>& fds = {}) {
  iovec vector{const_cast<std::byte*>(bytes.data()), bytes.size()};
  const std::size_t fd_bytes = fds.size() * sizeof(int);
  std::vector<std::byte> control(CMSG_SPACE(fd_bytes));
  const msghdr header{nullptr, 0, &vector, 1, control.data(), fds.empty() ? 0 : control.size(), 0};
  if (cmsghdr* const rights = CMSG_FIRSTHDR(&header)) {
    rights->cmsg_len = CMSG_LEN(fd_bytes);
    rights->cmsg_level = SOL_SOCKET;
    rights->cmsg_type = SCM_RIGHTS;
    std::memcpy(CMSG_DATA(rights), fds.data(), fd_bytes);
  }
  return ::sendmsg(socket, &header, MSG_DONTWAIT | MSG_NOSIGNAL) == static_cast<ssize_t>(bytes.size());
}

inline void send_raw(int socket, std::span<const std::byte> bytes, const std::vector<int>& fds = {}) {
  if (!try_send_raw(socket, bytes, fds)) throw std::runtime_error("sendmsg failed");
}

/// Returns up to 64 KiB of pending input, without blocking.
inline std::vector<std::byte> receive_raw(int socket) {
  std::vector<std::byte> bytes(1 << 16);
  const ssize_t byte_count = ::recv(socket, bytes.data(), bytes.size(), MSG_DONTWAIT);
  bytes.resize(byte_count < 0 ? 0 : static_cast<std::size_t>(byte_count));
  return bytes;
}

}  // namespace wave64::test
