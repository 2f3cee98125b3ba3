#include <wave64/models/compute_unit/timed/timed_code.h>
#include <wave64/models/execution/block_decoder.h>

namespace wave64 {
namespace {

using isa::encoding;

/// A wave can issue one instruction in this many cycles.
constexpr u32 issue_interval = 4;

timed_block_kind get_timed_block_kind(const isa::instruction& decoded) {
  const isa::instruction_definition* const definition = decoded.definition;
  if (definition == nullptr) return timed_block_kind::arithmetic;
  if (definition->format == encoding::smem) return timed_block_kind::scalar_memory;
  if (definition->format == encoding::ds) return timed_block_kind::lds;
  if (definition->cost == isa::cost_class::memory) return timed_block_kind::vector_memory;
  return definition->operation == isa::operation_kind::wait_for_counters ? timed_block_kind::wait
                                                                         : timed_block_kind::arithmetic;
}

bool requires_own_block(const isa::instruction& decoded) {
  return get_timed_block_kind(decoded) != timed_block_kind::arithmetic;
}

issue_costs add_costs(issue_costs sum, const isa::decoded_instruction& entry) {
  const isa::instruction_definition* const definition = entry.decoded.definition;
  sum.code_bytes += 4U * entry.decoded.dwords;
  sum.wave += issue_interval;
  if (definition == nullptr) return sum;
  if (definition->cost == isa::cost_class::matrix) {
    sum.matrix_unit += entry.issue_cycles;
    sum.vector_alu += issue_interval;
  } else if (is_vector_alu(definition->format)) {
    sum.vector_alu += entry.issue_cycles;
    sum.wave += entry.issue_cycles - issue_interval;
  } else if (definition->format == encoding::ds) {
    sum.wave += issue_interval * (definition->memory.access.dwords() - 1);
  } else if (definition->operation == isa::operation_kind::insert_wait_states) {
    sum.wave += issue_interval * (entry.decoded.immediate & 15U);
  } else if (is_scalar(definition->format) && definition->format != encoding::sopp) {
    sum.scalar_alu += issue_interval;
  }
  return sum;
}

counter_limits decode_counter_limits(const isa::instruction& wait) {
  const unsigned bits = wait.immediate;
  const unsigned high = has_feature(wait.machine, feature::extended_vmcnt) ? bits >> 14 << 4 : 0;
  return {static_cast<u8>((bits & 15) | high), static_cast<u8>(bits >> 8 & 15)};
}

void decode_fence(timed_block& block) {
  const isa::instruction& decoded = block.get_first_instruction();
  const isa::fence_form& fence = decoded.definition->fence;
  const cache_policy& bits = decoded.memory.cache;
  const memory_scope encoded_scope = !bits.scc  ? memory_scope::work_group
                                     : bits.glc ? memory_scope::system
                                                : memory_scope::agent;
  block.order = fence.order;
  block.scope = fence.has_scope_bits && has_feature(decoded.machine, feature::scope_bits) ? encoded_scope : fence.scope;
}

/// False if the micro-ops after the first access read wave state other than EXEC and M0, or make another access.
bool can_defer_write_back(const timed_block& block) {
  const isa::memory_form& form = block.get_first_instruction().definition->memory;
  if (block.kind == timed_block_kind::lds) {
    return block.get_first_instruction().result && (form.access.command == lane_command::load || form.offset_unit == 0);
  }
  return block.kind == timed_block_kind::vector_memory && form.component_count == 0;
}

void insert_return_ops(std::vector<isa::micro_op>& ops) {
  isa::micro_op return_op;
  return_op.run = [](isa::wave&, const isa::micro_op* op) { return op; };
  std::vector<isa::micro_op> separated;
  for (const isa::micro_op& op : ops) separated.insert(separated.end(), {op, return_op});
  ops = std::move(separated);
}

}  // namespace

std::size_t timed_code::decode_block(isa::wave& w, timed_block& new_block, bool is_single_step) const {
  if (!isa::decode_block(w, options_, new_block.code, is_single_step ? 1 : max_instructions, requires_own_block))
    return 0;

  new_block.costs.emplace_back();
  for (const isa::decoded_instruction& entry : new_block.code.instructions) {
    // An instruction can have several `decoded_instruction` entries.
    if (entry.cumulative_instructions == new_block.costs.size())
      new_block.costs.push_back(add_costs(new_block.costs.back(), entry));
  }
  new_block.kind = get_timed_block_kind(new_block.get_first_instruction());
  if (new_block.kind == timed_block_kind::wait) {
    new_block.limits = decode_counter_limits(new_block.get_first_instruction());
  } else if (new_block.kind != timed_block_kind::arithmetic) {
    const lane_access& access = new_block.get_first_instruction().definition->memory.access;
    if (can_defer_write_back(new_block)) new_block.deferred_bytes = static_cast<u8>(access.size * access.elements);
    decode_fence(new_block);
    insert_return_ops(new_block.code.micro_ops);
  }
  return new_block.code.instructions.size();
}

}  // namespace wave64
