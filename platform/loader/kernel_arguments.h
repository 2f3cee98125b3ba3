// Builds a launch's kernarg segment and dispatch packet with the driver, and explains why it rejects one.
#pragma once

#include <variant>

#include <wave64/platform/loader/kernel.h>

namespace wave64 {

inline constexpr u32 max_kernarg_bytes = WAVE64_MAX_KERNARG_BYTES;

struct pointer_argument {
  u64 address = 0;
};
struct value_argument {
  std::vector<std::byte> bytes;
  u32 element_size = 1;
};
struct lds_argument {
  u32 bytes = 0;
};
using kernel_argument = std::variant<pointer_argument, value_argument, lds_argument>;

/// In work-items.
struct launch_geometry {
  unsigned dimension_count = 1;
  std::array<u32, 3> grid{1, 1, 1};
  std::array<u32, 3> workgroup{1, 1, 1};
  std::array<u64, 3> offset{};
  u32 dynamic_lds = 0;                   ///< Bytes that no argument points to: HIP's `extern __shared__`
  bool allow_partial_workgroup = false;  ///< Even if the kernel is not known to support one

  bool has_partial_workgroups() const;
};

struct packed_launch {
  std::vector<std::byte> kernarg;
  wave64_dispatch_packet packet{};  ///< For an image and a kernarg segment at address 0
};

/// Throws an input_error if the arguments or the work-group do not match the kernel. A kernel without metadata gets
/// its arguments in order, each aligned to its element's size. The pointers to a runtime's services are null,
/// since compilers list them whether or not the kernel uses them.
packed_launch pack_launch(const kernel& code, const launch_geometry& geometry,
                          const std::vector<kernel_argument>& arguments, u64 queue_address = 0);

}  // namespace wave64
