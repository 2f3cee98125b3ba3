// The messages of vfio-user, which QEMU specifies in docs/interop/vfio-user.rst. <linux/vfio.h> has the flags, the
// indices, `vfio_region_info` and `vfio_irq_info`.
#pragma once

#include <linux/vfio.h>
#include <vector>

#include <wave64/tlm/lane_types.h>

namespace wave64::qemu::vfio_user {

enum class command : u16 {
  version = 1,
  dma_map = 2,
  dma_unmap = 3,
  get_device_info = 4,
  get_region_info = 5,
  get_irq_info = 7,
  set_irqs = 8,
  region_read = 9,
  region_write = 10,
  reset = 13,
};

inline constexpr u32 message_type_mask = 0xf;
inline constexpr u32 reply_type = 1;
inline constexpr u32 no_reply_flag = 1 << 4;
inline constexpr u32 error_flag = 1 << 5;
inline constexpr u32 dma_map_by_mmap_flag = 1 << 2;
/// The specification's default for `max_data_xfer_size`.
inline constexpr u32 max_transfer_bytes = 1 << 20;

struct header {
  u16 message_id = 0;
  command type = command::version;
  u32 message_bytes = sizeof(header);
  u32 flags = 0;
  u32 error_number = 0;
};

/// Optionally followed by JSON and a null character.
struct version {
  u16 major_version = 0;
  u16 minor_version = 0;
};

struct dma_map {
  u32 argsz = sizeof(dma_map);
  u32 flags = 0;
  u64 file_offset = 0;
  u64 address = 0;
  u64 size = 0;
};

struct dma_unmap {
  u32 argsz = sizeof(dma_unmap);
  u32 flags = 0;
  u64 address = 0;
  u64 size = 0;
};

struct device_info {
  u32 argsz = sizeof(device_info);
  u32 flags = 0;
  u32 region_count = 0;
  u32 irq_index_count = 0;
};

struct irq_set {
  u32 argsz = sizeof(irq_set);
  u32 flags = 0;
  u32 index = 0;
  u32 start = 0;
  u32 count = 0;
};

/// Followed by the data in a write request and in a read reply.
struct region_access {
  u64 offset = 0;
  u32 region_index = 0;
  u32 byte_count = 0;
};

/// Returns the size of the message that starts with `header_bytes`. Throws an input_error if it is out of range.
std::size_t get_message_bytes(std::span<const std::byte> header_bytes);

struct negotiation_result {
  std::vector<std::byte> reply_payload;
  bool client_accepts_fds = true;
};

/// Throws an input_error if the client's version message is malformed or incompatible.
negotiation_result negotiate_version(std::span<const std::byte> payload);

}  // namespace wave64::qemu::vfio_user
