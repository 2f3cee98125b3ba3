#include <wave64/models/isa/instructions/memory_operations.h>

namespace wave64::isa {

instruction_definition& memory_operation::add_to(definition_list& list, encoding format, std::string_view prefix,
                                                 operation_kind kind) const {
  const unsigned result_dwords = form.access.command == lane_command::store || form.to_lds ? 0 : form.access.dwords();
  instruction_definition& definition =
      list.add(format, std::string(prefix) + name, codes,
               {make_untyped(result_dwords), {}, {{{}, make_untyped(data_dwords)}}}, kind);
  definition.memory = form;
  return definition;
}

memory_operation memory_operation::with_features(feature_set required) const {
  memory_operation restricted = *this;
  restricted.codes = codes.with(required);
  return restricted;
}

memory_operation make_load(std::string name, opcodes codes, u8 byte_count, bool sign_extends, half_select half) {
  memory_operation load{std::move(name), codes, {}};
  load.form.access.size = byte_count;
  load.form.sign_extends = sign_extends;
  load.form.half = half;
  return load;
}

memory_operation make_store(std::string name, opcodes codes, u8 byte_count, half_select half) {
  memory_operation store = make_load(std::move(name), codes, byte_count, false, half);
  store.form.access.command = lane_command::store;
  store.data_dwords = store.form.access.dwords();
  return store;
}

memory_operation make_atomic(std::string name, opcodes codes, u8 byte_count, atomic_op op) {
  memory_operation atomic = make_store(std::move(name), codes, byte_count);
  atomic.form.access.command = lane_command::atomic;
  atomic.form.access.atomic = op;
  if (op == atomic_op::compare_swap || op == atomic_op::fcompare_swap) atomic.data_dwords *= 2;
  return atomic;
}

std::vector<memory_operation> list_loads_and_stores() {
  using enum half_select;
  return {
      make_load("load_ubyte", {8, 16}, 1),
      make_load("load_sbyte", {9, 17}, 1, true),
      make_load("load_ushort", {10, 18}, 2),
      make_load("load_sshort", {11, 19}, 2, true),
      make_load("load_dword", {12, 20}, 4),
      make_load("load_dwordx2", {13, 21}, 8),
      make_load("load_dwordx3", {15, 22}, 12),
      make_load("load_dwordx4", {14, 23}, 16),
      make_load("load_ubyte_d16", gfx9(32), 1, false, low),
      make_load("load_ubyte_d16_hi", gfx9(33), 1, false, high),
      make_load("load_sbyte_d16", gfx9(34), 1, true, low),
      make_load("load_sbyte_d16_hi", gfx9(35), 1, true, high),
      make_load("load_short_d16", gfx9(36), 2, false, low),
      make_load("load_short_d16_hi", gfx9(37), 2, false, high),
      make_store("store_byte", {24}, 1),
      make_store("store_byte_d16_hi", gfx9(25), 1, high),
      make_store("store_short", {26}, 2),
      make_store("store_short_d16_hi", gfx9(27), 2, high),
      make_store("store_dword", {28}, 4),
      make_store("store_dwordx2", {29}, 8),
      make_store("store_dwordx3", {31, 30}, 12),
      make_store("store_dwordx4", {30, 31}, 16),
  };
}

std::vector<memory_operation> list_integer_atomics() {
  std::vector<memory_operation> operations;
  const auto add = [&](const std::string& name, int si, int vi, atomic_op op) {
    operations.push_back(make_atomic("atomic_" + name, {si, vi}, 4, op));
    operations.push_back(make_atomic("atomic_" + name + "_x2", {si + 32, vi + 32}, 8, op));
  };
  add("swap", 48, 64, atomic_op::swap);
  add("cmpswap", 49, 65, atomic_op::compare_swap);
  add("add", 50, 66, atomic_op::add);
  add("sub", 51, 67, atomic_op::sub);
  add("smin", 53, 68, atomic_op::smin);
  add("umin", 54, 69, atomic_op::umin);
  add("smax", 55, 70, atomic_op::smax);
  add("umax", 56, 71, atomic_op::umax);
  add("and", 57, 72, atomic_op::bit_and);
  add("or", 58, 73, atomic_op::bit_or);
  add("xor", 59, 74, atomic_op::bit_xor);
  add("inc", 60, 75, atomic_op::inc);
  add("dec", 61, 76, atomic_op::dec);
  return operations;
}

std::vector<memory_operation> list_float_atomics() {
  return {
      make_atomic("atomic_fcmpswap", gfx7_only(62), 4, atomic_op::fcompare_swap),
      make_atomic("atomic_fmin", gfx7_only(63), 4, atomic_op::fmin),
      make_atomic("atomic_fmax", gfx7_only(64), 4, atomic_op::fmax),
      make_atomic("atomic_fcmpswap_x2", gfx7_only(94), 8, atomic_op::fcompare_swap),
      make_atomic("atomic_fmin_x2", gfx7_only(95), 8, atomic_op::fmin),
      make_atomic("atomic_fmax_x2", gfx7_only(96), 8, atomic_op::fmax),
      make_atomic("atomic_add_f32", with_feature(feature::gfx908_instructions, 77), 4, atomic_op::fadd),
      make_atomic("atomic_pk_add_f16", with_feature(feature::gfx908_instructions, 78), 4, atomic_op::packed_add_f16),
      make_atomic("atomic_add_f64", gfx90a(79), 8, atomic_op::fadd),
      make_atomic("atomic_min_f64", gfx90a(80), 8, atomic_op::fmin),
      make_atomic("atomic_max_f64", gfx90a(81), 8, atomic_op::fmax),
      make_atomic("atomic_pk_add_bf16", gfx940(82), 4, atomic_op::packed_add_bf16),
  };
}

}  // namespace wave64::isa
