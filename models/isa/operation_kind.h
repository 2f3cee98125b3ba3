// The operation of an instruction that is not fully described by a function of its operands.
#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64::isa {

enum class operation_kind : u8 {
  none,  ///< Has no effect in the model, as with a hint
  scalar_function,
  vector_function,

  // Vector functions that an execution engine has to distinguish
  move,
  shift_and_add_64,
  convert_f16_to_f32,  ///< Outside IEEE mode, a signalling NaN stays signalling
  reciprocal_f16,      ///< FP16_OVFL saturates the pole at 0 like an overflow
  inverse_sqrt_f16,    ///< As `reciprocal_f16`
  division_fma,        ///< A plain FMA in the lanes whose VCC bit is 0

  // Table lookups
  permute_bytes,
  partition_screen,
  extract_two_over_pi,

  // Branches
  branch,
  branch_if_not_scc,
  branch_if_scc,
  branch_if_vcc_zero,
  branch_if_vcc_nonzero,
  branch_if_exec_zero,
  branch_if_exec_nonzero,
  get_pc,
  set_pc,
  swap_pc,
  call,
  fork_to_register,
  fork_to_label,
  join,

  // Wave control
  end_program,
  barrier,
  set_kill,
  set_halt,
  sleep,
  send_message,
  send_message_and_halt,
  send_trace_data,
  trap,
  return_from_trap,
  invalidate_instruction_cache,
  insert_wait_states,
  wait_for_counters,

  // MODE and other hardware registers
  get_register,
  set_register,
  set_vector_skip,
  enable_gpr_indexing,
  disable_gpr_indexing,
  set_gpr_index_mode,
  set_gpr_index,

  // Moves between lanes, and moves whose registers M0 indexes
  read_first_lane,
  read_lane,
  write_lane,
  swap_registers,
  move_packed,
  move_scalar_from_indexed,
  move_scalar_to_indexed,
  move_vector_from_indexed,
  move_vector_to_indexed,
  move_vector_between_indexed,
  swizzle,
  permute_forward,
  permute_backward,

  // Memory. `instruction_definition::memory` describes the access.
  scalar_access,
  scalar_scratch_access,
  scalar_buffer_access,
  read_shader_clock,
  read_real_time_clock,
  invalidate_scalar_cache,
  probe_translation,
  lds_access,
  lds_double_exchange,
  lds_access_by_lane_id,
  lds_access_with_lds_operand,
  lds_count_lanes,
  flat_access,
  buffer_access,
  buffer_store_from_lds,

  matrix_multiply_add,
};
inline constexpr unsigned operation_kind_count = static_cast<unsigned>(operation_kind::matrix_multiply_add) + 1;

}  // namespace wave64::isa
