#include <array>
#include <cstdio>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <climits>
#include <fmt/compile.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/os/output_files.h>

namespace wave64 {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view temporary_prefix = ".wave64-";

/// Writing through a symbolic link replaces its target, and keeps the link.
fs::path resolve_symlinks(fs::path path) {
  constexpr int max_links = 40;
  std::error_code ignored;
  for (int link_count = 0; link_count < max_links && fs::is_symlink(path, ignored); ++link_count) {
    path = path.parent_path() / fs::read_symlink(path);
  }
  return fs::absolute(path);
}

}  // namespace

int get_standard_stream_fd(const fs::path& path) {
  if (path == "/dev/stdout" || path == "/dev/fd/1" || path == "/proc/self/fd/1") return STDOUT_FILENO;
  return path == "/dev/stderr" || path == "/dev/fd/2" || path == "/proc/self/fd/2" ? STDERR_FILENO : 0;
}

/// `/dev/stdout` may resolve to a regular file that the shell opened, which must not be replaced.
bool is_stream(const fs::path& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || get_standard_stream_fd(path) != 0;
}

void check_writable(const fs::path& path) {
  std::error_code ignored;
  if (fs::is_directory(path, ignored)) throw input_error("cannot write {}: it is a directory", path.string());
  if (::access(path.c_str(), W_OK) != 0 && errno != ENOENT) throw_file_error("write", path);
  if (!is_stream(path) && ::access(resolve_symlinks(path).parent_path().c_str(), W_OK | X_OK) != 0) {
    throw_file_error("write", path);
  }
}

void handle_write_failure(const fs::path& path) {
  std::error_code ignored;
  if (!fs::is_fifo(path, ignored) && !fs::is_socket(path, ignored)) throw_file_error("write", path);
}

// A signal handler cannot traverse `output_files` objects, so the descriptor table serves as the list.
void remove_open_temporary_files() {
  constexpr int max_descriptor = 1024;
  std::array<char, 32> prefix{};
  fmt::format_to(prefix.data(), FMT_COMPILE("{}{}-"), temporary_prefix, ::getpid());
  for (int number = 0; number < max_descriptor; ++number) {
    std::array<char, 32> link{};
    fmt::format_to(link.data(), FMT_COMPILE("/proc/self/fd/{}"), number);
    std::array<char, PATH_MAX + 1> target{};
    if (::readlink(link.data(), target.data(), PATH_MAX) <= 0) continue;
    const std::string_view path = target.data();
    if (path.substr(path.rfind('/') + 1).starts_with(prefix.data())) ::unlink(target.data());
  }
}

void output_registry::add(const std::string& context, const fs::path& path) {
  if (path.empty()) return;
  with_error_context(context, [&] { check_writable(path); });
  if (is_stream(path)) return;
  const auto [existing, inserted] = context_by_path_.emplace(fs::weakly_canonical(resolve_symlinks(path)), context);
  if (!inserted) throw input_error("{}: {} is also written by {}", context, path.string(), existing->second);
}

void output_files::discard() {
  for (const staged_file& file : staged_) ::unlink(file.temporary.c_str());
  staged_.clear();
}

fs::path output_files::stage(const fs::path& path) {
  // A reopened redirected stream has a separate file offset. Unless both append, one overwrites the other.
  if (const int stream_fd = get_standard_stream_fd(path))
    ::fcntl(stream_fd, F_SETFL, ::fcntl(stream_fd, F_GETFL) | O_APPEND);
  if (is_stream(path)) return path;
  const fs::path destination = resolve_symlinks(path);
  for (std::size_t attempt = staged_.size();; ++attempt) {
    fs::path temporary = destination.parent_path() / fmt::format("{}{}-{}", temporary_prefix, ::getpid(), attempt);
    const file_descriptor file(::open(temporary.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666));
    if (file.fd() < 0 && errno == EEXIST) continue;
    if (file.fd() < 0) throw_file_error("write", path);
    staged_.push_back({temporary, destination});
    if (struct stat old_status{}; ::stat(destination.c_str(), &old_status) == 0)
      ::fchmod(file.fd(), old_status.st_mode & 0777);
    return temporary;
  }
}

void output_files::add(const fs::path& path, std::initializer_list<std::span<const std::byte>> ranges) {
  std::fflush(stdout);
  // Reopening a standard stream fails if it is a socket, and blocks if it is a FIFO without a reader.
  const int stream_fd = get_standard_stream_fd(path);
  const file_descriptor file(stream_fd != 0 ? ::fcntl(stream_fd, F_DUPFD_CLOEXEC, 0)
                                            : ::open(stage(path).c_str(), O_WRONLY | O_APPEND | O_CLOEXEC));
  if (file.fd() < 0) throw_file_error("write", path);
  for (const std::span<const std::byte> bytes : ranges) {
    if (!write_all(file.fd(), bytes)) return handle_write_failure(path);
  }
}

void output_files::commit() {
  for (const staged_file& file : staged_) {
    if (std::rename(file.temporary.c_str(), file.destination.c_str()) != 0) throw_file_error("write", file.destination);
  }
  staged_.clear();
}

}  // namespace wave64
