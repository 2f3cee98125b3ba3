// Micro-ops for vector moves that select a lane or a register.
#include <wave64/models/execution/interpreter/handler_table.h>
#include <wave64/models/execution/interpreter/stages.h>

namespace wave64::isa {
namespace {

u32 read_lane_value(wave& w, const source& from, unsigned lane) {
  return from.uniform ? from.read_dword(w) : (*w.get_vector_registers(from.offset))[lane % wave_size];
}

// These three ignore EXEC. Without an active lane, the first lane is lane 0.

const micro_op* read_first_lane(wave& w, const micro_op* op) {
  w.file[op->result] = read_lane_value(w, op->sources[0], first_lane(w.exec()));
  return run_next(w, op);
}
const micro_op* read_lane(wave& w, const micro_op* op) {
  w.file[op->result] = read_lane_value(w, op->sources[0], op->sources[1].read_dword(w));
  return run_next(w, op);
}
const micro_op* write_lane(wave& w, const micro_op* op) {
  (*w.get_vector_registers(op->result))[op->sources[1].read_dword(w) % wave_size] = op->sources[0].read_dword(w);
  return run_next(w, op);
}

void lower_swap(micro_op_builder& builder) {
  const source other = builder.read_source(0);
  const slot result = builder.get_result_slot();
  builder.add(stages.move, slots::temp, {source::from_vector(result)});
  builder.add(stages.move, result, {other});
  builder.add(stages.move, other.offset, {source::from_vector(slots::temp)});
}

/// The low result comes from source 0 and the high one from source 1, each by its bit of op_sel.
void lower_packed_move(micro_op_builder& builder) {
  const auto select_source = [&](unsigned n) {
    return builder.read_source(n).get_pair_element(builder.get_decoded().vector.op_sel >> n & 1);
  };
  builder.add(stages.move, slots::temp, {select_source(0)});
  builder.add(stages.move, slots::temp + wave_size, {select_source(1)});
  builder.add(stages.move_pair, builder.get_result_slot(), {source::from_vector(slots::temp)});
}

/// Adds M0 to the register at `first`. `immediate` is the end of the wave's VGPRs.
lane_dwords* get_indexed_register(wave& w, const micro_op& op, slot first) {
  const u64 offset = first + u64{w.m0()} * wave_size;
  return offset < op.immediate ? w.get_vector_registers(static_cast<slot>(offset)) : nullptr;
}
const micro_op* read_indexed(wave& w, const micro_op* op) {
  const lane_dwords* const from = get_indexed_register(w, *op, op->sources[0].offset);
  *w.get_vector_registers(slots::temp) = from != nullptr ? *from : w.vector(0);
  return run_next(w, op);
}
const micro_op* write_indexed(wave& w, const micro_op* op) {
  if (lane_dwords* const to = get_indexed_register(w, *op, op->result)) {
    for (const unsigned lane : lanes_of(w.exec())) (*to)[lane] = (*w.get_vector_registers(slots::temp))[lane];
  }
  return run_next(w, op);
}

template <bool FromIndexed, bool ToIndexed>
void lower_relative_move(micro_op_builder& builder) {
  const u32 end = slots::vector(builder.options.vector_register_count);
  const source from = builder.read_source(0);
  if (FromIndexed && from.uniform) return builder.reject(wave_event::illegal_instruction);
  builder.add(FromIndexed ? make_path_handlers(read_indexed) : stages.move, slots::temp, {from}, end);
  builder.add(ToIndexed ? make_path_handlers(write_indexed) : stages.move, builder.get_result_slot(),
              {source::from_vector(slots::temp)}, end);
}

}  // namespace

void add_cross_lane_handlers(handler_table& table) {
  table.bind(operation_kind::read_first_lane, lower_single_op, read_first_lane);
  table.bind(operation_kind::read_lane, lower_single_op, read_lane);
  table.bind(operation_kind::write_lane, lower_single_op, write_lane);
  table.bind(operation_kind::swap_registers, lower_swap);
  table.bind(operation_kind::move_packed, lower_packed_move);
  table.bind(operation_kind::move_vector_from_indexed, lower_relative_move<true, false>);
  table.bind(operation_kind::move_vector_to_indexed, lower_relative_move<false, true>);
  table.bind(operation_kind::move_vector_between_indexed, lower_relative_move<true, true>);
}

}  // namespace wave64::isa
