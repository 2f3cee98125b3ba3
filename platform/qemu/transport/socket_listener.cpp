#include <cerrno>
#include <sys/socket.h>
#include <unistd.h>

#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/transport/socket_listener.h>

namespace wave64::qemu {
namespace {

void remove_stale_socket(const std::filesystem::path& path, const sockaddr_un& address) {
  struct stat status{};
  if (::lstat(path.c_str(), &status) != 0) return;
  if (!S_ISSOCK(status.st_mode)) throw input_error("cannot listen on {}: it exists and is not a socket", path.string());
  // A running server rejects a datagram socket with EPROTOTYPE, and so does not mistake the probe for its client.
  const file_descriptor probe(::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0));
  if (::connect(probe.fd(), reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0 || errno == EPROTOTYPE)
    throw input_error("cannot listen on {}: another process is using this socket", path.string());
  if (errno != ECONNREFUSED || ::unlink(path.c_str()) != 0) throw_file_error("replace the socket", path);
}

}  // namespace

sockaddr_un make_socket_address(const std::filesystem::path& path) {
  sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
  const std::string& name = path.native();
  constexpr std::size_t max_bytes = sizeof address.sun_path - 1;
  if (name.empty() || name.size() > max_bytes)
    throw input_error("the socket path \"{}\" has {} bytes; expected 1 to {}", name, name.size(), max_bytes);
  name.copy(address.sun_path, max_bytes);
  return address;
}

socket_listener::socket_listener(const std::filesystem::path& path) {
  const sockaddr_un address = make_socket_address(path);
  absolute_path_ = std::filesystem::absolute(path);
  remove_stale_socket(path, address);
  socket_ = file_descriptor(::socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  // Linux creates the file with the socket's mode, so it is never accessible to other users.
  if (get_fd() < 0 || ::fchmod(get_fd(), S_IRUSR | S_IWUSR) != 0 ||
      ::bind(get_fd(), reinterpret_cast<const sockaddr*>(&address), sizeof address) != 0 ||
      ::listen(get_fd(), 1) != 0 || ::lstat(path.c_str(), &file_status_) != 0)
    throw_file_error("listen on", path);
}

socket_listener::~socket_listener() {
  struct stat status{};
  if (::lstat(absolute_path_.c_str(), &status) == 0 && status.st_dev == file_status_.st_dev &&
      status.st_ino == file_status_.st_ino)
    ::unlink(absolute_path_.c_str());
}

std::optional<file_descriptor> socket_listener::accept_client() {
  const int client = ::accept4(get_fd(), nullptr, nullptr, SOCK_CLOEXEC);
  if (client >= 0) return file_descriptor(client);
  if (errno != EAGAIN && errno != ECONNABORTED && errno != EINTR)
    throw_file_error("accept a client on", absolute_path_);
  return std::nullopt;
}

}  // namespace wave64::qemu
