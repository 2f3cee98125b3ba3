#include <algorithm>
#include <utility>

#include <wave64/models/execution/block_decoder.h>
#include <wave64/models/execution/code_cache.h>

namespace wave64::isa {

inline code_cache::cached_block* code_cache::get_block(wave& w, bool single_step) {
  return blocks_.get_block(w, single_step, [this, &w, single_step](cached_block& block) {
    decode_block(w, options_, block.code, single_step ? 1 : max_block_instructions);
    return block.code.instructions.size();
  });
}

inline const micro_op* code_cache::get_micro_ops(wave& w, bool single_step) {
  const cached_block* const block = get_block(w, single_step);
  return block != nullptr ? block->code.micro_ops.data() : nullptr;
}

void code_cache::run(wave& w, u64 slice_end, u64 limit) {
  w.event = wave_event::none;
  w.unlinked_branch = nullptr;
  slice_end_ = slice_end;
  blocks_end_ = std::min(slice_end, limit - std::min<u64>(limit, max_block_instructions - 1));
  while (w.instructions < blocks_end_) {
    const micro_op* op = get_micro_ops(w, false);
    if (op == nullptr) return;
    if (w.unlinked_branch != nullptr) std::exchange(w.unlinked_branch, nullptr)->link = op;
    do {
      op = op->run(w, op);
    } while (op != nullptr && w.instructions < blocks_end_);
    if (w.event != wave_event::none) return;
  }
  run_single_stepped(w, std::min(slice_end_, limit));
}

/// Near the instruction limit, single-instruction blocks make the count exact. They are never linked.
[[gnu::noinline]] void code_cache::run_single_stepped(wave& w, u64 end) {
  while (w.event == wave_event::none && w.instructions < end) {
    for (const micro_op* op = get_micro_ops(w, true); op != nullptr;) op = op->run(w, op);
  }
}

void code_cache::predecode_next(wave& w) { get_block(w, true); }

decoded_instruction_list code_cache::get_next_block(wave& w) {
  cached_block* const block = get_block(w, false);
  if (block == nullptr) return {};
  std::vector<const decoded_instruction*>& list = block->instruction_list;
  if (list.empty()) {
    for (const decoded_instruction& entry : block->code.instructions) {
      if (entry.cumulative_instructions > list.size()) list.push_back(&entry);
    }
  }
  return list;
}

std::array<u32, 2> code_cache::get_instruction_words(u64 pc) const {
  const cached_block* const block = blocks_.find_block_at(pc);
  return block != nullptr ? block->code.instructions.front().decoded.words : std::array<u32, 2>{};
}

}  // namespace wave64::isa
