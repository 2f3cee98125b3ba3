#include <wave64/models/isa/decoder/decoder.h>

namespace wave64::isa {
namespace {

operand make_implicit_scc(decoder& d) {
  operand scc = d.decode_scalar_register(scalar_id::scc, {number::condition, 1});
  scc.implicit = true;
  return scc;
}

/// The 16 bits of SOPK and SOPP, extended according to `type`.
operand make_immediate_operand(const decoder& d, operand_type type) {
  operand constant;
  constant.kind = operand_kind::constant;
  constant.type = type;
  constant.index = scalar_id::literal;
  constant.value =
      type.kind == number::signed_integer ? static_cast<u32>(static_cast<i16>(d.out.immediate)) : d.out.immediate;
  return constant;
}

/// A SOPK instruction's first source is the immediate. Without a result, its second is the register in the SDST field.
void decode_sopk(decoder& d) {
  const instruction_definition& definition = d.get_definition();
  d.out.sources[0] = make_immediate_operand(d, definition.sources[0]);
  if (definition.has(literal_second)) {
    d.out.sources[1] = d.decode_literal(definition.sources[1]);
  } else if (!definition.result) {
    d.out.sources[1] = d.decode_scalar_register(d.get_field(22, 16), definition.sources[1]);
  }
}

}  // namespace

void decode_scalar_alu(decoder& d) {
  const instruction_definition& definition = d.get_definition();
  const auto is_encoded = [&](unsigned n) { return definition.sources.at(n).kind != number::condition; };
  d.set_result(d.decode_scalar_register(d.get_field(22, 16), definition.result));
  if (definition.flag) d.set_flag(make_implicit_scc(d));

  if (definition.format == encoding::sopp) {
    d.out.immediate = d.get_field(15, 0);
    if (definition.sources[0]) d.out.sources[0] = make_immediate_operand(d, definition.sources[0]);
  } else if (definition.format == encoding::sopk) {
    d.out.immediate = d.get_field(15, 0);
    decode_sopk(d);
  } else {
    d.out.sources[0] = d.decode_source(d.get_field(7, 0), definition.sources[0]);
    if (definition.format != encoding::sop1 && is_encoded(1))
      d.out.sources[1] = d.decode_source(d.get_field(15, 8), definition.sources[1]);
    if (definition.format == encoding::sopc && !definition.sources[1]) d.out.immediate = d.get_field(15, 8);
  }
  for (unsigned n = 0; n < definition.sources.size(); ++n) {
    if (!is_encoded(n)) d.out.sources.at(n) = make_implicit_scc(d);
    d.require(d.out.sources.at(n).index != scalar_id::lds_direct);
  }
  if (definition.has(accumulates)) d.tie_result_to_source();
}

}  // namespace wave64::isa
