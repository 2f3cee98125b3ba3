// The wait states around MFMA, AccVGPR moves and dot products, from the CDNA manuals and LLVM.
#include <wave64/models/debug/sanitizer/instruction_pair.h>

namespace wave64 {
namespace {

using isa::instruction;

/// The manuals' classes of MFMA. Before gfx942, f32 factors are XDL too.
enum class matrix_class : u8 { xdl, sgemm, dgemm };

matrix_class get_matrix_class(const instruction& mfma) {
  const isa::operand_type& factor = mfma.definition->sources[0];
  if (factor.bits == 64) return matrix_class::dgemm;
  const bool is_f32 = factor.bits == 32 && factor.elements == 1;  // xf32 has two elements
  return is_f32 && has_feature(mfma.machine, feature::sgemm_hazards) ? matrix_class::sgemm : matrix_class::xdl;
}

bool is_accumulator_read(const instruction& decoded) {
  return decoded.definition->has(isa::from_accumulator) && !decoded.definition->has(isa::to_accumulator);
}
bool is_accumulator_write(const instruction& decoded) {
  return decoded.definition->has(isa::to_accumulator) && !decoded.definition->has(isa::from_accumulator);
}

/// From an f64 MFMA to a memory instruction that reads its result.
unsigned get_dgemm_store_wait_states(unsigned passes) { return passes == 4 ? 9 : 18; }

}  // namespace

unsigned instruction_pair::get_max_wait_states(const isa::decoded_instruction& first) {
  if (!is_mfma(first.decoded)) return 5;
  const unsigned passes = first.issue_cycles / 4;
  return get_matrix_class(first.decoded) == matrix_class::dgemm ? get_dgemm_store_wait_states(passes) : passes + 3;
}

void instruction_pair::check_matrix_inputs() {
  // gfx908 writes AccVGPRs through the matrix unit, and has separate rules for reading them.
  const bool moves_through_matrix_unit = has_feature(feature::accumulator_move_hazards);
  if (!is_mfma(second_) && !(moves_through_matrix_unit && is_accumulator_write(second_))) return;
  require_wait_states(writes_scalars(isa::scalar_id::exec), 4,
                      "a VALU write of EXEC and an instruction of the matrix unit");
  require_wait_states(writes_vector_source() && !(moves_through_matrix_unit && is_accumulator_write(first_)), 2,
                      "a VALU write of a VGPR and an instruction of the matrix unit that reads it");
}

void instruction_pair::check_accumulator_move() {
  require_wait_states(is_accumulator_read(first_) && !is_valu(second_) && writes_vector_source(), 2,
                      "v_accvgpr_read and a memory instruction that reads its result");
  if (!is_accumulator_write(first_)) return;
  require_wait_states(writes_factor(), 3, "v_accvgpr_write and a read of its result");
  require_wait_states(is_mfma(second_) && writes_source(second_.sources[2]), 1,
                      "v_accvgpr_write and an MFMA that adds its result");
}

/// The result is forwarded only to the addend of the same opcode.
void instruction_pair::check_dot_product() {
  if (!first_.definition->has(isa::sums_products)) return;
  const bool has_same_opcode = first_.definition == second_.definition;
  require_wait_states(has_same_opcode ? writes_factor() : writes_vector_source() || is_overwritten(first_.result), 3,
                      "a dot product and an access to its result");
}

bool instruction_pair::has_same_accumulator() const {
  return register_range::from_operand(first_.result) == register_range::from_operand(second_.sources[2]);
}

void instruction_pair::check_mfma_with_accumulator_moves() {
  if (is_mfma(second_)) {
    require_wait_states(writes_factor(), 4, "an MFMA and another that multiplies its result");
    require_wait_states(writes_source(second_.sources[2]) && !has_same_accumulator(), 2,
                        "an MFMA and another that adds its result");
    return;
  }
  require_wait_states(writes_vector_source(), passes_ + 2, "an MFMA and a read of its result");
  require_wait_states(is_overwritten(first_.result), passes_ - 1, "an MFMA and a write of its result");
  require_wait_states(passes_ > 2 && is_overwritten(first_.sources[2]), passes_ - 3,
                      "an MFMA and a write of its addend");
}

void instruction_pair::check_mfma() {
  const matrix_class kind = get_matrix_class(first_);
  const bool is_dgemm = kind == matrix_class::dgemm;
  const unsigned result_states = passes_ + (kind == matrix_class::sgemm || (is_dgemm && passes_ == 4) ? 2 : 3);
  if (is_mfma(second_)) {
    require_wait_states(writes_factor(), result_states, "an MFMA and another that multiplies its result");
    require_wait_states(writes_source(second_.sources[2]), get_addend_wait_states(),
                        "an MFMA and another that adds its result");
    return;
  }
  require_wait_states(writes_vector_source(),
                      is_dgemm && !is_valu(second_) ? get_dgemm_store_wait_states(passes_) : result_states,
                      "an MFMA and a read of its result");
  require_wait_states(is_overwritten(first_.result), result_states, "an MFMA and a write of its result");
  // LLVM and the gfx942 manual agree on this count; the gfx90a manual's is higher.
  require_wait_states(kind == matrix_class::xdl && is_overwritten(first_.sources[2]), passes_ - 1,
                      "an MFMA and a write of its addend");
  require_wait_states(is_dgemm && second_.definition->has(isa::f64_multiply_add), 2,
                      "an f64 MFMA and an f64 multiply-add");
}

/// For two MFMAs, of which the second adds all or part of the first's result.
unsigned instruction_pair::get_addend_wait_states() const {
  const matrix_class producer = get_matrix_class(first_);
  const matrix_class consumer = get_matrix_class(second_);
  // For SGEMM this is LLVM's count; the gfx942 manual's is higher.
  if (producer != matrix_class::xdl && consumer == matrix_class::xdl) return 0;
  if (producer == matrix_class::dgemm) {
    if (passes_ == 4) return 4;
    return has_same_accumulator() ? 0 : 9;
  }
  if (has_same_accumulator()) return has_feature(feature::sgemm_hazards) && passes_ == 2 ? 2 : 0;
  const bool needs_extra_state =
      has_feature(feature::sgemm_hazards) ? producer == matrix_class::xdl : consumer == matrix_class::dgemm;
  return passes_ + (needs_extra_state ? 1 : 0);
}

}  // namespace wave64
