// Branches, barriers, traps, messages and MODE.
#include <wave64/models/isa/instructions/definition_list.h>

namespace wave64::isa {
namespace {

struct control_instruction_builder {
  definition_list& list;

  instruction_definition& add(encoding format, std::string_view name, opcodes codes, operation_kind kind,
                              unsigned result_dwords = 0, std::array<unsigned, 2> source_dwords = {}) const {
    return list.add(format, name, codes,
                    {make_untyped(result_dwords), {}, {make_untyped(source_dwords[0]), make_untyped(source_dwords[1])}},
                    kind);
  }
  /// Its source is the immediate.
  instruction_definition& sopp(std::string_view name, opcodes codes, operation_kind kind) const {
    return add(encoding::sopp, name, codes, kind, 0, {1});
  }
  instruction_definition& add_branch(std::string_view name, int opcode, operation_kind kind) const {
    return sopp(name, {opcode}, kind).with_traits(has_branch_offset);
  }
};

}  // namespace

void add_control_instructions(definition_list& list) {
  using enum operation_kind;
  const control_instruction_builder t{list};
  t.add_branch("s_branch", 2, branch);
  t.add_branch("s_cbranch_scc0", 4, branch_if_not_scc).with_traits(reads_scc);
  t.add_branch("s_cbranch_scc1", 5, branch_if_scc).with_traits(reads_scc);
  t.add_branch("s_cbranch_vccz", 6, branch_if_vcc_zero).with_traits(reads_vcc);
  t.add_branch("s_cbranch_vccnz", 7, branch_if_vcc_nonzero).with_traits(reads_vcc);
  t.add_branch("s_cbranch_execz", 8, branch_if_exec_zero).with_traits(reads_exec);
  t.add_branch("s_cbranch_execnz", 9, branch_if_exec_nonzero).with_traits(reads_exec);
  // Only a debugger sets the conditions of these.
  t.add_branch("s_cbranch_cdbgsys", 23, none);
  t.add_branch("s_cbranch_cdbguser", 24, none);
  t.add_branch("s_cbranch_cdbgsys_or_user", 25, none);
  t.add_branch("s_cbranch_cdbgsys_and_user", 26, none);
  t.add(encoding::sop1, "s_getpc_b64", {31, 28}, get_pc, 2);
  t.add(encoding::sop1, "s_setpc_b64", {32, 29}, set_pc, 0, {2});
  t.add(encoding::sop1, "s_swappc_b64", {33, 30}, swap_pc, 2, {2});
  t.add(encoding::sopk, "s_call_b64", gfx9(21), call, 2, {1}).with_traits(has_branch_offset);
  t.add(encoding::sop2, "s_cbranch_g_fork", {43, 41}, fork_to_register, 0, {2, 2})
      .with_traits(reads_exec | writes_exec);
  t.add(encoding::sopk, "s_cbranch_i_fork", {17, 16}, fork_to_label, 0, {1, 2})
      .with_traits(has_branch_offset | reads_exec | writes_exec);
  t.add(encoding::sop1, "s_cbranch_join", {50, 46}, join, 0, {1}).with_traits(writes_exec);

  t.add(encoding::sopp, "s_endpgm", {1}, end_program).with_traits(has_optional_immediate);
  t.add(encoding::sopp, "s_endpgm_saved", gfx8(27), end_program);
  t.add(encoding::sopp, "s_endpgm_ordered_ps_done", gfx9(30), end_program);
  t.add(encoding::sopp, "s_barrier", {10}, barrier);
  t.sopp("s_setkill", {11}, set_kill);
  t.sopp("s_sethalt", {13}, set_halt);
  t.sopp("s_sleep", {14}, sleep);
  t.sopp("s_sendmsg", {16}, send_message).with_traits(reads_m0);
  t.sopp("s_sendmsghalt", {17}, send_message_and_halt).with_traits(reads_m0);
  t.sopp("s_trap", {18}, trap);
  t.add(encoding::sopp, "s_icache_inv", {19}, invalidate_instruction_cache);
  t.add(encoding::sop1, "s_rfe_b64", {34, 31}, return_from_trap, 0, {2});
  t.add(encoding::sop2, "s_rfe_restore_b64", gfx8(43), return_from_trap, 0, {2, 1});

  t.sopp("s_nop", {0}, insert_wait_states);
  t.add(encoding::sopp, "s_wakeup", gfx8(3), none);
  t.sopp("s_waitcnt", {12}, wait_for_counters);
  t.sopp("s_setprio", {15}, none);
  t.sopp("s_incperflevel", {20}, none);
  t.sopp("s_decperflevel", {21}, none);
  t.add(encoding::sopp, "s_ttracedata", {22}, send_trace_data).with_traits(reads_m0);

  t.add(encoding::sopk, "s_getreg_b32", {18, 17}, get_register, 1, {1});
  t.add(encoding::sopk, "s_setreg_b32", {19, 18}, set_register, 0, {1, 1});
  t.add(encoding::sopk, "s_setreg_imm32_b32", {21, 20}, set_register, 0, {1, 1}).with_traits(literal_second);
  t.add(encoding::sopc, "s_setvskip", {16}, set_vector_skip, 0, {1, 1});
  t.add(encoding::sopc, "s_set_gpr_idx_on", gfx8(17), enable_gpr_indexing, 0, {1}).with_traits(reads_m0 | writes_m0);
  t.add(encoding::sopp, "s_set_gpr_idx_off", gfx8(28), disable_gpr_indexing);
  t.sopp("s_set_gpr_idx_mode", gfx8(29), set_gpr_index_mode).with_traits(reads_m0 | writes_m0);
  t.add(encoding::sop1, "s_set_gpr_idx_idx", gfx8(50), set_gpr_index, 0, {1}).with_traits(reads_m0 | writes_m0);
}

}  // namespace wave64::isa
