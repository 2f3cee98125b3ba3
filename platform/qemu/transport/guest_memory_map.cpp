#include <algorithm>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <wave64/platform/os/files.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/platform/qemu/transport/guest_memory_map.h>

namespace wave64::qemu {
namespace {

using file_identity = std::pair<dev_t, ino_t>;

struct stat get_file_status(int fd) {
  struct stat status{};
  if (::fstat(fd, &status) != 0) throw_file_error("examine", "the memory file");
  return status;
}

file_identity get_file_identity(int fd) {
  const struct stat status = get_file_status(fd);
  return {status.st_dev, status.st_ino};
}

bool is_bar_file(const pci_function& function, int fd) {
  for (unsigned index = 0; index < pci_function::bar_count; ++index) {
    const int bar_fd = function.get_bar(index).memory_fd;
    if (bar_fd >= 0 && get_file_identity(bar_fd) == get_file_identity(fd)) return true;
  }
  return false;
}

/// An access beyond the end of a mapped file raises SIGBUS, so the file must cover the range now and later.
void check_file_covers_range(int fd, const guest_memory_range& range) {
  ::fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK);
  const int seals = ::fcntl(fd, F_GET_SEALS);
  if (seals < 0 || (seals & F_SEAL_SHRINK) == 0)
    throw input_error("the file does not support F_SEAL_SHRINK; expected a memory-backend-memfd with seal=on");
  const auto file_bytes = static_cast<u64>(get_file_status(fd).st_size);
  if (range.file_offset > file_bytes || range.size > file_bytes - range.file_offset)
    throw input_error("the range at file offset {:#x} exceeds the file size {:#x}", range.file_offset, file_bytes);
}

}  // namespace

struct guest_memory_map::mapping {
  mapping(pci_function& owner, const guest_memory_region& region)
      : function(owner), range(region.range), file(get_file_identity(region.fd)) {
    const u64 page_offset = range.file_offset % static_cast<u64>(::getpagesize());
    void* const start = ::mmap(nullptr, page_offset + range.size, PROT_READ | (range.is_writable ? PROT_WRITE : 0),
                               MAP_SHARED, region.fd, static_cast<off_t>(range.file_offset - page_offset));
    if (start == MAP_FAILED) throw_file_error("map", "the memory file");
    pages = {static_cast<std::byte*>(start), page_offset + range.size};
    if (!function.map_guest_memory(range.address, pages.subspan(page_offset), range.is_writable)) {
      ::munmap(pages.data(), pages.size());
      throw input_error("the range overlaps a mapped one, or exceeds the device's address space");
    }
  }
  mapping(const mapping&) = delete;
  mapping& operator=(const mapping&) = delete;
  ~mapping() {
    function.unmap_guest_memory(range.address, range.size);
    ::munmap(pages.data(), pages.size());
  }

  bool matches(const guest_memory_region& region) const {
    return range == region.range && file == get_file_identity(region.fd);
  }

  pci_function& function;
  guest_memory_range range;
  file_identity file;
  std::span<std::byte> pages;
};

guest_memory_map::guest_memory_map(pci_function& function) : function_(function) {}

guest_memory_map::~guest_memory_map() = default;

void guest_memory_map::map_region(const guest_memory_region& region) {
  const guest_memory_range& range = region.range;
  with_error_context(fmt::format("cannot map {:#x} bytes of guest memory at {:#x}", range.size, range.address), [&] {
    if (is_bar_file(function_, region.fd)) return;
    if (range.size == 0 || range.size > ~range.address) throw input_error("the range is empty or wraps around");
    u64 available_bytes = max_total_bytes;
    for (const mapping& existing : mappings_) available_bytes -= existing.range.size;
    if (mappings_.size() == max_mapping_count || range.size > available_bytes)
      throw input_error("the limit is {} mappings with {} GiB in total", max_mapping_count, max_total_bytes >> 30);
    check_file_covers_range(region.fd, range);
    mappings_.emplace_back(function_, region);
  });
}

bool guest_memory_map::has_overlap(u64 address, u64 size) const {
  return std::ranges::any_of(mappings_,
                             [&](const mapping& existing) { return existing.range.overlaps(address, size); });
}

void guest_memory_map::unmap_range(u64 address, u64 size) {
  mappings_.remove_if([&](const mapping& existing) { return existing.range.overlaps(address, size); });
}

void guest_memory_map::unmap_all() { mappings_.clear(); }

void guest_memory_map::replace_regions(std::span<const guest_memory_region> regions) {
  mappings_.remove_if([&](const mapping& existing) {
    return std::ranges::none_of(regions, [&](const guest_memory_region& region) { return existing.matches(region); });
  });
  for (const guest_memory_region& region : regions) {
    if (std::ranges::none_of(mappings_, [&](const mapping& existing) { return existing.matches(region); }))
      map_region(region);
  }
}

}  // namespace wave64::qemu
