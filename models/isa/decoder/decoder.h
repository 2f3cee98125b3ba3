// Shared declarations for the scalar, vector and memory decoders.
#pragma once

#include <wave64/models/isa/instruction.h>

namespace wave64::isa {

namespace scalar_id {
inline constexpr u16 first_float = 240, inverse_two_pi = 248;
}

constexpr unsigned get_last_float_constant(target t) {
  return scalar_id::inverse_two_pi - (uses_si_encodings(t) ? 1 : 0);
}
/// The bits that the inline constant `id` has in an operand of `type`.
u64 get_inline_constant(unsigned id, operand_type type);

/// The number of sources encoded in a vector ALU instruction's fields.
unsigned count_encoded_sources(const instruction_definition& definition);
/// Whether LLVM's assembly has op_sel for a VOP3 instruction. It omits that of the legacy instructions, and of VOP1,
/// VOP2 and VOPC instructions in VOP3 form.
bool has_op_sel_syntax(const instruction_definition& definition);
/// Image, export or interpolation.
bool is_graphics(const instruction_definition& definition);

struct instruction_bits {
  instruction out;

  const instruction_definition& get_definition() const { return *out.definition; }
  bool has_feature(feature queried) const { return isa::has_feature(out.machine, queried); }
  bool is_si() const { return uses_si_encodings(out.machine); }

  /// Bits of the instruction, with the second dword at 63:32.
  u16 get_field(unsigned high, unsigned low) const { return static_cast<u16>(get_field_u32(high, low)); }
  u8 get_field_u8(unsigned high, unsigned low) const { return static_cast<u8>(get_field_u32(high, low)); }
  u32 get_field_u32(unsigned high, unsigned low) const {
    return static_cast<u32>((u64{out.words[1]} << 32 | out.words[0]) << (63 - high) >> (63 - high + low));
  }
  bool test_bit(unsigned bit_index) const { return get_field_u32(bit_index, bit_index) != 0; }
};

class decoder : public instruction_bits {
public:
  bool valid = true;

  void require(bool condition) { valid = valid && condition; }

  // Each returns an empty operand if `type` is none.
  operand decode_vector_register(unsigned index, operand_type type, bool accumulator = false);
  operand decode_scalar_register(unsigned id, operand_type type);
  /// By its 9-bit number: a scalar register, a constant or a VGPR.
  operand decode_source(unsigned id, operand_type type);
  operand decode_literal(operand_type type);

  void set_result(operand result);
  void set_flag(operand flag);
  /// Makes the result the last source too.
  void tie_result_to_source();
};

void decode_scalar_alu(decoder& d);
void decode_vector_alu(decoder& d, encoding format);
void decode_memory(decoder& d);
void decode_graphics(decoder& d);

}  // namespace wave64::isa
