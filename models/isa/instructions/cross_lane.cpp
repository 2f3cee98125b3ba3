// Moves that select a lane or a register.
#include <wave64/models/isa/instructions/definition_list.h>

namespace wave64::isa {

void add_cross_lane_instructions(definition_list& list) {
  using enum operation_kind;
  constexpr u64 no_extended_forms = no_sdwa | no_dpp;
  constexpr operand_types unary{make_untyped(1), {}, {make_untyped(1)}};
  constexpr operand_types binary{make_untyped(1), {}, {make_untyped(1), make_untyped(1)}};
  list.add(encoding::vop1, "v_readfirstlane_b32", {2}, unary, read_first_lane)
      .with_traits(scalar_result | no_extended_forms | no_vop3);
  list.add(encoding::vop3, "v_readlane_b32", vop2_on_gfx7(1, 649), binary, read_lane)
      .with_traits(scalar_result | no_vop3);
  list.add(encoding::vop3, "v_writelane_b32", vop2_on_gfx7(2, 650), binary, write_lane).with_traits(no_vop3);
  list.add(encoding::vop1, "v_swap_b32", gfx9(81), unary, swap_registers)
      .with_traits(swaps | no_extended_forms | no_vop3);
  list.add(encoding::vop3p, "v_pk_mov_b32", gfx90a(51), binary, move_packed).with_traits(packed);

  const auto add_vector_relative = [&](std::string_view name, opcodes codes, operation_kind kind) {
    list.add(encoding::vop1, name, codes.without(feature::gfx9_instructions), unary, kind)
        .with_traits(no_extended_forms | reads_m0);
  };
  add_vector_relative("v_movreld_b32", {66, 54}, move_vector_to_indexed);
  add_vector_relative("v_movrels_b32", {67, 55}, move_vector_from_indexed);
  add_vector_relative("v_movrelsd_b32", {68, 56}, move_vector_between_indexed);

  constexpr operand_types wide_unary{make_untyped(2), {}, {make_untyped(2)}};
  list.add(encoding::sop1, "s_movrels_b32", {46, 42}, unary, move_scalar_from_indexed).with_traits(reads_m0);
  list.add(encoding::sop1, "s_movrels_b64", {47, 43}, wide_unary, move_scalar_from_indexed).with_traits(reads_m0);
  list.add(encoding::sop1, "s_movreld_b32", {48, 44}, unary, move_scalar_to_indexed)
      .with_traits(reads_m0 | writes_indexed);
  list.add(encoding::sop1, "s_movreld_b64", {49, 45}, wide_unary, move_scalar_to_indexed)
      .with_traits(reads_m0 | writes_indexed);

  list.add(encoding::vop1, "v_nop", {0}, {}, none);
  // No exception flag is ever set.
  list.add(encoding::vop1, "v_clrexcp", {65, 53}, {}, none).with_traits(no_extended_forms);
}

}  // namespace wave64::isa
