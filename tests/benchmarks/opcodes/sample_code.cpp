#include <wave64/models/isa/table.h>
#include <wave64/tests/benchmarks/opcodes/sample_code.h>

namespace wave64::test {
namespace {

using isa::encoding;
using isa::target;

// v0 to v7 are sources, v[8:9] is a pointer, v10 an offset and v12 an exponent. s[4:7] is a buffer. Results start at
// v16 and s20.
constexpr u32 pointer = 8, offset = 10, exponent = 12, vgpr = 256;

struct sample_encoder {
  const isa::instruction_definition& definition;
  target t;
  u32 copy_index;
  bool is_si = isa::uses_si_encodings(t);
  u32 opcode = static_cast<u32>(definition.codes.get_opcode(t));
  u32 result = definition.result.dwords() > 4 ? 32 : 16 + 4 * (copy_index % 4);
  u32 scalar_result = definition.result.dwords() > 4 ? 32 : 20 + 4 * (copy_index % 4);
  u32 destination = definition.has(isa::scalar_result) ? scalar_result : result;

  u32 encode_source(unsigned n) const {
    if (n == 1 && definition.mnemonic.starts_with("v_ldexp")) return vgpr + exponent;
    const bool is_scalar = definition.sources.at(n).kind == isa::number::condition ||
                           (definition.has(isa::no_vop3) && (n == 1 || !definition.has(isa::scalar_result)));
    return !definition.sources.at(n) ? 0 : is_scalar ? 8 : vgpr + 2 * n;
  }
  u32 encode_vop3_sources() const {
    return encode_source(0) | encode_source(1) << 9 | (definition.has(isa::accumulates) ? 0 : encode_source(2) << 18);
  }

  u32 encode_short_vector(u32 first) const {
    switch (definition.get_encoding(t)) {
    case encoding::vop1: return 0x7e000000 | destination << 17 | opcode << 9 | first;
    case encoding::vopc: return 0x7c000000 | opcode << 17 | 2 << 9 | first;
    default: return opcode << 25 | destination << 17 | 2 << 9 | first;
    }
  }

  std::vector<u32> encode_flat(u32 space, u32 address) const {
    return {0xdc010000 | opcode << 18 | space << 14, address | (space != 0 ? 0x7fU << 16 : 0) | result << 24};
  }

  std::vector<u32> encode_plain() const {
    constexpr u32 literal = 0x3c003c00;
    switch (definition.get_encoding(t)) {
    case encoding::sop2: return {0x80000000 | opcode << 23 | scalar_result << 16 | 10 << 8 | 8};
    case encoding::sopk:
      return {0xb0000000 | opcode << 23 | scalar_result << 16 |
                  (definition.mnemonic.find("reg") != std::string::npos ? 3 : 0),
              0};
    case encoding::sop1: return {0xbe800000 | scalar_result << 16 | opcode << 8 | 8};
    case encoding::sopc: return {0xbf000000 | opcode << 16 | 8};
    case encoding::sopp: return {0xbf800000 | opcode << 16};
    case encoding::smem:
      return {0xc0030000 | opcode << 18 | scalar_result << 6 | (definition.sources[0].dwords() == 4 ? 2 : 0), 0};
    case encoding::vop3:
      return {0xd0000000 | opcode << (is_si ? 17 : 16) | (definition.flag ? scalar_result << 8 : 0) | destination,
              encode_vop3_sources()};
    case encoding::vop3p:
      if (definition.matrix.size != 0)  // One byte of v2 is a NaN as an 8-bit float
        return {0xd3808000 | opcode << 16 | result, vgpr | (vgpr + 4) << 9 | (vgpr + result) << 18};
      return {0xd3804000 | opcode << 16 | result, encode_vop3_sources() | 3U << 27};
    case encoding::ds: return {0xd8000000 | opcode << (is_si ? 18 : 17), offset | 2 << 16 | result << 24};
    case encoding::flat: return encode_flat(0, pointer);
    case encoding::scratch: return encode_flat(1, 11);
    case encoding::global: return encode_flat(2, pointer);
    case encoding::mubuf:
      return {0xe0001000 | opcode << 18 | (definition.memory.to_lds ? 1U << 16 : 0),
              offset | result << 8 | 1 << 16 | 128U << 24};
    case encoding::mtbuf: return {0xe8501000 | opcode << 15, offset | result << 8 | 1 << 16 | 128U << 24};
    default: return {encode_short_vector(vgpr), literal};
    }
  }
};

/// Word 1 of the result, from word 1 and byte 1 of the sources. An f32 source is negated instead: a field of it would
/// be a denormal.
u32 encode_sdwa_fields(const isa::instruction_definition& definition) {
  constexpr u32 byte_1 = 0x01, word_1 = 0x05, negated_dword = 0x16, preserving = 0x10;
  const auto get_select = [&](unsigned n, u32 default_select) {
    const isa::operand_type type = definition.sources.at(n);
    return type.is_real() && type.bits == 32 ? negated_dword : default_select;
  };
  return (definition.format == encoding::vopc ? 0 : word_1 | preserving) << 8 | get_select(0, word_1) << 16 |
         (definition.format == encoding::vop1 ? 0 : get_select(1, byte_1)) << 24;
}

}  // namespace

std::string generate_prologue(target t) {
  const std::string add = isa::uses_si_encodings(t) ? "v_add_i32" : t == target::gfx803 ? "v_add_u32" : "v_add_co_u32";
  // The sources are ordinary numbers as f16, f32 and f64, and differ from lane to lane.
  std::string text = "v_lshlrev_b32 v10, 4, v0\n v_mov_b32 v11, 0\n v_mov_b32 v9, 0\n" + add + " v8, vcc, s0, v10\n";
  text += "v_and_b32 v12, 7, v0\n";
  for (int n = 7; n >= 0; --n)
    text += add + " v" + std::to_string(n) + ", vcc, " + std::to_string(0x3c003c00 + 64 * n) + ", v0\n";
  // Some instructions accumulate into their destination, where an earlier sample may have left a NaN.
  for (int n = 16; n < 32; ++n) text += "v_mov_b32 v" + std::to_string(n) + ", v1\n";
  for (int n = 16; n < 64 && t >= target::gfx908; ++n) text += "v_accvgpr_write_b32 a" + std::to_string(n) + ", v1\n";
  if (t < target::gfx942) text += "s_mov_b32 flat_scratch_hi, 0\n s_mov_b32 flat_scratch_lo, 0x80000\n";
  return text + "s_mov_b64 s[4:5], s[0:1]\n s_mov_b32 s6, 0x10000\n s_mov_b32 s7, 0x50fac\n s_mov_b64 s[8:9], -1\n" +
         "s_mov_b64 s[10:11], 3\n s_mov_b32 m0, " + (t < target::gfx900 ? "0x2000" : "0") +
         "\n s_mov_b64 vcc, 0\n s_movk_i32 s3, " + std::to_string(loop_iteration_count) + "\n";
}

std::vector<u32> encode_sample(const isa::instruction_definition& definition, target t, isa::vector_form form,
                               unsigned copy_index) {
  const sample_encoder encoder{definition, t, copy_index};
  std::vector<u32> words = encoder.encode_plain();
  if (form != isa::vector_form::plain) {
    constexpr u32 row_shr_1 = 0xff011100, row_newbcast_1 = 0xff015100;
    if (!is_vector_alu(definition.format) || definition.format > encoding::vopc) return {};
    words = form == isa::vector_form::sdwa
                ? std::vector{encoder.encode_short_vector(isa::scalar_id::sdwa), encode_sdwa_fields(definition)}
                : std::vector{encoder.encode_short_vector(isa::scalar_id::dpp),
                              definition.sources[0].dwords() > 1 ? row_newbcast_1 : row_shr_1};
  }
  const auto decoded = isa::decode(t, words);
  words.resize(decoded && decoded->definition == &definition ? decoded->dwords : 0);
  return words;
}

std::vector<u32> encode_epilogue(std::size_t dword_count) {
  constexpr u32 count_down = 0x80838103, branch_if_no_borrow = 0xbf840000, end_program = 0xbf810000;
  return {count_down, branch_if_no_borrow | static_cast<u16>(0 - (dword_count + 2)), end_program};
}

}  // namespace wave64::test
