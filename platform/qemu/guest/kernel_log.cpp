#include <array>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fmt/chrono.h>

#include <wave64/platform/os/cache_directory.h>
#include <wave64/platform/os/output_files.h>
#include <wave64/platform/qemu/guest/kernel_log.h>

namespace wave64::qemu {

kernel_log::kernel_log(std::filesystem::path path) : path_(std::move(path)) {
  if (path_.empty()) {
    const std::filesystem::path directory = get_cache_root() / "kernel-logs";
    reserve_cache_entry(directory, max_cached_log_count);
    const std::string_view extension = ".log";
    std::string name =
        directory / fmt::format("{:%Y%m%dT%H%M%SZ}-XXXXXX{}", fmt::gmtime(std::time(nullptr)), extension);
    file_ = file_descriptor(::mkostemps(name.data(), static_cast<int>(extension.size()), O_CLOEXEC));
    path_ = name;
  } else if (is_stream(path_)) {
    // Reopening a redirected stderr would give it a second file offset.
    const int standard_fd = get_standard_stream_fd(path_);
    stream_ = file_descriptor(standard_fd != 0 ? ::fcntl(standard_fd, F_DUPFD_CLOEXEC, 0)
                                               : ::open(path_.c_str(), O_WRONLY | O_NOCTTY | O_CLOEXEC));
    if (stream_.fd() >= 0) file_ = file_descriptor(::memfd_create("kernel-log", MFD_CLOEXEC));
  } else {
    file_ = file_descriptor(::open(path_.c_str(), O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0666));
  }
  if (file_.fd() < 0) throw_file_error("write the kernel log", path_);
}

void kernel_log::update() {
  std::array<char, 1 << 16> buffer;
  for (ssize_t count = 0; (count = ::pread(file_.fd(), buffer.data(), buffer.size(), static_cast<off_t>(size_))) > 0;) {
    const std::string_view text(buffer.data(), static_cast<std::size_t>(count));
    size_ += text.size();
    summary_.append(text);
    if (stream_.fd() >= 0) write_all(stream_.fd(), std::as_bytes(std::span(text)));
    if (text.size() < buffer.size()) break;  // A guest that keeps writing must not keep the caller here
  }
}

}  // namespace wave64::qemu
