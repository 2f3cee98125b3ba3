// The vector ALU forms that llvm-mc rejects. The target lacks each of them, unless a comment names a limit of LLVM.
#include <algorithm>

#include <wave64/tests/models/isa/values/suite.h>
#include <wave64/tests/models/isa/values/vector_form.h>

namespace wave64::test {
namespace {

bool has_vop3_clamp(const vector_operation& operation, target machine) {
  if (operation.result.is_float() || operation.result.letter == 'H') return true;
  if (machine == gfx701) return false;
  if (matches(operation.mnemonic, "v_cmpx?_class_.*|v_cvt_(pk|sr)_(fp|bf)8_f32|v_mul_lo_.*")) return false;
  return operation.uses_floats() || (operation.reference.traits & saturates) != 0 ||
         matches(operation.mnemonic, "v_m?qsad_.*|v_(min|max|med)3_[iu]16|v_cvt_pk_f32_(fp|bf)8");
}

bool is_vop3_form_accepted(const vector_operation& operation, const vector_form& form, target machine) {
  // LLVM has no syntax for op_sel on these. VectorValues.Vop3AndVop3pModifiers runs them as machine code.
  if (form.op_sel != 0 && matches(operation.mnemonic, ".*_legacy_.16")) return false;
  // gfx701 has no f16 inline constants, and VOP3 has no literal.
  if (machine == gfx701 && operation.sources[0].letter == 'h' && form.sources[0].kind == source_kind::inline_constant)
    return false;
  return !form.clamp || has_vop3_clamp(operation, machine);
}

bool is_sdwa_form_accepted(const vector_operation& operation, const vector_form& form, target machine) {
  const auto is_64_bit = [](value_type type) { return type.get_bit_width() == 64; };
  // This conversion is the only SDWA instruction with a 64-bit result.
  if (is_64_bit(operation.result) && !operation.mnemonic.starts_with("v_cvt_pk_f32_")) return false;
  if (std::ranges::any_of(operation.sources, is_64_bit)) return false;
  // gfx9 removed the instructions that accumulate, and reuses a comparison's clamp bit for its destination.
  return machine == gfx803 || (operation.roles.back() != 'D' && !(operation.result.is_mask() && form.clamp));
}

bool is_dpp_form_accepted(const vector_operation& operation, const vector_form& form, target machine) {
  // LLVM has no syntax for a comparison. VectorValues.DppOnEveryOpcodeAndWithEveryControl runs one as machine code.
  if (operation.result.is_mask()) return false;
  // gfx90a added row_newbcast, which is the only control for 64-bit operands.
  return form.dpp_control < 0x150 || machine >= gfx90a;
}

}  // namespace

bool is_accepted_by_llvm(const vector_operation& operation, const vector_form& form, target machine) {
  if (form.kind == form_kind::e32 || form.kind == form_kind::vop3p) return true;
  // The other encodings have no dword for a literal. LLVM defines v_pk_fmac_f16 only as VOP2.
  if (operation.roles.find('K') != std::string::npos || operation.mnemonic == "v_pk_fmac_f16") return false;
  if (form.kind == form_kind::sdwa) return is_sdwa_form_accepted(operation, form, machine);
  if (form.kind == form_kind::dpp) return is_dpp_form_accepted(operation, form, machine);
  return is_vop3_form_accepted(operation, form, machine);
}

}  // namespace wave64::test
