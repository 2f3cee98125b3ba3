// Micro-ops for branches, barriers, traps, messages and MODE.
#include <wave64/models/execution/hardware_registers.h>
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/isa/arithmetic/bits.h>

namespace wave64::isa {
namespace {

constexpr u64 pc_mask = (u64{1} << 48) - 4;

/// The PC has 48 bits, and reads as sign-extended.
constexpr u64 sign_extend_pc(u64 address) {
  return static_cast<u64>(static_cast<i64>((address & pc_mask) << 16) >> 16);
}

// Branches

void lower_branch(micro_op_builder& builder) {
  builder.get_current().target = builder.get_current().get_next_pc() +
                                 static_cast<u64>(4 * i64{static_cast<i16>(builder.get_decoded().immediate)});
  lower_single_op(builder);
}
void lower_jump(micro_op_builder& builder) {
  lower_branch(builder);
  builder.end_block();
}
/// For an instruction that ends its block.
void lower_terminator(micro_op_builder& builder) {
  lower_single_op(builder);
  builder.end_block();
}

template <class Condition>
const micro_op* branch_if(wave& w, const micro_op* op) {
  return Condition{}(w) ? take_branch(w, op) : run_next(w, op);
}

const micro_op* get_pc(wave& w, const micro_op* op) {
  w.set_scalar(op->result, sign_extend_pc(op->origin->get_next_pc()));
  return run_next(w, op);
}
const micro_op* set_pc(wave& w, const micro_op* op) {
  return exit_block(w, op, sign_extend_pc(op->sources[0].read_qword(w)));
}
const micro_op* swap_pc(wave& w, const micro_op* op) {
  const u64 callee = sign_extend_pc(op->sources[0].read_qword(w));
  w.set_scalar(op->result, sign_extend_pc(op->origin->get_next_pc()));
  return exit_block(w, op, callee);
}
const micro_op* call_label(wave& w, const micro_op* op) {
  w.set_scalar(op->result, sign_extend_pc(op->origin->get_next_pc()));
  return take_branch(w, op);
}

// The branch stack is in the first SGPRs, four for each entry: EXEC, then the PC.

u32 get_branch_stack_depth(const wave& w) { return w.mode.bits >> wave_mode::branch_stack_shift; }

const micro_op* fork_branch(wave& w, const micro_op* op, lane_mask condition, u64 target) {
  const lane_mask taken = condition & w.exec();
  const lane_mask not_taken = ~condition & w.exec();
  const u64 next_pc = op->origin->get_next_pc();
  if (not_taken == 0 || taken == 0) return exit_block(w, op, not_taken == 0 ? target : next_pc);
  // The path with fewer lanes runs first, which limits the stack to six entries.
  const bool falls_through = count_ones(not_taken) < count_ones(taken);
  w.set_scalar(static_cast<slot>(4 * get_branch_stack_depth(w)),
               std::array{falls_through ? taken : not_taken, falls_through ? target : next_pc});
  w.mode.bits += 1U << wave_mode::branch_stack_shift;
  w.set_exec(falls_through ? not_taken : taken);
  return exit_block(w, op, falls_through ? next_pc : target);
}
const micro_op* fork_to_register(wave& w, const micro_op* op) {
  return fork_branch(w, op, op->sources[0].read_qword(w), sign_extend_pc(op->sources[1].read_qword(w)));
}
const micro_op* fork_to_label(wave& w, const micro_op* op) {
  return fork_branch(w, op, op->sources[1].read_qword(w), op->origin->target);
}

const micro_op* join_branch(wave& w, const micro_op* op) {
  if (get_branch_stack_depth(w) == op->sources[0].read_dword(w)) return run_next(w, op);
  w.mode.bits -= 1U << wave_mode::branch_stack_shift;
  const auto [exec, pc] = w.scalar<std::array<u64, 2>>(static_cast<slot>(4 * get_branch_stack_depth(w)));
  w.set_exec(exec);
  return exit_block(w, op, sign_extend_pc(pc));
}

// Events

template <wave_event Event>
const micro_op* raise_event(wave& w, const micro_op* op) {
  return exit_block(w, op, op->origin->get_next_pc(), Event);
}

const micro_op* sleep_wave(wave& w, const micro_op* op) {
  w.sleep_cycles = 64 * (op->immediate & 127);
  return raise_event<wave_event::yielded>(w, op);
}

const micro_op* set_kill(wave& w, const micro_op* op) {
  return (op->immediate & 1) != 0 ? raise_event<wave_event::ended>(w, op) : run_next(w, op);
}

/// The PC of a halted wave stays at this instruction, so that diagnostics report it.
const micro_op* halt_wave(wave& w, const micro_op* op) {
  w.halt_pending = true;
  return w.in_trap_handler ? run_next(w, op) : stop_wave(w, op, wave_event::halted);
}
const micro_op* set_halt(wave& w, const micro_op* op) {
  w.halt_pending = false;
  return (op->immediate & 1) != 0 ? halt_wave(w, op) : run_next(w, op);
}

template <bool Halts>
const micro_op* send_message(wave& w, const micro_op* op) {
  constexpr u32 interrupt = 1, get_doorbell = 10;
  switch (op->immediate & 15) {
  case interrupt: w.host->raise_interrupt(w.m0()); break;
  case get_doorbell: w.file[scalar_id::exec] = w.identity.doorbell_id; break;
  default: return stop_wave(w, op, wave_event::unsupported_instruction);
  }
  return Halts ? halt_wave(w, op) : raise_event<wave_event::yielded>(w, op);
}

const micro_op* enter_trap(wave& w, const micro_op* op) {
  if (w.identity.trap_handler == 0 || w.in_trap_handler) return stop_wave(w, op, wave_event::trapped);
  const target t = op->origin->decoded.machine;
  constexpr slot trap_base_sgprs = 108, trap_memory_sgprs = 110, last_temporaries = 122;
  w.set_scalar(scalar_id::get_first_trap_temporary(t), (op->origin->pc & pc_mask) | u64{op->immediate & 0xff} << 48);
  // Without a TMA operand, the driver's first-level handler passes the trap memory in ttmp14 and ttmp15.
  const bool has_address_sgprs = has_feature(t, feature::trap_address_sgprs);
  w.set_scalar(has_address_sgprs ? trap_memory_sgprs : last_temporaries, w.identity.trap_memory);
  if (has_address_sgprs) w.set_scalar(trap_base_sgprs, w.identity.trap_handler);
  w.in_trap_handler = true;
  return exit_block(w, op, w.identity.trap_handler);
}

const micro_op* return_from_trap(wave& w, const micro_op* op) {
  w.in_trap_handler = false;
  w.faulting_instruction = {};
  return exit_block(w, op, sign_extend_pc(op->sources[0].read_qword(w)),
                    w.halt_pending ? wave_event::halted : wave_event::none);
}

const micro_op* invalidate_code(wave& w, const micro_op* op) {
  w.host->invalidate_instruction_cache();
  return raise_event<wave_event::yielded>(w, op);
}

// MODE and other hardware registers

const micro_op* get_register(wave& w, const micro_op* op) {
  const register_field field(op->immediate);
  const auto value = read_hardware_register(w, op->origin->decoded.machine, field.id);
  if (!value) return stop_wave(w, op, wave_event::unsupported_instruction);
  w.file[op->result] = (*value & field.get_mask()) >> field.bit_offset;
  return run_next(w, op);
}

const micro_op* set_register(wave& w, const micro_op* op) {
  const register_field field(op->immediate);
  const auto old = read_hardware_register(w, op->origin->decoded.machine, field.id);
  if (!old) return stop_wave(w, op, wave_event::unsupported_instruction);
  const u32 value = (*old & ~field.get_mask()) | (op->sources[1].read_dword(w) << field.bit_offset & field.get_mask());
  return write_hardware_register(w, field.id, value) ? run_next(w, op)
                                                     : stop_wave(w, op, wave_event::unsupported_instruction);
}

void set_bits(u32& word, u32 mask, u32 bits) { word = (word & ~mask) | (bits & mask); }

template <class Effect>
const micro_op* apply_effect(wave& w, const micro_op* op) {
  Effect{}(w, *op);
  return run_next(w, op);
}

template <class Condition>
void bind_conditional_branch(handler_table& table, operation_kind operation, Condition /*unused*/) {
  table.bind(operation, lower_branch, branch_if<Condition>);
}

template <class Effect>
void bind_state_change(handler_table& table, operation_kind operation, Effect /*unused*/) {
  table.bind(operation, lower_terminator, apply_effect<Effect>);
}

}  // namespace

void add_control_handlers(handler_table& table) {
  table.bind(operation_kind::branch, lower_jump, take_branch);
  bind_conditional_branch(table, operation_kind::branch_if_not_scc, [](const wave& w) { return !w.scc; });
  bind_conditional_branch(table, operation_kind::branch_if_scc, [](const wave& w) { return w.scc; });
  bind_conditional_branch(table, operation_kind::branch_if_vcc_zero, [](const wave& w) { return w.vcc() == 0; });
  bind_conditional_branch(table, operation_kind::branch_if_vcc_nonzero, [](const wave& w) { return w.vcc() != 0; });
  bind_conditional_branch(table, operation_kind::branch_if_exec_zero, [](const wave& w) { return w.exec() == 0; });
  bind_conditional_branch(table, operation_kind::branch_if_exec_nonzero, [](const wave& w) { return w.exec() != 0; });
  table.bind(operation_kind::get_pc, lower_single_op, get_pc);
  table.bind(operation_kind::set_pc, lower_terminator, set_pc);
  table.bind(operation_kind::swap_pc, lower_terminator, swap_pc);
  table.bind(operation_kind::call, lower_jump, call_label);
  table.bind(operation_kind::fork_to_register, lower_terminator, fork_to_register);
  table.bind(operation_kind::fork_to_label, lower_jump, fork_to_label);
  table.bind(operation_kind::join, lower_single_op, join_branch);

  table.bind(operation_kind::end_program, lower_terminator, raise_event<wave_event::ended>);
  table.bind(operation_kind::barrier, lower_terminator, raise_event<wave_event::barrier>);
  table.bind(operation_kind::set_kill, lower_terminator, set_kill);
  table.bind(operation_kind::set_halt, lower_terminator, set_halt);
  table.bind(operation_kind::sleep, lower_terminator, sleep_wave);
  table.bind(operation_kind::send_message, lower_terminator, send_message<false>);
  table.bind(operation_kind::send_message_and_halt, lower_terminator, send_message<true>);
  table.bind(operation_kind::send_trace_data, lower_no_op);
  table.bind(operation_kind::trap, lower_terminator, enter_trap);
  table.bind(operation_kind::return_from_trap, lower_terminator, return_from_trap);
  table.bind(operation_kind::invalidate_instruction_cache, lower_terminator, invalidate_code);
  table.bind(operation_kind::insert_wait_states, lower_no_op);
  table.bind(operation_kind::wait_for_counters, lower_no_op);

  table.bind(operation_kind::get_register, lower_single_op, get_register);
  table.bind(operation_kind::set_register, lower_terminator, set_register);
  bind_state_change(table, operation_kind::set_vector_skip, [](wave& w, const micro_op& op) {
    set_bits(w.mode.bits, wave_mode::vector_skip,
             0 - extract_bit_field(op.sources[0].read_dword(w), op.sources[1].read_dword(w), 1));
  });
  bind_state_change(table, operation_kind::enable_gpr_indexing, [](wave& w, const micro_op& op) {
    w.mode.bits |= wave_mode::gpr_indexing;
    set_bits(w.m0(), 0xf0ff, op.immediate << 12 | (op.sources[0].read_dword(w) & 0xff));
  });
  bind_state_change(table, operation_kind::disable_gpr_indexing,
                    [](wave& w, const micro_op&) { w.mode.bits &= ~wave_mode::gpr_indexing; });
  bind_state_change(table, operation_kind::set_gpr_index_mode,
                    [](wave& w, const micro_op& op) { set_bits(w.m0(), 0xf000, op.immediate << 12); });
  bind_state_change(table, operation_kind::set_gpr_index,
                    [](wave& w, const micro_op& op) { set_bits(w.m0(), 0xff, op.sources[0].read_dword(w)); });
}

}  // namespace wave64::isa
