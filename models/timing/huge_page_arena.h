// Huge-page host memory for caches and payloads, which in a full GPU far exceed the host's TLB reach with 4 KiB pages.
#pragma once

#include <memory_resource>
#include <sys/mman.h>

namespace wave64 {

class huge_page_resource final : public std::pmr::memory_resource {
public:
  static constexpr std::size_t page_bytes = 2 << 20;

private:
  void* do_allocate(std::size_t bytes, std::size_t /*alignment*/) override {
    void* const start = std::pmr::new_delete_resource()->allocate(bytes, page_bytes);
    madvise(start, bytes, MADV_HUGEPAGE);
    return start;
  }
  void do_deallocate(void* start, std::size_t bytes, std::size_t /*alignment*/) override {
    std::pmr::new_delete_resource()->deallocate(start, bytes, page_bytes);
  }
  bool do_is_equal(const memory_resource& other) const noexcept override { return this == &other; }
};

/// Frees memory only on destruction.
struct huge_page_arena {
  huge_page_resource pages;
  std::pmr::monotonic_buffer_resource memory{huge_page_resource::page_bytes, &pages};

  /// Allocates storage for trivial types. The host commits each page on first access.
  template <class T>
  T* allocate_uninitialised(std::size_t count) {
    return static_cast<T*>(memory.allocate(count * sizeof(T), alignof(T)));
  }
};

}  // namespace wave64
