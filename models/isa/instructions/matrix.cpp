// Matrix multiply-accumulate.
#include <algorithm>

#include <wave64/models/isa/instructions/definition_list.h>

namespace wave64::isa {
namespace {

struct input_type {
  const char* name;
  number kind;
  u16 bits;
  matrix_input a;
  matrix_input b = a;
};

constexpr input_type f64_input{"f64", number::real, 64, matrix_input::f64};
constexpr input_type f32_input{"f32", number::real, 32, matrix_input::f32};
constexpr input_type xf32_input{"xf32", number::real, 32, matrix_input::xf32};
constexpr input_type f16_input{"f16", number::real, 16, matrix_input::f16};
constexpr input_type bf16_input{"bf16", number::real, 16, matrix_input::bf16};
constexpr input_type i8_input{"i8", number::signed_integer, 8, matrix_input::i8};
constexpr std::array<input_type, 4> fp8_inputs{{
    {"bf8_bf8", number::real, 8, matrix_input::bf8, matrix_input::bf8},
    {"bf8_fp8", number::real, 8, matrix_input::bf8, matrix_input::fp8},
    {"fp8_bf8", number::real, 8, matrix_input::fp8, matrix_input::bf8},
    {"fp8_fp8", number::real, 8, matrix_input::fp8, matrix_input::fp8},
}};

struct matrix_instruction_builder {
  definition_list& list;

  instruction_definition& add(const std::string& prefix, const std::string& suffix, opcodes codes, matrix_shape shape,
                              const input_type& input) const {
    const unsigned size = shape.size;
    const operand_type factor{input.kind, input.bits,
                              static_cast<u8>(size * shape.depth * shape.block_count / wave_size)};
    const operand_type sum{input.kind, std::max<u16>(input.bits, 32),
                           static_cast<u8>(size * size * shape.block_count / wave_size)};
    const std::string name = prefix + (sum.is_real() ? "_f" : "_i") + std::to_string(sum.bits) + "_" +
                             std::to_string(size) + "x" + std::to_string(size) + "x" + std::to_string(shape.depth) +
                             suffix;
    instruction_definition& definition =
        list.add(encoding::vop3p, name, codes, {sum, {}, {factor, factor, sum}}, operation_kind::matrix_multiply_add);
    definition.matrix = shape;
    definition.matrix_inputs = {input.a, input.b};
    return definition.with_cost(cost_class::matrix);
  }

  /// Adds an MFMA with its CDNA 1 and 2 mnemonic.
  void add_cdna1_2(feature required, int opcode, matrix_shape shape, const input_type& input,
                   const char* suffix = "") const {
    add("v_mfma", input.name + std::string(suffix),
        with_feature(required, opcode).without(feature::gfx940_instructions), shape, input);
  }
  /// Adds an MFMA with its CDNA 3 mnemonic, which includes the block count.
  void add_cdna3(int opcode, matrix_shape shape, const input_type& input) const {
    const std::string block_suffix = shape.block_count > 1 ? "_" + std::to_string(shape.block_count) + "b" : "";
    add("v_mfma", block_suffix + "_" + input.name, gfx940(opcode), shape, input);
  }
  void add_sparse(int opcode, matrix_shape shape, const input_type& input) const {
    instruction_definition& definition =
        add("v_smfmac", std::string("_") + input.name, gfx940(opcode), shape, input).with_traits(excluded);
    definition.sources[0].elements /= 2;
    definition.sources[2] = make_untyped(1);
  }
};

/// Most types have five shapes: three with several blocks, and two with one. `depth` is K for the first three.
std::array<matrix_shape, 5> get_standard_shapes(u8 depth) {
  return {{{32, depth, 2},
           {16, depth, 4},
           {4, depth, 16},
           {32, static_cast<u8>(2 * depth), 1},
           {16, static_cast<u8>(4 * depth), 1}}};
}

}  // namespace

void add_matrix_instructions(definition_list& list) {
  const matrix_instruction_builder t{list};
  for (int n = 0; n < 5; ++n) {
    const auto get_shape = [n](u8 depth) { return get_standard_shapes(depth).at(static_cast<std::size_t>(n)); };
    const int opcode_offset = n < 3 ? n : n + 1;
    t.add_cdna1_2(feature::matrix_instructions, 64 + opcode_offset, get_shape(1), f32_input);
    t.add_cdna1_2(feature::matrix_instructions, 72 + opcode_offset, get_shape(4), f16_input);
    t.add_cdna1_2(feature::matrix_instructions, 80 + opcode_offset, get_shape(4), i8_input);
    t.add_cdna1_2(feature::matrix_instructions, 104 + (n < 2 ? n : n + 1), get_shape(2), bf16_input);
    t.add_cdna1_2(feature::gfx90a_instructions, 99 + n, get_shape(4), bf16_input, "_1k");
    t.add_cdna3(64 + opcode_offset, get_shape(1), f32_input);
    t.add_cdna3(72 + opcode_offset, get_shape(4), f16_input);
    t.add_cdna3(n < 3 ? 80 + n : 83 + n, get_shape(n < 3 ? 4 : 8), i8_input);
    t.add_cdna3(93 + n, get_shape(4), bf16_input);
  }
  t.add_cdna1_2(feature::gfx90a_instructions, 110, {16, 4, 1}, f64_input);
  t.add_cdna1_2(feature::gfx90a_instructions, 111, {4, 4, 4}, f64_input);
  t.add_cdna3(110, {16, 4, 1}, f64_input);
  t.add_cdna3(111, {4, 4, 4}, f64_input);
  t.add_cdna3(62, {16, 8, 1}, xf32_input);
  t.add_cdna3(63, {32, 4, 1}, xf32_input);

  int n = 0;
  for (const input_type& input : fp8_inputs) {
    t.add_cdna3(112 + n, {16, 32, 1}, input);
    t.add_cdna3(116 + n, {32, 16, 1}, input);
    t.add_sparse(120 + n, {16, 64, 1}, input);
    t.add_sparse(124 + n++, {32, 32, 1}, input);
  }
  t.add_sparse(98, {16, 32, 1}, f16_input);
  t.add_sparse(100, {32, 16, 1}, f16_input);
  t.add_sparse(102, {16, 32, 1}, bf16_input);
  t.add_sparse(104, {32, 16, 1}, bf16_input);
  t.add_sparse(106, {16, 64, 1}, i8_input);
  t.add_sparse(108, {32, 32, 1}, i8_input);
}

}  // namespace wave64::isa
