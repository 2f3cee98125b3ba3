// The file that backs /dev/kfd and the render node. The program maps regions of it as it would with the kernel driver.
#pragma once

#include <map>
#include <mutex>
#include <span>
#include <sys/types.h>

#include <wave64/platform/os/files.h>
#include <wave64/tlm/lane_types.h>

namespace wave64::kfd {

/// The underlying file is empty and each region is anonymous shared memory, because `ulimit -f` also limits memfd
/// files. Thread-safe.
class shared_file {
public:
  struct region {
    u64 offset = 0;
    std::span<std::byte> bytes;  ///< The simulator's mapping, independent of the program's
  };

  shared_file();

  /// Returns a new descriptor, or a negative errno.
  int open(int flags) const;
  bool matches_descriptor(int descriptor) const;

  /// Returns a zeroed region. `bytes` is a multiple of the page size. Throws ioctl_error.
  region allocate(u64 bytes);
  void release(const region& allocation);
  /// Returns the simulator's mapping of the file range, or null unless one region contains it.
  std::byte* find_mapping(u64 offset, u64 bytes) const;

private:
  file_descriptor file_;
  dev_t device_ = 0;
  ino_t inode_ = 0;
  mutable std::mutex mutex_;
  std::map<u64, std::span<std::byte>> regions_;  ///< By offset
  /// Offset 0 denotes memory that the host cannot access. The first region holds the doorbells, whose offset ROCm 5
  /// rounds down to a multiple of 2^32.
  u64 next_offset_ = u64{1} << 32;
};

/// Returns a descriptor that reads `text`, which is at most one page long, or a negative errno.
int open_text_file(std::string_view text, int flags);

}  // namespace wave64::kfd
