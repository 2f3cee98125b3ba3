// The rules of the ISA manuals' table of manually inserted wait states.
#include <wave64/models/debug/sanitizer/instruction_pair.h>
#include <wave64/models/execution/hardware_registers.h>

namespace wave64 {
namespace {

using isa::instruction;
using isa::operand;
using isa::operation_kind;

bool selects_lane(const instruction& decoded) {
  return has_operation(decoded, operation_kind::read_lane) || has_operation(decoded, operation_kind::write_lane);
}
bool is_transcendental(const instruction& decoded) { return decoded.definition->has(isa::transcendental); }

}  // namespace

instruction_pair::instruction_pair(const isa::decoded_instruction& first, const instruction& second)
    : first_(first.decoded), second_(second), target_(second.machine), passes_(first.issue_cycles / 4) {
  const isa::encoding format = first_.definition->format;
  if (is_mfma(first_)) {
    has_feature(feature::accumulator_move_hazards) ? check_mfma_with_accumulator_moves() : check_mfma();
  } else if (is_valu(first_)) {
    check_after_valu();
    check_matrix_inputs();
    if (has_feature(feature::accumulator_move_hazards)) check_accumulator_move();
    if (has_feature(feature::dot_result_hazard)) check_dot_product();
    if (has_feature(feature::valu_forwarding_hazards) && is_valu(second_)) check_after_valu_without_forwarding();
  } else if (format < isa::encoding::smem) {
    check_after_salu();
  } else if (is_vector_memory(format)) {
    check_after_store();
  }
}

void instruction_pair::check_after_valu() {
  namespace id = isa::scalar_id;
  const bool dpp = second_.vector.form == isa::vector_form::dpp;
  require_wait_states(dpp && writes_vector_source(), 2, "a VALU write of a VGPR and a DPP read of it");
  require_wait_states(dpp && writes_scalars(id::exec), 5, "a VALU write of EXEC and DPP");
  require_wait_states(is_valu(second_) && ((has_source(id::vccz) && writes_scalars(id::vcc)) ||
                                           (has_source(id::execz) && writes_scalars(id::exec))),
                      5, "a VALU write of VCC or EXEC and a read of VCCZ or EXECZ");
  require_wait_states(selects_lane(second_) && writes_source(second_.sources[1]), 4,
                      "a VALU write of an SGPR and its use as a lane select");
  require_wait_states(has_operation(second_, operation_kind::division_fma) && writes_scalars(id::vcc), 4,
                      "a VALU write of VCC and v_div_fmas");
  require_wait_states(has_feature(feature::vector_memory_sgpr_hazard) && is_vector_memory(second_.definition->format) &&
                          writes_scalar_source(),
                      5, "a VALU write of an SGPR and a vector memory instruction that reads it");
}

void instruction_pair::check_after_valu_without_forwarding() {
  const bool reads_lane =
      has_operation(second_, operation_kind::read_lane) || has_operation(second_, operation_kind::read_first_lane);
  const unsigned destination_select = first_.definition->has(isa::selects_result_byte) ? 0b1100 : 0b1000;
  const bool moves_result =
      first_.result.select != isa::sdwa_select::dword ||
      (first_.definition->has(isa::has_op_sel) && (first_.vector.op_sel & destination_select) != 0);
  require_wait_states(writes_scalar_source(), 2, "a VALU write of an SGPR and a VALU read of it");
  require_wait_states((reads_lane || selects_lane(second_)) && writes_scalars(isa::scalar_id::exec), 4,
                      "a VALU write of EXEC and a lane move");
  require_wait_states(reads_lane && writes_source(second_.sources[0]), 1,
                      "a VALU write of a VGPR and a read of one lane of it");
  const bool reads_result = writes_any_source([&](const operand& candidate) {
    return candidate.has_lanes() && (!is_written(candidate) || second_.definition->has(isa::accumulates));
  });
  require_wait_states(moves_result && writes_vector_source(), 1, "a result that SDWA or op_sel moves and its use");
  require_wait_states(is_transcendental(first_) && !is_transcendental(second_) && reads_result, 1,
                      "a transcendental result and its use");
}

void instruction_pair::check_after_salu() {
  constexpr unsigned mode = 1, trap_status = 3, vector_skip_bit = 28;
  if (writes_scalars(isa::scalar_id::m0, 1)) {
    const bool sends_m0 = has_operation(second_, operation_kind::send_message) ||
                          has_operation(second_, operation_kind::send_message_and_halt) ||
                          has_operation(second_, operation_kind::send_trace_data);
    require_wait_states(sends_m0 && has_feature(feature::m0_message_hazard), 1, "a write of M0 and a message");
    const bool addresses_by_m0 = has_operation(second_, operation_kind::move_scalar_from_indexed) ||
                                 has_operation(second_, operation_kind::move_scalar_to_indexed) || second_.memory.lds ||
                                 has_operation(second_, operation_kind::lds_access_by_lane_id);
    require_wait_states(addresses_by_m0 && has_feature(feature::m0_address_hazard), 1,
                        "a write of M0 and its use as an address");
  }
  const bool reads_register = has_operation(second_, operation_kind::get_register);
  const isa::register_field next(second_.immediate);
  require_wait_states(has_operation(first_, operation_kind::set_vector_skip) && reads_register && next.id == mode, 2,
                      "s_setvskip and a read of MODE");
  if (!has_operation(first_, operation_kind::set_register)) return;
  const isa::register_field set(first_.immediate);
  require_wait_states(reads_register && next.id == set.id, 2, "s_setreg and s_getreg of the same register");
  require_wait_states(has_operation(second_, operation_kind::set_register) && next.id == set.id,
                      has_feature(feature::long_setreg_hazard) ? 2 : 1, "two s_setreg of the same register");
  require_wait_states(set.id == trap_status && has_operation(second_, operation_kind::return_from_trap), 1,
                      "a write of TRAPSTS and s_rfe");
  require_wait_states(
      set.id == mode && (set.get_mask() >> vector_skip_bit & 1) != 0 && !isa::is_scalar(second_.definition->format), 2,
      "a write of VSKIP and a vector instruction");
}

/// An SGPR in SOFFSET saves one wait state. The gfx942 manual says that it saves both; a gfx950 card needs one.
void instruction_pair::check_after_store() {
  const operand& data = first_.sources[1];
  const bool has_offset_register = first_.sources[3].kind == isa::operand_kind::scalar;
  const unsigned states = (has_feature(feature::long_store_data_hazard) ? 2U : 1U) - (has_offset_register ? 1U : 0U);
  require_wait_states(data.dwords() > 2 && is_valu(second_) && is_overwritten(data), states,
                      "a store of over 64 bits and a VALU write of its data");
}

}  // namespace wave64
