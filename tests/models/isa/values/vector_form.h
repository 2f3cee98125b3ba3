// One form of a vector ALU instruction: its encoding, operands and modifiers.
#pragma once

#include <wave64/tests/models/isa/values/vector_reference.h>

namespace wave64::test {

/// A letter of a `lane_reference`'s signature.
struct value_type {
  char letter = 0;

  unsigned get_bit_width() const;
  bool is_float() const { return letter == 'h' || letter == 'f' || letter == 'd'; }
  bool is_signed() const { return letter == 's' || letter == 'i' || letter == 'I'; }
  bool is_pair() const { return letter == 'H' || letter == 'P'; }
  bool is_mask() const { return letter == 'c'; }
};

/// The type that ends a mnemonic, and its width. Widths other than 16 and 64 use the 32-bit letter.
std::pair<unsigned, value_type> parse_mnemonic_type(const std::string& mnemonic);

/// A mnemonic with its reference, whose signature is resolved.
struct vector_operation {
  std::string mnemonic;
  lane_reference reference;
  unsigned width = 32;
  value_type result{};
  bool has_carry = false;
  std::vector<value_type> sources{};
  std::string roles{};  ///< The signature's letters for the sources
  bool packed = false;
  bool mixed = false;

  unsigned get_dword_count(value_type type) const { return (type.get_bit_width() * (packed ? 2 : 1) + 31) / 32; }
  bool uses_floats() const;
};

/// Empty if no reference matches `mnemonic`.
std::optional<vector_operation> find_operation(const std::string& mnemonic, target machine);

enum class form_kind : u8 { e32, e64, vop3p, sdwa, dpp };
enum class source_kind : u8 { vgpr, sgpr, inline_constant, literal };
inline constexpr unsigned select_dword = 6;  ///< SDWA selects: bytes 0 to 3, words 0 and 1, and this

struct source_form {
  source_kind kind = source_kind::vgpr;
  unsigned index = 0;
  i128 constant = 0;  ///< As the operand's registers would hold it
  std::string spelling;
  bool neg = false, abs = false, sext = false;
  unsigned select = select_dword;
};

struct vector_form {
  form_kind kind = form_kind::e32;
  std::vector<source_form> sources;
  unsigned destination = 0;
  unsigned mask_destination = vcc;
  bool clamp = false;
  unsigned omod = 0;
  unsigned op_sel = 0;  ///< Bit 3 is the destination's
  unsigned op_sel_hi = 0, neg_lo = 0, neg_hi = 0;
  unsigned destination_select = select_dword;
  unsigned dst_unused = 0;  ///< Pad, sign-extend or preserve
  unsigned dpp_control = 0, row_mask = 15, bank_mask = 15;
  bool bound_control = false;
};

/// The options that `sample_form` varies.
enum variation : u8 {
  scalar_source = 1 << 0,
  constant_source = 1 << 1,
  sign_variation = 1 << 2,
  clamping = 1 << 3,
  output_scale = 1 << 4,
  half_selects = 1 << 5,  ///< op_sel, and for VOP3P op_sel_hi
};

vector_form sample_form(const vector_operation& operation, target machine, form_kind kind, unsigned variations);
/// Every DPP control of any target.
std::vector<unsigned> get_dpp_controls();
std::string format_assembly(const vector_operation& operation, const vector_form& form);
/// Whether llvm-mc must assemble a result of `sample_form`. It must reject all the others.
bool is_accepted_by_llvm(const vector_operation& operation, const vector_form& form, target machine);

}  // namespace wave64::test
