// Code is decoded once into micro-ops: handlers with resolved operands. Most instructions are one micro-op. Modifiers
// and the stages of a memory access add more, and an instruction with no effect in the model, such as s_nop, has none.
#pragma once

#include <wave64/models/execution/decoded_instruction.h>
#include <wave64/models/execution/ir/handlers.h>
#include <wave64/models/execution/ir/lane_table.h>
#include <wave64/models/execution/wave.h>
#include <wave64/models/isa/instruction.h>

namespace wave64::isa {

/// A source operand. A uniform source is `file[offset] ^ constant` for all lanes; for a constant, `offset` is
/// `slots::zero`.
struct source {
  slot offset = slots::zero;
  bool uniform : 1 = true;
  bool high_half : 1 = false;  ///< Of its register, for a 16-bit operand
  u8 relayed = 0;              ///< Which of its first two dwords are also in the relay, and where
  std::array<u32, 2> constant{};

  static constexpr u8 get_latest_bit(unsigned dword_index) { return dword_index == 0 ? 1 : 4; }
  static constexpr u8 get_earlier_bit(unsigned dword_index) { return dword_index == 0 ? 2 : 8; }

  static constexpr source from_vector(slot offset) { return {.offset = offset, .uniform = false}; }
  static constexpr source from_scalar(slot offset) { return {offset}; }
  static source from_constant(u64 bits) { return {.constant = {static_cast<u32>(bits), static_cast<u32>(bits >> 32)}}; }

  unsigned get_half_shift() const { return high_half ? 16 : 0; }
  bool is_constant() const { return uniform && offset == slots::zero; }
  source get_pair_element(unsigned n) const {
    if (!uniform) return from_vector(static_cast<slot>(offset + n * wave_size));
    return {.offset = is_constant() ? offset : static_cast<slot>(offset + n), .constant = {constant.at(n), 0}};
  }

  u32 read_dword(const wave& w, unsigned n = 0) const { return w.file[offset + n] ^ constant[n]; }
  /// A `bit_cast` would pass the constant through the stack, where one load of two stores stalls.
  u64 read_qword(const wave& w) const { return w.scalar<u64>(offset) ^ (u64{constant[1]} << 32 | constant[0]); }
};

/// `low` and `high` as one 64-bit source, if they are adjacent dwords.
inline std::optional<source> merge_pair(const source& low, const source& high) {
  if (low.uniform != high.uniform || low.get_pair_element(1).offset != high.offset) return {};
  return source{.offset = low.offset, .uniform = low.uniform, .constant = {low.constant[0], high.constant[0]}};
}

struct alignas(64) micro_op {
  union {
    handler run = nullptr;
    relay_handler run_relayed;  ///< Used if the previous micro-op `forwards_relay`
  };
  const decoded_instruction* origin = nullptr;
  std::array<source, 3> sources;
  slot result = 0;
  /// The slot of a second result. For a 16-bit result, the register that supplies `preserved_half`.
  slot secondary = slots::vector(0);
  half_select preserved_half = half_select::none;
  bool forwards_relay = false;
  /// Whether a later micro-op needs the comparison or carry as a mask, and in `slots::condition`.
  bool writes_mask = true;
  bool writes_condition = false;
  u32 immediate = 0;
};
static_assert(sizeof(micro_op) == 64);

#if defined(__OPTIMIZE__) && !WAVE64_SANITIZED
#define WAVE64_TAIL_CALLS 1
#else
#define WAVE64_TAIL_CALLS 0
#endif

/// Dispatches the next micro-op. A tail call saves a return and a call for each micro-op; where the compiler would not
/// emit one, the caller's loop dispatches, so the stack does not grow.
[[gnu::always_inline]] inline const micro_op* run_next(wave& w, const micro_op* op) {
#if WAVE64_TAIL_CALLS
  return op[1].run(w, op + 1);
#else
  static_cast<void>(w);
  return op + 1;
#endif
}

/// Exits the block after this instruction, and continues at `pc`.
inline const micro_op* exit_block(wave& w, const micro_op* op, u64 pc, wave_event event = wave_event::none) {
  w.instructions += op->origin->cumulative_instructions;
  w.cycles += op->origin->cumulative_cycles;
  w.pc = pc;
  w.event = event;
  return nullptr;
}

/// Exits the block to the instruction's branch target.
inline const micro_op* take_branch(wave& w, const micro_op* op) {
  const decoded_instruction& origin = *op->origin;
  w.instructions += origin.cumulative_instructions;
  w.cycles += origin.cumulative_cycles;
  w.pc = origin.target;
  if (origin.link == nullptr) [[unlikely]] {
    w.unlinked_branch = &origin;
  }
  return origin.link;
}

/// Stops before this instruction, which does not count as executed.
inline const micro_op* stop_wave(wave& w, const micro_op* op, wave_event event) {
  exit_block(w, op, op->origin->pc, event);
  w.instructions -= 1;
  w.cycles -= op->origin->issue_cycles;
  w.faulting_instruction = op->origin->decoded.words;
  return nullptr;
}

}  // namespace wave64::isa
