#include <wave64/models/isa/decoder/decoder.h>
#include <wave64/models/isa/floats.h>

namespace wave64::isa {
namespace {

constexpr unsigned last_integer_constant = 208;

operand make_operand(operand_kind kind, unsigned index, operand_type type) {
  operand result;
  result.kind = kind;
  result.index = static_cast<u16>(index);
  result.type = type;
  return result;
}

}  // namespace

u64 get_inline_constant(unsigned id, operand_type type) {
  const u64 width_mask = type.bits == 64 || type.dwords() == 2 ? ~u64{0} : 0xffffffff;
  if (id <= 192) return id - scalar_id::zero;
  if (id <= last_integer_constant) return (u64{192} - id) & width_mask;
  constexpr std::array<f64, 9> float_constants{0.5, -0.5, 1, -1, 2, -2, 4, -4, from_bits<f64>(0x3fc45f306dc9c882)};
  const f64 float_value = float_constants.at(id - scalar_id::first_float);
  if (type.bits == 64) return to_bits(float_value);
  // A 16-bit integer operand gets the bits of an f32.
  if (type.bits == 16 && type.is_real()) return id == scalar_id::inverse_two_pi ? 0x3118 : to_f16(float_value).bits;
  return id == scalar_id::inverse_two_pi ? 0x3e22f983 : to_bits(static_cast<f32>(float_value));
}

operand decoder::decode_vector_register(unsigned index, operand_type type, bool accumulator) {
  if (!type) return {};
  require(index + type.dwords() <= 256);
  return make_operand(accumulator ? operand_kind::accumulator : operand_kind::vector, index, type);
}

operand decoder::decode_scalar_register(unsigned id, operand_type type) {
  if (!type) return {};
  const operand_kind kind = type.kind == number::condition ? operand_kind::condition : operand_kind::scalar;
  if (id >= scalar_id::zero) {
    require(id >= scalar_id::vccz ? id <= scalar_id::lds_direct
                                  : has_feature(feature::aperture_registers) && id >= scalar_id::shared_base &&
                                        id <= scalar_id::pops_exiting_wave_id);
    return make_operand(id == scalar_id::scc ? operand_kind::condition : kind, id, type);
  }
  // The hardware ignores the low bits of a tuple's number.
  const unsigned first = id & ~(std::min(std::bit_ceil(type.dwords()), 4U) - 1);
  const unsigned end = first + type.dwords();
  require(end <= scalar_id::m0 || (first == scalar_id::m0 && end == first + 1) ||
          (first >= scalar_id::exec && end <= 128));
  return make_operand(kind, first, type);
}

operand decoder::decode_source(unsigned id, operand_type type) {
  if (!type) return {};
  if (id >= 256) return decode_vector_register(id - 256, type);
  if (id == scalar_id::literal) return decode_literal(type);
  const bool is_inline = (id >= scalar_id::zero && id <= last_integer_constant) ||
                         (id >= scalar_id::first_float && id <= get_last_float_constant(out.machine));
  if (!is_inline) return decode_scalar_register(id, type);
  operand constant = make_operand(operand_kind::constant, id, type);
  constant.value = get_inline_constant(id, type);
  return constant;
}

operand decoder::decode_literal(operand_type type) {
  operand constant = make_operand(operand_kind::constant, scalar_id::literal, type);
  const u32 word = out.words[1];
  constant.value = word;
  if (type.bits == 64 && type.is_real()) constant.value = u64{word} << 32;
  if (type.bits == 64 && type.kind == number::signed_integer)
    constant.value = static_cast<u64>(i64{static_cast<i32>(word)});
  return constant;
}

void decoder::set_result(operand result) {
  out.result = result;
  out.result.access = direction::write;
}

void decoder::set_flag(operand flag) {
  out.flag = flag;
  out.flag.access = direction::write;
}

void decoder::tie_result_to_source() {
  out.result.access = direction::read_write;
  unsigned last = 2;
  while (last > 0 &&
         (!get_definition().sources.at(last) || get_definition().sources.at(last).kind == number::condition))
    --last;
  out.sources.at(last) = make_operand(out.result.kind, out.result.index, out.result.type);
  out.sources.at(last).implicit = true;
  out.sources.at(last).access = direction::read_write;
}

}  // namespace wave64::isa
