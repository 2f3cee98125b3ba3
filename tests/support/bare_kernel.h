// A kernel without a code object.
#pragma once

#include <cstring>

#include <wave64/platform/machine.h>
#include <wave64/tests/support/assemble.h>

namespace wave64::test {

inline constexpr u32 code_permissions = WAVE64_MAP_READ | WAVE64_MAP_EXECUTE;
inline constexpr u64 bare_entry_offset = 256;

/// Writes a descriptor and the assembled code into `memory`, and returns a packet for one wave of it. The wave has
/// the scratch buffer's descriptor in s[0:3], the kernarg address in s[4:5] and its scratch offset in s6.
inline wave64_dispatch_packet load_bare_kernel(const device_buffer& memory, const std::string& gfx900_assembly,
                                               u64 kernarg_address = 0, u32 scratch_bytes = 0) {
  const kernel_descriptor descriptor{
      .entry_offset = bare_entry_offset, .rsrc1 = 1 << 6, .rsrc2 = 6 << 1 | 1, .code_properties = 1 << 3 | 1};
  const std::vector<u32> code = assemble(isa::target::gfx900, gfx900_assembly);
  std::memcpy(memory.bytes.data(), &descriptor, sizeof descriptor);
  std::memcpy(&memory.bytes[bare_entry_offset], code.data(), sizeof(u32) * code.size());
  const u16 header = WAVE64_PACKET_DISPATCH | WAVE64_HEADER_IN_ORDER;
  return {header, 1, {wave_size}, 0, {wave_size}, scratch_bytes, 0, memory.address, kernarg_address, 0, 0};
}

}  // namespace wave64::test
