// A unix stream socket to an untrusted peer, which carries messages with attached file descriptors.
#pragma once

#include <chrono>
#include <functional>
#include <span>
#include <vector>

#include <wave64/platform/os/files.h>

namespace wave64::qemu {

/// The time that a peer has to complete a message, or to accept one.
inline constexpr std::chrono::milliseconds default_peer_timeout = std::chrono::seconds(10);

/// Both ends are close-on-exec.
struct socket_pair {
  socket_pair();

  file_descriptor local;
  file_descriptor remote;
};

struct received_message {
  std::span<const std::byte> bytes;  ///< The header and the payload
  std::vector<file_descriptor> fds;
};

struct message_framing {
  std::size_t header_bytes;
  /// Returns the size of the message, header included. Throws an input_error if it is out of range.
  std::size_t (*get_message_bytes)(std::span<const std::byte> header);
};

/// No method blocks for longer than the timeout per message, after which it throws an input_error.
class message_socket {
public:
  static constexpr std::size_t max_fds_per_message = 8;
  using deadline = std::chrono::steady_clock::time_point;

  message_socket(file_descriptor socket, std::chrono::milliseconds timeout);

  int get_fd() const { return socket_.fd(); }
  deadline compute_deadline() const { return std::chrono::steady_clock::now() + timeout_; }

  /// Calls `handle` for each message that starts in one read, so that a small message costs one system call and no
  /// input remains buffered. Returns false if the peer has disconnected.
  bool receive_messages(const message_framing& framing, const std::function<void(received_message&)>& handle);

  /// Reads unframed input without waiting. Returns the byte count, which is 0 if there is none yet.
  std::size_t receive_available(std::span<std::byte> bytes);
  /// Waits until `receive_available` has input or detects a disconnect.
  void wait_for_input(deadline limit) const;
  bool is_disconnected() const { return is_disconnected_; }

  /// Attaches `fd` unless it is -1. Discards the message if the peer has disconnected.
  void send(std::span<const std::byte> bytes, int fd = -1);

private:
  std::size_t receive_with_fds(std::span<std::byte> bytes, std::vector<file_descriptor>& fds);
  void wait_for_events(short events, deadline limit) const;

  file_descriptor socket_;
  std::chrono::milliseconds timeout_;
  std::vector<std::byte> buffer_;
  bool is_disconnected_ = false;
};

}  // namespace wave64::qemu
