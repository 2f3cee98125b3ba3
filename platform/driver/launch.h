// Launches a compiled kernel: explicit and hidden arguments, LDS and scratch. See docs/bring-up.md.
#pragma once

#include <wave64/platform/driver/code_object.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The default size of each work-item's stack in a kernel that recurses or calls through pointers.
enum { WAVE64_DEFAULT_STACK_BYTES = 16 * 1024 };

enum wave64_argument_kind { WAVE64_ARGUMENT_BUFFER, WAVE64_ARGUMENT_VALUE, WAVE64_ARGUMENT_LDS };

struct wave64_argument {
  enum wave64_argument_kind kind;
  uint64_t address;
  const void* value;
  size_t bytes;
  /// If nonzero, a vector of three such elements is padded to four, and an inferred layout aligns the value to it.
  uint32_t element_bytes;
};

struct wave64_argument wave64_buffer_argument(uint64_t address);
/// `value` is copied by the launch call.
struct wave64_argument wave64_value_argument(const void* value, size_t bytes);
/// For a `local` pointer: allocates `bytes` in each work-group.
struct wave64_argument wave64_lds_argument(uint32_t bytes);

/// The hidden arguments that point to a language runtime's data. The driver implements none of these services.
enum wave64_service {
  WAVE64_SERVICE_PRINTF_BUFFER,
  WAVE64_SERVICE_HOSTCALL_BUFFER,
  WAVE64_SERVICE_HEAP,
  WAVE64_SERVICE_DEFAULT_QUEUE,
  WAVE64_SERVICE_COMPLETION_ACTION,
  WAVE64_SERVICE_MULTIGRID_SYNC,
  WAVE64_SERVICE_COUNT,
};

/// Each flag disables one check.
enum wave64_launch_flag {
  /// The kernel is correct in a partial work-group, although its metadata does not say so.
  WAVE64_ALLOW_PARTIAL_WORKGROUP = 1,
  /// Missing services and unknown hidden arguments are 0. Unoptimized code lists every service, used or not.
  WAVE64_ALLOW_NULL_SERVICES = 2,
  /// A kernel without metadata gets its arguments in order, each naturally aligned, and no hidden ones.
  WAVE64_ALLOW_INFERRED_LAYOUT = 4,
};

/// Zero-initialize it. Sizes count work-items, and the axes from `dimensions` up are ignored.
struct wave64_launch_config {
  uint32_t dimensions;
  uint32_t grid[3];
  uint32_t workgroup[3];
  uint64_t global_offset[3];
  const struct wave64_argument* arguments;
  uint32_t argument_count;
  /// Receives the arguments, and is in use until the kernel completes. Aligned to `kernarg_alignment` of the kernel.
  struct wave64_memory kernarg;
  size_t kernarg_capacity;
  uint64_t completion_signal;    ///< 0 for none
  uint32_t dynamic_lds_bytes;    ///< LDS that no argument points to: HIP's `extern __shared__`
  uint32_t dynamic_stack_bytes;  ///< 0 selects WAVE64_DEFAULT_STACK_BYTES
  uint32_t flags;                ///< Of `wave64_launch_flag`
  uint64_t services[WAVE64_SERVICE_COUNT];
};

/// Writes the arguments, partitions the queue's scratch memory, and submits an in-order dispatch to an AQL queue. A
/// failed call submits nothing.
enum wave64_result wave64_launch(struct wave64_queue* queue, const struct wave64_kernel* kernel,
                                 const struct wave64_launch_config* config);

/// Writes the arguments and `packet`, for a caller that submits it and provides scratch memory itself. `queue_address`
/// is the GPU address of the queue's descriptor.
enum wave64_result wave64_prepare_launch(const struct wave64_kernel* kernel, const struct wave64_launch_config* config,
                                         uint64_t queue_address, struct wave64_dispatch_packet* packet);

/// An entry of the metadata's `.args`.
struct wave64_parameter {
  struct wave64_bytes kind;  ///< by_value, global_buffer, hidden_block_count_x, ...
  struct wave64_bytes name;
  struct wave64_bytes type_name;
  uint32_t offset;
  uint32_t size;
  uint32_t pointee_alignment;
};

/// The sizes saturate at UINT32_MAX.
struct wave64_launch_layout {
  uint32_t kernarg_bytes;
  uint32_t lds_bytes;      ///< For each work-group
  uint32_t scratch_bytes;  ///< For each work-item
  // After an argument's or a service's error: the parameter, and the index of the explicit argument.
  struct wave64_parameter error_parameter;
  uint32_t error_index;
};

/// Checks the geometry and the arguments, and computes the sizes. It ignores `config->kernarg`.
enum wave64_result wave64_check_launch(const struct wave64_kernel* kernel, const struct wave64_launch_config* config,
                                       struct wave64_launch_layout* layout);

#ifdef __cplusplus
}
#endif
