#include <wave64/models/isa/decoder/decoder.h>
#include <wave64/models/isa/table.h>

namespace wave64::isa {
namespace {

struct opcode_field {
  encoding format;
  u32 opcode;
};

std::optional<opcode_field> classify_si(u32 word) {
  switch (word >> 26) {
  case 0x30:
  case 0x31: return {{encoding::smem, word >> 22 & 0x1f}};
  case 0x32: return {{encoding::vintrp, word >> 16 & 3}};
  case 0x34: return {{encoding::vop3, word >> 17 & 0x1ff}};
  case 0x36: return {{encoding::ds, word >> 18 & 0xff}};
  case 0x37: return {{encoding::flat, word >> 18 & 0x7f}};
  case 0x3a: return {{encoding::mtbuf, word >> 16 & 7}};
  case 0x3e: return {{encoding::exp, 0}};
  default: return std::nullopt;
  }
}

std::optional<opcode_field> classify_vi(u32 word) {
  if (word >> 23 == 0x1a7) return {{encoding::vop3p, word >> 16 & 0x7f}};
  switch (word >> 26) {
  case 0x30: return {{encoding::smem, word >> 18 & 0xff}};
  case 0x31: return {{encoding::exp, 0}};
  case 0x34: return {{encoding::vop3, word >> 16 & 0x3ff}};
  case 0x35: return {{encoding::vintrp, word >> 16 & 3}};
  case 0x36: return {{encoding::ds, word >> 17 & 0xff}};
  case 0x37:
    if ((word >> 14 & 3) == 3) return std::nullopt;
    return {{std::array{encoding::flat, encoding::scratch, encoding::global}.at(word >> 14 & 3), word >> 18 & 0x7f}};
  case 0x3a: return {{encoding::mtbuf, word >> 15 & 0xf}};
  default: return std::nullopt;
  }
}

std::optional<opcode_field> classify(target t, u32 word) {
  if (word >> 25 == 0x3f) return {{encoding::vop1, word >> 9 & 0xff}};
  if (word >> 25 == 0x3e) return {{encoding::vopc, word >> 17 & 0xff}};
  if (word >> 31 == 0) return {{encoding::vop2, word >> 25}};
  if (word >> 23 == 0x17f) return {{encoding::sopp, word >> 16 & 0x7f}};
  if (word >> 23 == 0x17e) return {{encoding::sopc, word >> 16 & 0x7f}};
  if (word >> 23 == 0x17d) return {{encoding::sop1, word >> 8 & 0xff}};
  if (word >> 28 == 0xb) return {{encoding::sopk, word >> 23 & 0x1f}};
  if (word >> 30 == 2) return {{encoding::sop2, word >> 23 & 0x7f}};
  if (word >> 26 == 0x38) return {{encoding::mubuf, word >> 18 & 0x7f}};
  if (word >> 26 == 0x3c) return {{encoding::mimg, word >> 18 & 0x7f}};
  return uses_si_encodings(t) ? classify_si(word) : classify_vi(word);
}

unsigned get_encoded_dword_count(target t, u32 word, encoding format, const instruction_definition& definition) {
  const auto is_literal = [&](u32 id, unsigned source) {
    return id == scalar_id::literal && definition.sources.at(source);
  };
  const u32 vector_source = word & 0x1ff;
  bool has_second_dword = true;
  switch (format) {
  case encoding::sop2:
  case encoding::sopc: has_second_dword = is_literal(word & 0xff, 0) || is_literal(word >> 8 & 0xff, 1); break;
  case encoding::sop1: has_second_dword = is_literal(word & 0xff, 0); break;
  case encoding::sopk: has_second_dword = definition.has(literal_second); break;
  case encoding::sopp:
  case encoding::vintrp: has_second_dword = false; break;
  case encoding::smem: has_second_dword = !uses_si_encodings(t) || is_literal(word & 0x1ff, 0); break;
  case encoding::vop2:
  case encoding::vop1:
  case encoding::vopc:
    has_second_dword = is_literal(vector_source, 0) || definition.has(literal_second | literal_third) ||
                       (!uses_si_encodings(t) && vector_source == scalar_id::sdwa && !definition.has(no_sdwa)) ||
                       (!uses_si_encodings(t) && vector_source == scalar_id::dpp && !definition.has(no_dpp));
    break;
  default: break;
  }
  return has_second_dword ? 2 : 1;
}

}  // namespace

unsigned get_instruction_dword_count(target t, u32 word) {
  const auto field = classify(t, word);
  const instruction_definition* definition = field ? find_definition(t, field->format, field->opcode) : nullptr;
  return definition != nullptr ? get_encoded_dword_count(t, word, field->format, *definition) : 1;
}

std::optional<instruction> decode(target t, array_view<const u32> code) {
  const auto field = code.empty() ? std::nullopt : classify(t, code[0]);
  const instruction_definition* definition = field ? find_definition(t, field->format, field->opcode) : nullptr;
  if (definition == nullptr) return std::nullopt;

  decoder d;
  d.out.definition = definition;
  d.out.machine = t;
  d.out.dwords = static_cast<u8>(get_encoded_dword_count(t, code[0], field->format, *definition));
  if (code.size() < d.out.dwords) return std::nullopt;
  d.out.words = {code[0], d.out.dwords == 2 ? code[1] : 0};

  if (is_graphics(*definition)) {
    decode_graphics(d);
  } else if (field->format < encoding::smem) {
    decode_scalar_alu(d);
  } else if (is_vector_alu(field->format)) {
    decode_vector_alu(d, field->format);
  } else {
    decode_memory(d);
  }
  return d.valid ? std::optional(d.out) : std::nullopt;
}

}  // namespace wave64::isa
