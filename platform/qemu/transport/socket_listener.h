// A listening unix socket in the file system.
#pragma once

#include <filesystem>
#include <optional>
#include <sys/stat.h>
#include <sys/un.h>

#include <wave64/platform/os/files.h>

namespace wave64::qemu {

/// Throws an input_error if `path` is empty or too long.
sockaddr_un make_socket_address(const std::filesystem::path& path);

class socket_listener {
public:
  /// Only the owner may connect. Replaces a socket that no process has bound, and throws an input_error for any other
  /// existing file.
  explicit socket_listener(const std::filesystem::path& path);
  socket_listener(const socket_listener&) = delete;
  socket_listener& operator=(const socket_listener&) = delete;
  /// Removes the socket file, unless another file has replaced it.
  ~socket_listener();

  /// Readable when a client is waiting.
  int get_fd() const { return socket_.fd(); }
  /// Does not block. Returns std::nullopt if no client is waiting.
  std::optional<file_descriptor> accept_client();

private:
  file_descriptor socket_;
  std::filesystem::path absolute_path_;
  struct stat file_status_{};
};

}  // namespace wave64::qemu
