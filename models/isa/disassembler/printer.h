// Shared declarations for the scalar, vector, memory and graphics printers.
#pragma once

#include <wave64/models/isa/decoder/decoder.h>

namespace wave64::isa {

class printer : public instruction_bits {
public:
  explicit printer(const instruction& decoded) : instruction_bits{decoded}, text(decoded.definition->mnemonic) {}

  std::string text;

  /// Appends an operand, with the comma before it.
  void append_operand(std::string_view token);
  /// Appends nothing for an absent or implicit operand.
  void append_operand(const operand& asm_operand);
  void append_operand_or_off(const operand& asm_operand);

  /// Appends a modifier.
  void append_modifier(std::string_view token, bool is_present = true);
  /// `name:value`, unless the value is 0.
  void append_numeric_modifier(std::string_view name, i64 value);
  void append_cache_modifiers(cache_policy cache);
  void append_clamp_and_omod();

  /// With neg, abs and sext.
  std::string format_operand(const operand& asm_operand) const;
  /// By value if an inline constant has these bits, and else in hexadecimal.
  std::string format_dword(u32 bits) const;

private:
  std::string format_constant(const operand& constant) const;
  std::string format_scalar_register(unsigned first, unsigned dword_count) const;

  bool has_operand_ = false;
};

void print_scalar_alu(printer& p);
void print_vector_alu(printer& p);
void print_memory(printer& p);
void print_graphics(printer& p);

}  // namespace wave64::isa
