#include <algorithm>
#include <bitset>
#include <ranges>

#include <wave64/models/execution/interpreter/stages.h>
#include <wave64/models/execution/passes/dependences.h>
#include <wave64/models/execution/passes/join_sums.h>
#include <wave64/models/execution/passes/optimiser.h>

namespace wave64::isa {
namespace {

/// Facts about lane values are valid only while EXEC is unchanged.
void invalidate_exec_writers(basic_block& code) {
  for (std::size_t n = 0; n < code.micro_ops.size(); ++n) {
    const def_use_info*& def_use = code.def_uses[n];
    if (def_use != nullptr && get_scalar_defs(code.micro_ops[n], *def_use).overlaps({scalar_id::exec, 2}))
      def_use = nullptr;
  }
}

/// Replaces micro-op `n` with a scalar micro-op and a broadcast of its result.
void scalarize_op(basic_block& code, std::size_t n, slot temporary, vector_path path) {
  code.duplicate(n);
  code.set_handlers(n, *code.def_uses[n]->uniform_handlers, path);
  code.micro_ops[n].result = temporary;
  code.set_handlers(n + 1, stages.broadcast, path);
  code.micro_ops[n + 1].sources = {source::from_scalar(temporary)};
}

void propagate_uniforms(basic_block& code, vector_path path) {
  struct broadcast_value {
    slot register_slot;
    source value;
  };
  std::vector<broadcast_value> broadcasts;
  unsigned temporary_count = 0;
  for (std::size_t n = 0; n < code.micro_ops.size(); ++n) {
    if (!is_in_run(code, n)) {
      broadcasts.clear();
      continue;
    }
    std::array<source, 3>& sources = code.micro_ops[n].sources;
    for (unsigned k = 0; k < sources.size(); ++k) {
      source& from = sources.at(k);
      const auto found = std::ranges::find(broadcasts, from.offset, &broadcast_value::register_slot);
      if (code.def_uses[n]->source_dword_counts.at(k) != 1 || found == broadcasts.end()) continue;
      from = {.offset = found->value.offset, .high_half = from.high_half, .constant = found->value.constant};
    }
    if (code.def_uses[n]->uniform_handlers != nullptr &&
        std::ranges::all_of(sources, [](source entry) { return entry.uniform; }))
      scalarize_op(code, n, slots::uniform_result(temporary_count++), path);
    std::erase_if(broadcasts, [&](const broadcast_value& entry) {
      return writes_slots(code, n, {entry.register_slot, wave_size}) || writes_slots(code, n, {entry.value.offset, 1});
    });
    if (code.def_uses[n]->is_broadcast) broadcasts.push_back({code.micro_ops[n].result, code.micro_ops[n].sources[0]});
  }
}

/// The registers that are dead at a position in a block: they will be written before they are read.
class dead_registers {
public:
  void clear() { dead_.reset(); }
  void set(slot_range range, bool is_dead) {
    for (unsigned offset = range.first; range.contains(offset); offset += get_stride(offset))
      dead_[get_bit_index(offset)] = is_dead;
  }
  bool are_all_dead(slot_range range) const {
    bool all_dead = true;
    for (unsigned offset = range.first; range.contains(offset); offset += get_stride(offset))
      all_dead &= dead_[get_bit_index(offset)];
    return all_dead;
  }

private:
  static constexpr unsigned scalar_slot_count = slots::register_slot(0);
  static unsigned get_stride(unsigned offset) { return offset < scalar_slot_count ? 1 : wave_size; }
  static unsigned get_bit_index(unsigned offset) {
    return offset < scalar_slot_count ? offset : scalar_slot_count + offset / wave_size;
  }

  std::bitset<scalar_slot_count + slots::vector(slots::max_vectors) / wave_size> dead_;
};

void eliminate_dead_writes(basic_block& code) {
  dead_registers dead;
  for (std::size_t n = code.micro_ops.size(); n-- > 0;) {
    micro_op& op = code.micro_ops[n];
    const def_use_info* const def_use = code.def_uses[n];
    if (!is_in_run(code, n)) {
      dead.clear();
      continue;
    }
    if (def_use->is_broadcast && dead.are_all_dead(get_vector_defs(op, *def_use))) {
      code.erase(n);
      continue;
    }
    op.writes_mask = !dead.are_all_dead(get_scalar_defs(op, *def_use));
    dead.set(get_vector_defs(op, *def_use), true);
    dead.set(get_scalar_defs(op, *def_use), true);
    for (const slot_range read : get_uses(op, *def_use)) dead.set(read, false);
  }
}

bool reads_stored_condition(const micro_op& op) {
  return std::ranges::any_of(
      op.sources, [](const source& input) { return input.offset == slots::condition && input.relayed == 0; });
}

}  // namespace

void simplify_block(basic_block& code, vector_path path) {
  invalidate_exec_writers(code);
  propagate_uniforms(code, path);
  join_sums(code, path);
  join_indices(code, path);
  eliminate_dead_writes(code);
}

void mark_live_conditions(basic_block& code) {
  const decoded_instruction* consumer = nullptr;  // The earliest so far that reads a condition
  const decoded_instruction* producer = nullptr;
  for (micro_op& op : code.micro_ops | std::views::reverse) {
    if (consumer != nullptr && op.origin != consumer && find_condition_result(op.origin->decoded)) {
      producer = op.origin;
      consumer = nullptr;
    }
    op.writes_condition = op.origin == producer;
    if (reads_stored_condition(op)) consumer = op.origin;
  }
}

}  // namespace wave64::isa
