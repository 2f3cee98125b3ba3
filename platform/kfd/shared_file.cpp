#include <array>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <wave64/platform/kfd/ioctl_error.h>
#include <wave64/platform/kfd/shared_file.h>

namespace wave64::kfd {
namespace {

int duplicate_descriptor(const file_descriptor& file, int flags) {
  const int copy = ::fcntl(file.fd(), (flags & O_CLOEXEC) != 0 ? F_DUPFD_CLOEXEC : F_DUPFD, 0);
  return copy < 0 ? -errno : copy;
}

}  // namespace

shared_file::shared_file() : file_(::memfd_create("wave64-kfd", MFD_CLOEXEC)) {
  struct stat status{};
  if (::fstat(file_.fd(), &status) != 0) throw_file_error("create", "the GPU's device file");
  device_ = status.st_dev;
  inode_ = status.st_ino;
}

int shared_file::open(int flags) const { return duplicate_descriptor(file_, flags); }

bool shared_file::matches_descriptor(int descriptor) const {
  struct stat status{};
  return ::fstat(descriptor, &status) == 0 && status.st_dev == device_ && status.st_ino == inode_;
}

shared_file::region shared_file::allocate(u64 bytes) {
  void* const mapping =
      ::mmap(nullptr, bytes, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  require(mapping != MAP_FAILED, ENOMEM);
  const std::scoped_lock lock(mutex_);
  const region added{next_offset_, {static_cast<std::byte*>(mapping), bytes}};
  next_offset_ += bytes;
  regions_[added.offset] = added.bytes;
  return added;
}

void shared_file::release(const region& allocation) {
  {
    const std::scoped_lock lock(mutex_);
    regions_.erase(allocation.offset);
  }
  ::madvise(allocation.bytes.data(), allocation.bytes.size(), MADV_REMOVE);
  ::munmap(allocation.bytes.data(), allocation.bytes.size());
}

std::byte* shared_file::find_mapping(u64 offset, u64 bytes) const {
  const std::scoped_lock lock(mutex_);
  const auto next = regions_.upper_bound(offset);
  if (next == regions_.begin()) return nullptr;
  const auto& [first, mapping] = *std::prev(next);
  return offset - first < mapping.size() && bytes <= mapping.size() - (offset - first) ? &mapping[offset - first]
                                                                                       : nullptr;
}

/// Uses a pipe, which `ulimit -f` does not limit. It is non-blocking: a concurrent fork can keep the write end open.
int open_text_file(std::string_view text, int flags) {
  if ((flags & O_ACCMODE) != O_RDONLY) return -EACCES;
  std::array<int, 2> pipe_fds{};
  if (::pipe2(pipe_fds.data(), O_CLOEXEC | O_NONBLOCK) != 0) return -errno;
  const file_descriptor reader(pipe_fds[0]);
  const file_descriptor writer(pipe_fds[1]);
  return ::write(writer.fd(), text.data(), text.size()) < 0 ? -errno : duplicate_descriptor(reader, flags);
}

}  // namespace wave64::kfd
