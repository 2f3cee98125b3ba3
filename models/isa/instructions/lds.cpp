// DS: the local data share.
#include <wave64/models/isa/instructions/memory_operations.h>

namespace wave64::isa {
namespace {

struct lds_instruction_builder {
  definition_list& list;

  instruction_definition& add(const memory_operation& operation) const {
    instruction_definition& definition = operation.add_to(list, encoding::ds, "ds_", operation_kind::lds_access);
    definition.memory.access.space = segment::group;
    definition.sources[0] = make_untyped(1);
    return definition;
  }

  instruction_definition& add_atomic(const std::string& name, opcodes codes, u8 byte_count, atomic_op op,
                                     bool returns) const {
    instruction_definition& definition = add(make_atomic(name, codes, byte_count, op));
    using enum atomic_op;
    definition.sources[1] = make_untyped(byte_count / 4U);
    if (op == compare_swap || op == fcompare_swap || op == mask_or || op == wrap)
      definition.sources[2] = definition.sources[1];
    if (!returns) definition.result = {};
    return definition;
  }

  void add_src2_form(const memory_operation& operation) const {
    instruction_definition& definition = add(operation.with_features(feature::ds_src2_instructions))
                                             .with_operation(operation_kind::lds_access_with_lds_operand);
    definition.result = definition.sources[1] = {};
  }

  /// An atomic without and with return and, if it has one operand, its src2 form.
  void add_atomic_family(const std::string& base_name, char type, opcodes codes, u8 byte_count, atomic_op op,
                         int rtn_opcode_offset = 32) const {
    const std::string suffix = type + std::to_string(8 * byte_count);
    const bool has_one_operand = !add_atomic(base_name + "_" + suffix, codes, byte_count, op, false).sources[2];
    add_atomic(base_name + "_rtn_" + suffix, codes.offset_by(rtn_opcode_offset), byte_count, op, true);
    if (has_one_operand && !codes.required_features.contains_any(feature::gfx90a_instructions)) {
      add_src2_form(make_atomic(base_name + "_src2_" + suffix, codes.offset_by(128), byte_count, op));
    }
  }

  /// Instructions with two offsets, which count in elements or, for st64 at the next opcode, in 64 of them.
  void add_two_offset_forms(const std::string& base_name, const std::string& suffix, int opcode,
                            memory_operation operation) const {
    lane_access& access = operation.form.access;
    const bool is_exchange = access.command == lane_command::atomic;
    if (!is_exchange) access.elements = 2;
    for (const int scale : {1, 64}) {
      operation.name = base_name + (scale == 1 ? "2" : "2st64");
      operation.name += suffix;
      operation.codes = {opcode++};
      operation.form.offset_unit = static_cast<u16>(scale * access.size);
      instruction_definition& definition = add(operation);
      definition.sources[2] = definition.sources[1];
      if (is_exchange)
        definition.with_operation(operation_kind::lds_double_exchange).result = make_untyped(access.size / 2U);
    }
  }

  void add_without_address(const memory_operation& operation, operation_kind kind) const {
    instruction_definition& definition = add(operation).with_operation(kind).with_traits(reads_m0);
    definition.sources[0] = {};
    if (definition.result) definition.sources[1] = {};
  }

  void add_crossbar(std::string_view name, opcodes codes, unsigned source_count, operation_kind kind) const {
    list.add(encoding::ds, name, codes, {make_untyped(1), {}, {make_untyped(1), make_untyped(source_count - 1)}}, kind);
  }
};

void add_sized_lds_instructions(lds_instruction_builder t, u8 byte_count) {
  using enum atomic_op;
  const int opcode_base = byte_count == 8 ? 64 : 0;
  const std::string size_suffix = "_b" + std::to_string(8 * byte_count);
  t.add_atomic_family("add", 'u', {opcode_base + 0}, byte_count, add);
  t.add_atomic_family("sub", 'u', {opcode_base + 1}, byte_count, sub);
  t.add_atomic_family("rsub", 'u', {opcode_base + 2}, byte_count, reverse_sub);
  t.add_atomic_family("inc", 'u', {opcode_base + 3}, byte_count, inc);
  t.add_atomic_family("dec", 'u', {opcode_base + 4}, byte_count, dec);
  t.add_atomic_family("min", 'i', {opcode_base + 5}, byte_count, smin);
  t.add_atomic_family("max", 'i', {opcode_base + 6}, byte_count, smax);
  t.add_atomic_family("min", 'u', {opcode_base + 7}, byte_count, umin);
  t.add_atomic_family("max", 'u', {opcode_base + 8}, byte_count, umax);
  t.add_atomic_family("and", 'b', {opcode_base + 9}, byte_count, bit_and);
  t.add_atomic_family("or", 'b', {opcode_base + 10}, byte_count, bit_or);
  t.add_atomic_family("xor", 'b', {opcode_base + 11}, byte_count, bit_xor);
  t.add_atomic_family("mskor", 'b', {opcode_base + 12}, byte_count, mask_or);
  t.add_atomic_family("cmpst", 'b', {opcode_base + 16}, byte_count, compare_swap);
  t.add_atomic_family("cmpst", 'f', {opcode_base + 17}, byte_count, fcompare_swap);
  t.add_atomic_family("min", 'f', {opcode_base + 18}, byte_count, fmin);
  t.add_atomic_family("max", 'f', {opcode_base + 19}, byte_count, fmax);
  t.add_atomic_family("add", 'f', byte_count == 4 ? gfx8(21) : gfx90a(92), byte_count, fadd);
  t.add_atomic("wrxchg_rtn" + size_suffix, {opcode_base + 45}, byte_count, swap, true);
  t.add_two_offset_forms("wrxchg", "_rtn" + size_suffix, opcode_base + 46, make_atomic({}, {}, byte_count, swap));

  t.add(make_store("write" + size_suffix, {opcode_base + 13}, byte_count));
  t.add_two_offset_forms("write", size_suffix, opcode_base + 14, make_store({}, {}, byte_count));
  t.add_src2_form(make_store("write_src2" + size_suffix, {opcode_base + 141}, byte_count));
  t.add(make_load("read" + size_suffix, {opcode_base + 54}, byte_count));
  t.add_two_offset_forms("read", size_suffix, opcode_base + 55, make_load({}, {}, byte_count));
}

}  // namespace

void add_lds_instructions(definition_list& list) {
  using enum half_select;
  const lds_instruction_builder t{list};
  add_sized_lds_instructions(t, 4);
  add_sized_lds_instructions(t, 8);
  t.add_atomic("wrap_rtn_b32", {52}, 4, atomic_op::wrap, true);
  t.add_atomic("condxchg32_rtn_b64", {126}, 8, atomic_op::conditional_swap, true);
  t.add_atomic("pk_add_f16", gfx940(23), 4, atomic_op::packed_add_f16, false);
  t.add_atomic("pk_add_bf16", gfx940(24), 4, atomic_op::packed_add_bf16, false);
  t.add_atomic("pk_add_rtn_f16", gfx940(183), 4, atomic_op::packed_add_f16, true);
  t.add_atomic("pk_add_rtn_bf16", gfx940(184), 4, atomic_op::packed_add_bf16, true);

  t.add(make_store("write_b8", {30}, 1));
  t.add(make_store("write_b16", {31}, 2));
  t.add(make_store("write_b96", {222}, 12));
  t.add(make_store("write_b128", {223}, 16));
  t.add(make_store("write_b8_d16_hi", gfx9(84), 1, high));
  t.add(make_store("write_b16_d16_hi", gfx9(85), 2, high));
  t.add(make_load("read_i8", {57}, 1, true));
  t.add(make_load("read_u8", {58}, 1));
  t.add(make_load("read_i16", {59}, 2, true));
  t.add(make_load("read_u16", {60}, 2));
  t.add(make_load("read_b96", {254}, 12));
  t.add(make_load("read_b128", {255}, 16));
  t.add(make_load("read_u8_d16", gfx9(86), 1, false, low));
  t.add(make_load("read_u8_d16_hi", gfx9(87), 1, false, high));
  t.add(make_load("read_i8_d16", gfx9(88), 1, true, low));
  t.add(make_load("read_i8_d16_hi", gfx9(89), 1, true, high));
  t.add(make_load("read_u16_d16", gfx9(90), 2, false, low));
  t.add(make_load("read_u16_d16_hi", gfx9(91), 2, false, high));

  t.add_without_address(make_store("write_addtid_b32", gfx9(29), 4), operation_kind::lds_access_by_lane_id);
  t.add_without_address(make_load("read_addtid_b32", gfx9(182), 4), operation_kind::lds_access_by_lane_id);
  t.add_without_address(make_atomic("consume", {61, 189}, 4, atomic_op::sub), operation_kind::lds_count_lanes);
  t.add_without_address(make_atomic("append", {62, 190}, 4, atomic_op::add), operation_kind::lds_count_lanes);

  t.add_crossbar("ds_swizzle_b32", {53, 61}, 1, operation_kind::swizzle);
  t.add_crossbar("ds_permute_b32", gfx8(62), 2, operation_kind::permute_forward);
  t.add_crossbar("ds_bpermute_b32", gfx8(63), 2, operation_kind::permute_backward);
  list.add(encoding::ds, "ds_nop", {20}, {}, operation_kind::none);
}

}  // namespace wave64::isa
