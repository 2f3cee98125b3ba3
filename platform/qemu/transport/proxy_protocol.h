// The messages of QEMU 7.2's x-pci-proxy-dev on a 64-bit host.
#pragma once

#include <array>

#include <wave64/tlm/lane_types.h>

namespace wave64::qemu::proxy {

enum class command : u32 {
  set_memory_map,  ///< Has no reply
  reply,
  write_config,
  read_config,
  write_bar,
  read_bar,
  set_irqfd,  ///< Has no reply
  reset,
};

struct header {
  command type{};
  u32 padding = 0;
  u64 payload_bytes = 0;
};

/// Has one valid entry for each attached file descriptor.
struct memory_map {
  std::array<u64, 8> addresses;
  std::array<u64, 8> sizes;
  std::array<u64, 8> file_offsets;
};

struct config_access {
  u32 offset;
  u32 value;
  u32 size;
};

struct bar_access {
  u64 address;
  u64 value;
  u32 size;
  u8 is_memory;
  std::array<u8, 3> padding{};
};

struct reply {
  header prefix{command::reply, 0, sizeof(u64)};
  u64 value = 0;
};

}  // namespace wave64::qemu::proxy
