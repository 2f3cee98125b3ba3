// Passes an untrusted file through the C driver's loader and launch preparation, for a test and a fuzzer.
#pragma once

#include <new>
#include <string_view>
#include <sys/mman.h>
#include <unistd.h>

#include <wave64/platform/driver/launch.h>

namespace wave64::test {

/// Zeroed memory that ends at an inaccessible page, so that an overrun is a crash without a sanitizer too.
class guarded_buffer {
public:
  explicit guarded_buffer(std::size_t size) : size_(size) {
    const auto page_bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    const std::size_t accessible_bytes = (size + page_bytes - 1) / page_bytes * page_bytes;
    mapping_bytes_ = accessible_bytes + page_bytes;
    mapping_ = mmap(nullptr, mapping_bytes_, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (mapping_ == MAP_FAILED || mprotect(mapping_, accessible_bytes, PROT_READ | PROT_WRITE) != 0)
      throw std::bad_alloc();
    end_ = static_cast<char*>(mapping_) + accessible_bytes;
  }
  ~guarded_buffer() { munmap(mapping_, mapping_bytes_); }
  guarded_buffer(const guarded_buffer&) = delete;
  guarded_buffer& operator=(const guarded_buffer&) = delete;

  char* data() const { return end_ - size_; }

private:
  std::size_t size_;
  std::size_t mapping_bytes_;
  void* mapping_;
  char* end_;
};

/// Returns the first failure. The kernel is given a buffer, LDS and a 4-byte value.
inline wave64_result load_with_driver(std::string_view bytes, const char* kernel_name) {
  const guarded_buffer file(bytes.size());
  bytes.copy(file.data(), bytes.size());
  wave64_code code;
  if (const wave64_result result = wave64_code_open(&code, file.data(), bytes.size()); result != WAVE64_OK)
    return result;
  // A larger image is legal, and would only cost time.
  if (code.image_bytes < 1 << 24) wave64_code_write_image(&code, {guarded_buffer(code.image_bytes).data(), 0x10000});
  wave64_kernel kernel;
  if (const wave64_result result = wave64_code_find_kernel(&code, kernel_name, &kernel); result != WAVE64_OK)
    return result;
  kernel.is_loaded = true;

  const uint32_t value = 1;
  const wave64_argument arguments[] = {wave64_buffer_argument(64), wave64_lds_argument(16),
                                       wave64_value_argument(&value, sizeof value)};
  wave64_launch_config config{};
  config.dimensions = config.grid[0] = config.workgroup[0] = 1;
  config.arguments = arguments;
  config.argument_count = 3;
  config.flags = WAVE64_ALLOW_INFERRED_LAYOUT;
  wave64_launch_layout layout;
  if (const wave64_result result = wave64_check_launch(&kernel, &config, &layout); result != WAVE64_OK) return result;
  const guarded_buffer kernarg(layout.kernarg_bytes);
  config.kernarg.pointer = kernarg.data();
  config.kernarg_capacity = layout.kernarg_bytes;
  wave64_dispatch_packet packet;
  return wave64_prepare_launch(&kernel, &config, 0, &packet);
}

}  // namespace wave64::test
