// Def-use queries within a run: consecutive micro-ops that have a `def_use_info` and execute under the same EXEC.
#pragma once

#include <algorithm>
#include <optional>

#include <wave64/models/execution/ir/micro_op_builder.h>
#include <wave64/models/execution/passes/slot_range.h>

namespace wave64::isa {

inline bool is_constant(const source& input, u32 value) { return input.is_constant() && input.constant[0] == value; }

inline bool is_in_run(const basic_block& code, std::size_t n) {
  return code.def_uses[n] != nullptr && !code.def_uses[n]->narrows_exec;
}

inline bool reads_slots(const basic_block& code, std::size_t n, slot_range range) {
  return std::ranges::any_of(get_uses(code.micro_ops[n], *code.def_uses[n]),
                             [range](slot_range read) { return read.overlaps(range); });
}

inline bool writes_slots(const basic_block& code, std::size_t n, slot_range range) {
  return get_vector_defs(code.micro_ops[n], *code.def_uses[n]).overlaps(range) ||
         get_scalar_defs(code.micro_ops[n], *code.def_uses[n]).overlaps(range);
}

/// The last micro-op of the run before `n` that writes any of `range`.
inline std::optional<std::size_t> find_last_writer(const basic_block& code, std::size_t n, slot_range range) {
  for (; n > 0 && is_in_run(code, n - 1); --n) {
    if (writes_slots(code, n - 1, range)) return n - 1;
  }
  return {};
}

/// Whether the run overwrites the result of micro-op `producer` before any micro-op other than `consumer` reads it.
inline bool has_single_use(const basic_block& code, std::size_t producer, std::optional<std::size_t> consumer = {}) {
  const slot_range written = get_vector_defs(code.micro_ops[producer], *code.def_uses[producer]);
  for (slot_range register_range{written.first, wave_size}; written.overlaps(register_range);
       register_range.first += wave_size) {
    std::size_t n = producer;
    do {
      ++n;
      if (!is_in_run(code, n) || (n != consumer && reads_slots(code, n, register_range))) return false;
    } while (!writes_slots(code, n, register_range));
  }
  return true;
}

}  // namespace wave64::isa
