#pragma once

#include <fcntl.h>
#include <span>
#include <sys/mman.h>
#include <unistd.h>

#include <wave64/platform/os/files.h>

namespace wave64::test {

/// A shared, writable mapping of a range of a file.
class file_mapping {
public:
  file_mapping(int fd, u64 size, u64 file_offset = 0) {
    void* const start = ::mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, static_cast<off_t>(file_offset));
    if (start == MAP_FAILED) throw_file_error("map", "the memory file");
    bytes_ = {static_cast<std::byte*>(start), size};
  }
  file_mapping(file_mapping&& other) noexcept : bytes_(std::exchange(other.bytes_, {})) {}
  ~file_mapping() {
    if (!bytes_.empty()) ::munmap(bytes_.data(), bytes_.size());
  }

  std::span<std::byte> get_bytes() const { return bytes_; }

private:
  std::span<std::byte> bytes_;
};

/// A sparse memfd of `size` bytes.
inline file_descriptor create_memory_file(u64 size, unsigned flags = MFD_ALLOW_SEALING) {
  file_descriptor file(::memfd_create("wave64-test", MFD_CLOEXEC | flags));
  if (file.fd() < 0 || ::ftruncate(file.fd(), static_cast<off_t>(size)) != 0) throw_file_error("create", "a memfd");
  return file;
}

}  // namespace wave64::test
