// The data formats of typed buffer accesses.
#pragma once

#include <wave64/models/execution/interpreter/buffer_resource.h>
#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

enum class number_format : u8 { unorm, snorm, uscaled, sscaled, uint, sint, reserved, floating_point };

struct buffer_format {
  std::array<u8, 4> widths;  ///< Of x, y, z and w, starting at bit 0
  number_format numeric_format;

  unsigned get_first_bit(unsigned component) const {
    unsigned bits = 0;
    for (unsigned n = 0; n < widths.size(); ++n) bits += n < component ? widths[n] : 0U;
    return bits;
  }
  unsigned get_byte_count() const { return get_first_bit(4) / 8; }
};

/// MTBUF encodes the format in the instruction, and MUBUF uses that of `resource`.
buffer_format get_buffer_format(const instruction& decoded, const buffer_resource& resource);

/// Converts the request's `write_data` from register values to the memory format.
void add_format_packing(micro_op_builder& builder);
/// The inverse conversion, on `read_data`.
void add_format_unpacking(micro_op_builder& builder);

}  // namespace wave64::isa
