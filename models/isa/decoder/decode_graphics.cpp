#include <algorithm>
#include <bit>

#include <wave64/models/isa/decoder/decoder.h>

namespace wave64::isa {
namespace {

/// The address register count is not encoded, so the definition has the minimum.
void decode_image(decoder& d) {
  const instruction_definition& definition = d.get_definition();
  memory_modifiers& modifiers = d.out.memory;
  const bool has_accumulators = d.has_feature(feature::gfx90a_instructions);
  modifiers.cache = {d.test_bit(13), d.test_bit(25), has_accumulators && d.test_bit(7)};
  modifiers.tfe = !has_accumulators && d.test_bit(16);

  const bool is_gather = definition.result.dwords() == 4;
  const unsigned channel_count = is_gather ? 4 : static_cast<unsigned>(std::max(std::popcount(d.get_field(11, 8)), 1));
  const bool is_packed = d.has_feature(feature::packed_d16) && d.test_bit(63);
  const operand_type type =
      make_untyped((is_packed ? (channel_count + 1) / 2 : channel_count) + (modifiers.tfe ? 1 : 0));
  const operand data = d.decode_vector_register(d.get_field(47, 40), type, has_accumulators && d.test_bit(16));
  if (definition.result && (!definition.sources[1] || modifiers.cache.glc)) d.set_result(data);
  d.out.sources[0] = d.decode_vector_register(d.get_field(39, 32), definition.sources[0]);
  if (definition.sources[1]) d.out.sources[1] = data;
  d.out.sources[2] = d.decode_scalar_register(4U * d.get_field(52, 48), make_untyped(8));
  d.out.sources[3] = d.decode_scalar_register(4U * d.get_field(57, 53), definition.sources[2]);
}

void decode_export(decoder& d) {
  for (unsigned n = 0; n < 4; ++n) {
    const unsigned low = 32 + 8 * (d.test_bit(10) ? n / 2 : n);
    if (d.test_bit(n)) d.out.sources.at(n) = d.decode_vector_register(d.get_field(low + 7, low), make_untyped(1));
  }
}

void decode_interpolation(decoder& d) {
  const instruction_definition& definition = d.get_definition();
  if (definition.format == encoding::vintrp) {
    d.set_result(d.decode_vector_register(d.get_field(25, 18), definition.result));
    d.out.sources[0] = d.decode_vector_register(d.get_field(7, 0), definition.sources[0]);
    return;
  }
  d.out.vector.form = vector_form::vop3;
  d.out.vector.clamp = d.test_bit(15);
  d.out.vector.omod = d.get_field_u8(60, 59);
  d.set_result(d.decode_vector_register(d.get_field(7, 0), definition.result));
  // The attribute is in the field of the first source.
  for (unsigned n = 0; n < 2; ++n) {
    operand& source = d.out.sources.at(n) =
        d.decode_source(d.get_field(49 + 9 * n, 41 + 9 * n), definition.sources.at(n));
    source.abs = d.test_bit(9 + n);
    source.neg = d.test_bit(62 + n);
  }
}

}  // namespace

bool is_graphics(const instruction_definition& definition) {
  return definition.format >= encoding::mimg || (definition.format == encoding::vop3 && definition.has(excluded));
}

void decode_graphics(decoder& d) {
  switch (d.get_definition().format) {
  case encoding::mimg: return decode_image(d);
  case encoding::exp: return decode_export(d);
  default: return decode_interpolation(d);
  }
}

}  // namespace wave64::isa
