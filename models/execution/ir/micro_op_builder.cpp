#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {
namespace {

constexpr unsigned result_index_bit = 3;

u64 read_special_source(const wave& w, u32 id) {
  const segment_layout& segments = w.identity.segments;
  switch (id) {
  case scalar_id::vccz: return w.vcc() == 0 ? 1 : 0;
  case scalar_id::execz: return w.exec() == 0 ? 1 : 0;
  case scalar_id::scc: return w.scc ? 1 : 0;
  default: {
    // The base and the limit of the shared aperture, then of the private one.
    const unsigned n = id - scalar_id::shared_base;
    return u64{n < 2 ? segments.group_aperture : segments.scratch_aperture} << 32 | (n % 2 != 0 ? 0xffffffff : 0);
  }
  }
}

const micro_op* compute_special(wave& w, const micro_op* op) {
  w.set_scalar(op->result, read_special_source(w, op->immediate));
  return run_next(w, op);
}

}  // namespace

const operand* find_condition_result(const instruction& decoded) {
  const operand& condition_result = decoded.result.kind == operand_kind::condition ? decoded.result : decoded.flag;
  return condition_result && is_vector_alu(decoded.definition->format) ? &condition_result : nullptr;
}

micro_op& micro_op_builder::add(const path_handlers& run, slot result, std::array<source, 3> sources, u32 immediate) {
  block_.def_uses.push_back(run.get_def_use(options.path));
  micro_op& op = block_.micro_ops.emplace_back();
  op.run = run.get_handler(options.path);
  op.origin = &get_current();
  op.result = result;
  op.sources = sources;
  op.immediate = immediate;
  return op;
}

decoded_instruction& micro_op_builder::add_instruction_copy() {
  const decoded_instruction& first = get_current();
  decoded_instruction& copy = block_.instructions.emplace_back();
  copy.cumulative_instructions = first.cumulative_instructions;
  copy.cumulative_cycles = first.cumulative_cycles;
  copy.issue_cycles = first.issue_cycles;
  copy.pc = first.pc;
  copy.decoded = first.decoded;
  return copy;
}

slot micro_op_builder::get_register_slot(const operand& reg, unsigned index_bit, slot fallback_slot) {
  const bool is_accumulator = reg.kind == operand_kind::accumulator;
  const unsigned register_count = is_accumulator ? options.accumulator_register_count : options.vector_register_count;
  if (reg.index + reg.dwords() > register_count) {
    reject(wave_event::illegal_instruction);
    return fallback_slot;
  }
  const bool is_indexed = mode.has(wave_mode::gpr_indexing) && is_vector_alu(get_definition().format) &&
                          get_definition().matrix.size == 0 && (m0_ >> (12 + index_bit) & 1) != 0;
  const unsigned index = reg.index + (is_indexed ? m0_ & 0xff : 0);
  // An index is data, and may be out of range in a correct program. Such a read returns v0, and a write is dropped.
  if (index + reg.dwords() > register_count) return fallback_slot;
  return slots::vector(index + (is_accumulator ? options.vector_register_count : 0));
}

source micro_op_builder::read_source(unsigned n) {
  const operand& reg = get_decoded().sources.at(n);
  const bool is_tied_to_result = reg.implicit && reg.access == direction::read_write;
  if (reg.has_lanes())
    return source::from_vector(get_register_slot(reg, is_tied_to_result ? result_index_bit : n, slots::vector(0)));
  if (!reg || reg.kind == operand_kind::constant) return source::from_constant(reg.value);
  // Converting lanes to a mask and back takes three times as long as reloading the lanes.
  if (reg.kind == operand_kind::condition && block_.condition == reg.index)
    return source::from_vector(slots::condition);
  if (reg.index < scalar_id::zero) return source::from_scalar(reg.index);
  if (reg.implicit) return {};  // Scalar handlers read SCC themselves
  if (reg.index == scalar_id::lds_direct || reg.index == scalar_id::pops_exiting_wave_id) {
    reject(wave_event::unsupported_instruction);
  }
  const auto temp_slot = static_cast<slot>(slots::special + 2 * n);
  add(compute_special, temp_slot, {}, reg.index);
  return source::from_scalar(temp_slot);
}

void micro_op_builder::track_condition() {
  const instruction& current = get_decoded();
  const auto overwrites = [&](unsigned first) {
    return current.result && !current.result.has_lanes() && current.result.index < first + 2 &&
           first < current.result.index + current.result.dwords();
  };
  if (const operand* const condition_result = find_condition_result(current)) {
    const bool preserves_exec = !get_definition().has(writes_exec) && current.vector.form != vector_form::dpp &&
                                condition_result->index < scalar_id::m0;
    block_.condition = preserves_exec ? std::optional(condition_result->index) : std::nullopt;
  } else if (block_.condition && (get_definition().has(writes_exec | writes_indexed) || overwrites(scalar_id::exec) ||
                                  overwrites(*block_.condition))) {
    block_.condition.reset();
  }
}

slot micro_op_builder::get_result_slot() {
  const operand& reg = get_decoded().result;
  // VOP3 can encode a read-only register, such as src_scc, as its destination.
  if (!reg.has_lanes() && reg.index >= scalar_id::zero) reject(wave_event::illegal_instruction);
  return reg.has_lanes() ? get_register_slot(reg, result_index_bit, slots::result) : reg.index;
}

}  // namespace wave64::isa
