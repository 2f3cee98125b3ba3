// Decoded code, split into blocks at timing synchronisation points. The micro-ops are the same as in loosely timed
// mode.
#pragma once

#include <wave64/models/execution/code_cache.h>
#include <wave64/models/timing/event_queue.h>

namespace wave64 {

/// The kinds up to `lds` execute within the compute unit.
enum class timed_block_kind : u8 { arithmetic, wait, lds, vector_memory, scalar_memory };

/// The maximum outstanding counts that `s_waitcnt` allows. Only graphics and GDS instructions would count in `expcnt`.
struct counter_limits {
  u8 vector = 0;
  u8 lgkm = 0;
};

/// Cycles from the start of a block to the end of one of its instructions.
struct issue_costs {
  u32 wave = 0;
  u32 vector_alu = 0;
  u32 scalar_alu = 0;
  u32 matrix_unit = 0;
  u32 code_bytes = 0;
};

/// Instructions whose individual timing is not observable outside the wave, or else a single instruction.
struct timed_block {
  timed_block_kind kind = timed_block_kind::arithmetic;
  counter_limits limits;
  /// The request size of a memory instruction whose write-back can be deferred. Otherwise 0.
  u8 deferred_bytes = 0;
  /// For an instruction that invalidates or writes back a cache.
  memory_order order = memory_order::relaxed;
  memory_scope scope = memory_scope::work_item;
  /// Indexed by the number of instructions executed, from 0.
  std::vector<issue_costs> costs;
  /// A memory instruction's micro-ops alternate with return micro-ops, so that each can run separately.
  isa::basic_block code;

  const isa::instruction& get_first_instruction() const { return code.instructions.front().decoded; }
  /// The micro-op that exits a memory instruction's block.
  const isa::micro_op* get_exit_op() const { return &code.micro_ops[code.micro_ops.size() - 2]; }
};

/// Runs one micro-op of a memory instruction. Returns the next, or null if the wave has exited the block.
inline const isa::micro_op* run_single_op(isa::wave& w, const isa::micro_op* op) {
  return op->run(w, op) != nullptr ? op + 2 : nullptr;
}

class timed_code {
public:
  static constexpr unsigned max_instructions = 64;

  explicit timed_code(const isa::code_cache_options& options) : options_(options) {}

  const isa::code_cache_options& get_options() const { return options_; }
  bool is_full() const { return blocks_.is_full(); }

  /// The next block of `w`, limited to one instruction if `is_single_step`. Null if the fetch faulted.
  const timed_block* get_block(isa::wave& w, bool is_single_step) {
    return blocks_.get_block(w, is_single_step, [this, &w, is_single_step](timed_block& block) {
      return decode_block(w, block, is_single_step);
    });
  }

private:
  /// Returns the number of decoded instructions, which is 0 if the fetch faulted.
  std::size_t decode_block(isa::wave& w, timed_block& new_block, bool is_single_step) const;

  isa::code_cache_options options_;
  isa::block_cache<timed_block, 4096> blocks_;
};

}  // namespace wave64
