#include <array>
#include <cstdlib>
#include <cstring>
#include <fcntl.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>

namespace wave64 {

void throw_file_error(std::string_view operation, const std::filesystem::path& path) {
  const char* const reason = std::strerror(errno);
  throw input_error("cannot {} {}: {}", operation, path.string(), reason);
}

file_descriptor::~file_descriptor() {
  if (fd_ >= 0) ::close(fd_);
}

input_file::input_file(std::filesystem::path path)
    : path_(std::move(path)), file_(::open(path_.c_str(), O_RDONLY | O_CLOEXEC)) {
  if (file_.fd() < 0) throw_file_error("read", path_);
}

u64 input_file::size() const {
  struct stat status{};
  if (::fstat(file_.fd(), &status) != 0) throw_file_error("read", path_);
  if (!S_ISREG(status.st_mode)) throw input_error("{} is not a regular file", path_.string());
  return static_cast<u64>(status.st_size);
}

std::size_t input_file::read_some(std::span<std::byte> bytes) {
  const ssize_t bytes_read = TEMP_FAILURE_RETRY(::read(file_.fd(), bytes.data(), bytes.size()));
  if (bytes_read < 0) throw_file_error("read", path_);
  return static_cast<std::size_t>(bytes_read);
}

void input_file::read(std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const std::size_t bytes_read = read_some(bytes);
    if (bytes_read == 0) throw input_error("{} was truncated while it was being read", path_.string());
    bytes = bytes.subspan(bytes_read);
  }
}

std::string input_file::read_to_end(u64 limit) {
  std::string text;
  std::array<char, 1 << 16> buffer;
  while (const std::size_t bytes_read = read_some(std::as_writable_bytes(std::span(buffer)))) {
    if (text.size() + bytes_read > limit)
      throw input_error("{} is over the limit of {} MiB", path_.string(), limit >> 20);
    text.append(buffer.data(), bytes_read);
  }
  return text;
}

bool write_all(int descriptor_number, std::span<const std::byte> bytes) {
  while (!bytes.empty()) {
    const ssize_t written = TEMP_FAILURE_RETRY(::write(descriptor_number, bytes.data(), bytes.size()));
    if (written >= 0) {
      bytes = bytes.subspan(static_cast<std::size_t>(written));
    } else if (errno == EAGAIN) {
      // An inherited descriptor may be non-blocking.
      pollfd request{descriptor_number, POLLOUT, 0};
      ::poll(&request, 1, -1);
    } else {
      return false;
    }
  }
  return true;
}

memory_file::memory_file(std::string_view text) : file_(::memfd_create("wave64", MFD_CLOEXEC)) {
  if (::pwrite(get_fd(), text.data(), text.size(), 0) != std::ssize(text)) throw_file_error("create", "a memory file");
}

std::string memory_file::read_text() const {
  std::string contents(static_cast<std::size_t>(::lseek(get_fd(), 0, SEEK_END)), '\0');
  if (::pread(get_fd(), contents.data(), contents.size(), 0) != std::ssize(contents))
    throw_file_error("read", "a memory file");
  return contents;
}

temporary_directory::temporary_directory() {
  std::string name = (std::filesystem::temp_directory_path() / "wave64-XXXXXX").string();
  if (::mkdtemp(name.data()) == nullptr) throw_file_error("create", name);
  path_ = name;
}

temporary_directory::~temporary_directory() {
  std::error_code ignored;
  std::filesystem::remove_all(path_, ignored);
}

}  // namespace wave64
