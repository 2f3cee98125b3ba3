// A decoded instruction, and its operands.
#pragma once

#include <optional>
#include <vector>

#include <wave64/models/isa/instruction_definition.h>

namespace wave64::isa {

/// Scalar operand numbers, as instructions encode them.
namespace scalar_id {
inline constexpr u16 vcc = 106, m0 = 124, exec = 126, zero = 128;
inline constexpr u16 shared_base = 235, private_limit = 238, pops_exiting_wave_id = 239;
inline constexpr u16 sdwa = 249, dpp = 250, vccz = 251, execz = 252, scc = 253, lds_direct = 254, literal = 255;
constexpr u16 flat_scratch(target t) { return uses_si_encodings(t) ? 104 : 102; }
constexpr u16 get_first_trap_temporary(target t) { return has_feature(t, feature::trap_address_sgprs) ? 112 : 108; }
}  // namespace scalar_id

enum class operand_kind : u8 {
  none,
  vector,       ///< VGPRs
  accumulator,  ///< AccVGPRs
  scalar,       ///< SGPRs, or another register with a scalar operand number
  condition,    ///< SCC, or a lane mask in VCC or an SGPR pair
  constant,     ///< Inline or literal
};

enum class direction : u8 { read = 1, write = 2, read_write = 3 };

/// The byte or word of a dword that SDWA selects.
enum class sdwa_select : u8 { byte0, byte1, byte2, byte3, word0, word1, dword };
enum class unused_bits : u8 { pad, sign_extend, preserve };

struct operand {
  operand_kind kind = operand_kind::none;
  direction access = direction::read;
  operand_type type;
  /// The first register. For a scalar, condition or constant this is its scalar operand number.
  u16 index = 0;
  bool implicit = false;  ///< Not written in assembly
  bool neg = false;
  bool abs = false;
  bool sext = false;
  sdwa_select select = sdwa_select::dword;
  u64 value = 0;  ///< A constant's bits, in the operand's type

  explicit operator bool() const { return kind != operand_kind::none; }
  unsigned dwords() const { return type.dwords(); }
  unsigned bytes() const { return (unsigned{type.bits} * type.elements + 7) / 8; }
  bool has_lanes() const { return kind == operand_kind::vector || kind == operand_kind::accumulator; }
};

enum class vector_form : u8 { plain, vop3, sdwa, dpp };

struct vector_modifiers {
  vector_form form = vector_form::plain;
  bool clamp = false;
  u8 omod = 0;
  u8 op_sel = 0;  ///< Bit n for source n, bit 3 for the destination
  u8 op_sel_hi = 0;
  u8 neg_lo = 0;
  u8 neg_hi = 0;
  unused_bits dst_unused = unused_bits::pad;
  u16 dpp_control = 0;
  u8 row_mask = 0;
  u8 bank_mask = 0;
  bool bound_control = false;
  u8 cbsz = 0, abid = 0, blgp = 0;
};

struct memory_modifiers {
  i32 offset = 0;  ///< As encoded: SMRD counts in dwords, and DS has offset1 in bits 15:8
  bool has_offset = true;
  cache_policy cache;
  bool gds = false, lds = false, tfe = false;
  bool offen = false, idxen = false, addr64 = false;
  u8 data_format = 0, number_format = 0;
};

struct instruction {
  const instruction_definition* definition = nullptr;
  target machine = target::gfx900;
  std::array<u32, 2> words{};
  u8 dwords = 1;

  operand result;
  operand flag;  ///< A second result: a carry, or SCC
  /// Memory instructions have the address first and then the data. Then come: DS, the second data; SMEM, the offset
  /// register; FLAT, the scalar address; buffers, the resource and the offset register.
  std::array<operand, 4> sources;
  u16 immediate = 0;  ///< SOPK and SOPP
  vector_modifiers vector;
  memory_modifiers memory;

  /// Results first, then sources. A register that is both appears once. EXEC's gating of lanes is not an operand.
  std::vector<operand> operands() const;
};

/// The size in dwords of the instruction that starts with `word`.
unsigned get_instruction_dword_count(target t, u32 word);

/// Empty if `code` does not start with a complete instruction of `t`.
std::optional<instruction> decode(target t, array_view<const u32> code);

}  // namespace wave64::isa
