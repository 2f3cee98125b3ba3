// The conversions of MTBUF and of MUBUF's format instructions, from the manuals' tables and CLRX.
#pragma once

#include <wave64/tests/models/isa/values/float_formats.h>

namespace wave64::test {

enum class number_format : u8 { unorm, snorm, uscaled, sscaled, uint, sint, floating_point = 7 };

struct buffer_format {
  unsigned data = 4;
  number_format number = number_format::uint;

  /// The bit width of each component, from the lowest bits up.
  const std::vector<unsigned>& get_widths() const;
  unsigned get_byte_count() const;
  bool is_integer() const { return number == number_format::uint || number == number_format::sint; }

  /// Component `n` of `element`, converted for a register of 16 or 32 bits.
  i128 unpack(i128 element, unsigned n, unsigned register_bits) const;
  /// The bits of component `n` for a register's value.
  i128 pack(i128 value, unsigned n, unsigned register_bits) const;
};

/// A random format that the manuals define for a load, or for a store.
buffer_format sample_buffer_format(bool for_store, unsigned max_components);

}  // namespace wave64::test
