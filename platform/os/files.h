// Reading the host's files. Failures are input_errors that name the file and the cause.
#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <utility>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// Owns a file descriptor.
class file_descriptor {
public:
  explicit file_descriptor(int fd = -1) : fd_(fd) {}
  file_descriptor(file_descriptor&& other) noexcept : fd_(std::exchange(other.fd_, -1)) {}
  file_descriptor& operator=(file_descriptor&& other) noexcept {
    std::swap(fd_, other.fd_);
    return *this;
  }
  ~file_descriptor();

  int fd() const { return fd_; }

private:
  int fd_;
};

class input_file {
public:
  explicit input_file(std::filesystem::path path);

  /// Only a regular file has a size.
  u64 size() const;
  /// Reads exactly `bytes.size()` bytes.
  void read(std::span<std::byte> bytes);
  /// Throws if more than `limit` bytes remain.
  std::string read_to_end(u64 limit);

private:
  std::size_t read_some(std::span<std::byte> bytes);

  std::filesystem::path path_;
  file_descriptor file_;
};

inline std::string read_file(const std::filesystem::path& path, u64 limit = u64{1} << 31) {
  return input_file(path).read_to_end(limit);
}

/// False, with the reason in `errno`, if not all of `bytes` were written.
bool write_all(int descriptor_number, std::span<const std::byte> bytes);

/// An anonymous file for a child process. Unlike a pipe it never fills, so the child cannot block on it.
class memory_file {
public:
  explicit memory_file(std::string_view text = "");

  int get_fd() const { return file_.fd(); }
  std::string read_text() const;

private:
  file_descriptor file_;
};

/// A private directory, which the destructor removes recursively.
class temporary_directory {
public:
  temporary_directory();
  temporary_directory(const temporary_directory&) = delete;
  temporary_directory& operator=(const temporary_directory&) = delete;
  ~temporary_directory();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

private:
  std::filesystem::path path_;
};

/// Throws an input_error that gives `errno` as the reason why `operation` failed on `path`.
[[noreturn]] void throw_file_error(std::string_view operation, const std::filesystem::path& path);

}  // namespace wave64
