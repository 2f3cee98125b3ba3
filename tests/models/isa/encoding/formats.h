// The instruction formats as the ISA manuals specify them, written independently of the decoder.
#pragma once

#include <random>
#include <string_view>
#include <vector>

#include <wave64/models/isa/target.h>

namespace wave64::test {

/// Selects the distribution of a field's random values.
enum class field_kind : u8 { bits, vector_register, scalar_register, source, literal, sdwa_select, sdwa_unused };

struct format_field {
  unsigned high, low;  ///< The second dword is at 63:32
  field_kind kind = field_kind::bits;
};

struct instruction_format {
  std::string_view name;
  u64 fixed_bits;
  unsigned opcode_low;
  unsigned opcode_count;
  std::vector<format_field> fields;
  /// Initial field values, of which at least one is likely to be valid for each opcode.
  std::vector<u64> seed_values{0};

  u64 encode_opcode(unsigned opcode) const { return fixed_bits | u64{opcode} << opcode_low; }
  /// `bits` with a random value in a random field.
  u64 mutate_bits(u64 bits, std::mt19937_64& random) const;
};

std::vector<instruction_format> get_formats(isa::target t);

}  // namespace wave64::test
