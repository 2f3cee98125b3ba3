// Instructions that look up a byte or a table entry for each lane.
#include <wave64/models/isa/instructions/definition_list.h>

namespace wave64::isa {

void add_lookup_instructions(definition_list& list) {
  using enum operation_kind;
  constexpr operand_type dword = make_untyped(1), float_type{number::real, 64};
  list.add(encoding::vop3, "v_perm_b32", gfx8(493), {dword, {}, {dword, dword, dword}}, permute_bytes);
  list.add(encoding::vop1, "v_screen_partition_4se_b32", gfx9(55), {dword, {}, {dword}}, partition_screen);
  list.add(encoding::vop3, "v_trig_preop_f64", {372, 658}, {float_type, {}, {float_type, dword}}, extract_two_over_pi)
      .with_traits(ignores_rounding_mode);
}

}  // namespace wave64::isa
