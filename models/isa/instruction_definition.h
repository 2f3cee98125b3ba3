// The single definition of an instruction. The decoder, disassembler, executor and docs all read it.
#pragma once

#include <array>
#include <string>

#include <wave64/models/isa/operation_kind.h>
#include <wave64/models/isa/target.h>

namespace wave64::isa {

enum class encoding : u8 {
  sop2,
  sopk,
  sop1,
  sopc,
  sopp,
  smem,
  vop2,
  vop1,
  vopc,
  vop3,
  vop3p,
  ds,
  flat,
  scratch,
  global,
  mubuf,
  mtbuf,
  mimg,
  exp,
  vintrp,
};
inline constexpr unsigned encoding_count = static_cast<unsigned>(encoding::vintrp) + 1;

constexpr bool is_scalar(encoding e) { return e <= encoding::smem; }
constexpr bool is_vector_alu(encoding e) { return e >= encoding::vop2 && e <= encoding::vop3p; }

/// There are two families of encodings, SI and the later VI.
constexpr bool uses_si_encodings(target t) { return !has_feature(t, feature::gfx8_instructions); }

/// An instruction's opcode in each family of encodings, and the features that decide whether a target has it.
struct opcodes {
  int si = 0;
  int vi = si;
  feature_set required_features{};
  feature_set excluded_features{};
  bool vop2_on_si = false;  ///< VI moved it from VOP2 to VOP3

  constexpr opcodes with(feature_set required) const {
    return {si, vi, required_features + required, excluded_features, vop2_on_si};
  }
  constexpr opcodes without(feature_set excluded) const {
    return {si, vi, required_features, excluded_features + excluded, vop2_on_si};
  }
  constexpr opcodes offset_by(int offset) const {
    return {si + offset, vi + offset, required_features, excluded_features, vop2_on_si};
  }

  constexpr bool supports_target(target t) const {
    const feature_set features = get_features(t);
    return features.contains_all(required_features) && !features.contains_any(excluded_features);
  }
  constexpr int get_opcode(target t) const { return uses_si_encodings(t) ? si : vi; }
};
constexpr opcodes with_feature(feature required, int opcode) { return {opcode, opcode, required}; }
constexpr opcodes gfx8(int opcode) { return with_feature(feature::gfx8_instructions, opcode); }
constexpr opcodes gfx9(int opcode) { return with_feature(feature::gfx9_instructions, opcode); }
constexpr opcodes gfx90a(int opcode) { return with_feature(feature::gfx90a_instructions, opcode); }
constexpr opcodes gfx940(int opcode) { return with_feature(feature::gfx940_instructions, opcode); }
constexpr opcodes gfx7_only(int opcode) { return opcodes{opcode}.without(feature::gfx8_instructions); }
constexpr opcodes gfx8_only(int opcode) { return gfx8(opcode).without(feature::gfx9_instructions); }
constexpr opcodes vop2_on_gfx7(int si, int vi) { return {si, vi, {}, {}, true}; }

enum class number : u8 { none, unsigned_integer, signed_integer, real, condition };

struct operand_type {
  number kind = number::none;
  u16 bits = 0;     ///< Of one element. A condition has 64, or 1 if it is SCC
  u8 elements = 1;  ///< More for packed and matrix operands

  constexpr explicit operator bool() const { return kind != number::none; }
  constexpr unsigned dwords() const { return (unsigned{bits} * elements + 31) / 32; }
  constexpr bool is_real() const { return kind == number::real; }
  constexpr bool operator==(const operand_type& other) const {
    return kind == other.kind && bits == other.bits && elements == other.elements;
  }
};
constexpr operand_type make_untyped(unsigned dword_count) {
  return dword_count == 0 ? operand_type{} : operand_type{number::unsigned_integer, static_cast<u16>(32 * dword_count)};
}

/// Properties that distinguish an instruction from the default for its encoding.
enum trait : u64 {
  excluded = 1ULL << 0,  ///< Decodes, but raises a fault that names it

  // Operands
  accumulates = 1ULL << 1,     ///< The destination is also the last source
  literal_second = 1ULL << 2,  ///< The second source is the dword after the instruction
  literal_third = 1ULL << 3,
  scalar_result = 1ULL << 4,  ///< A vector instruction that writes an SGPR
  writes_exec = 1ULL << 5,
  reads_vcc = 1ULL << 6,
  from_accumulator = 1ULL << 7,  ///< The source is an AccVGPR
  to_accumulator = 1ULL << 8,
  swaps = 1ULL << 9,  ///< Source and destination are both read and written

  // Forms
  no_vop3 = 1ULL << 10,
  no_sdwa = 1ULL << 11,
  no_dpp = 1ULL << 12,
  has_op_sel = 1ULL << 13,
  float_modifiers = 1ULL << 14,       ///< Takes neg and abs although its sources are not floating point
  packed = 1ULL << 15,                ///< The function is that of one element, and applies to both
  mixed = 1ULL << 16,                 ///< Each source is f32 or f16, as selected by op_sel_hi
  preserves_other_half = 1ULL << 17,  ///< From gfx9 on, a 16-bit result does not zero the rest of its register
  to_high_half = 1ULL << 18,
  writes_indexed = 1ULL << 31,  ///< M0 offsets its scalar destination

  // MODE
  ignores_input_denormal_mode = 1ULL << 19,
  ignores_output_denormal_mode = 1ULL << 20,
  ignores_denormal_mode = ignores_input_denormal_mode | ignores_output_denormal_mode,
  selects_min_max = 1ULL << 21,  ///< Follows the denormal mode only with `feature::min_max_denormal_mode`
  ignores_rounding_mode = 1ULL << 22,
  follows_rounding_mode = 1ULL << 23,  ///< Although its result is an integer
  forces_output_flush = 1ULL << 29,    ///< Runs as if MODE flushed output denormals, which also enables OMOD

  // Implicit register operands
  reads_scc = 1ULL << 24,
  reads_exec = 1ULL << 25,
  reads_m0 = 1ULL << 26,
  writes_m0 = 1ULL << 27,

  no_result_select = 1ULL << 28,     ///< SDWA has a source select only
  selects_result_byte = 1ULL << 30,  ///< By bits 3:2 of op_sel

  // Hazards
  transcendental = 1ULL << 32,
  sums_products = 1ULL << 33,  ///< A dot product
  f64_multiply_add = 1ULL << 34,
  enters_whole_wave_mode = 1ULL << 35,  ///< If its source is a constant with all bits set

  // Assembly syntax
  has_branch_offset = 1ULL << 36,
  has_optional_immediate = 1ULL << 37,  ///< Printed unless it is 0
  has_f16_attribute = 1ULL << 38,       ///< An interpolation with the `high` modifier and no suffix
};

/// Issue cost, as a fraction of the full rate.
enum class cost_class : u8 { scalar, full_rate, half_rate, quarter_rate, double_precision, matrix, memory };

enum class half_select : u8 { none, low, high };
constexpr u32 get_half_mask(half_select half) {
  return half == half_select::none ? 0 : half == half_select::low ? 0x0000ffff : 0xffff0000;
}

/// The access of a memory instruction.
struct memory_form {
  lane_access access;
  bool sign_extends = false;
  half_select half = half_select::none;  ///< The register half that a D16 form accesses
  u8 component_count = 0;                ///< Of a format conversion
  u16 offset_unit = 0;                   ///< The unit in bytes of a DS instruction's offsets, if it has two
  bool to_lds = false;
};

struct matrix_shape {
  u8 size = 0;  ///< M and N
  u8 depth = 0;
  u8 block_count = 0;
};

enum class matrix_input : u8 { f64, f32, xf32, f16, bf16, i8, fp8, bf8 };

/// The fence that a cache invalidation or write-back is equivalent to.
struct fence_form {
  memory_order order = memory_order::relaxed;
  memory_scope scope = memory_scope::work_item;
  bool has_scope_bits = false;  ///< With `feature::scope_bits`, SC0 and SC1 replace `scope`
};

struct operand_types {
  operand_type result;
  operand_type flag;  ///< A second result: a carry, or SCC
  std::array<operand_type, 3> sources{};
};

struct instruction_definition : operand_types {
  std::string mnemonic;
  unsigned index = 0;  ///< In `get_all_definitions`
  encoding format = encoding::sopp;
  operation_kind operation = operation_kind::none;
  cost_class cost = cost_class::full_rate;
  opcodes codes;
  u64 traits = 0;
  memory_form memory;
  fence_form fence;
  matrix_shape matrix;
  std::array<matrix_input, 2> matrix_inputs{};  ///< Of A and B

  bool has(u64 trait_mask) const { return (traits & trait_mask) != 0; }
  encoding get_encoding(target t) const { return codes.vop2_on_si && uses_si_encodings(t) ? encoding::vop2 : format; }

  instruction_definition& with_traits(u64 extra_traits) {
    traits |= extra_traits;
    return *this;
  }
  instruction_definition& with_cost(cost_class c) {
    cost = c;
    return *this;
  }
  instruction_definition& with_operation(operation_kind kind) {
    operation = kind;
    return *this;
  }
};

}  // namespace wave64::isa
