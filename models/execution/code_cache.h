// The cache of decoded blocks, and the loop that executes them for a wave.
#pragma once

#include <algorithm>

#include <wave64/models/execution/block_cache.h>
#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

/// The code of one address space, decoded as waves reach it. To invalidate it, replace it.
class code_cache : public std::enable_shared_from_this<code_cache> {
public:
  explicit code_cache(const code_cache_options& options) : options_(options) {}

  const code_cache_options& get_options() const { return options_; }

  /// Runs `w` until it has an event, or `w.instructions` has reached `slice_end`. It may run past that to the end
  /// of a block, but never past `limit`.
  void run(wave& w, u64 slice_end, u64 limit);
  /// For the host of the running wave: makes `run` return at the end of the current block.
  void end_slice(const wave& w) {
    // `w.instructions` advances only between blocks, and a handler may return to `run` in the middle of one.
    slice_end_ = std::min(slice_end_, w.instructions + 1);
    blocks_end_ = std::min(blocks_end_, w.instructions + 1);
  }

  /// Decodes the next block of `w`, so that `get_instruction_words` can return its first instruction.
  void predecode_next(wave& w);
  /// The next block of `w`, as a list that is valid for the lifetime of the program. Empty if its fetch faults.
  decoded_instruction_list get_next_block(wave& w);
  /// The instruction at which a block starts, or zeros.
  std::array<u32, 2> get_instruction_words(u64 pc) const;

  bool is_full() const { return blocks_.is_full(); }

private:
  static constexpr unsigned max_block_instructions = 128;

  struct cached_block {
    basic_block code;
    std::vector<const decoded_instruction*> instruction_list;  ///< Filled by the first `get_next_block`
  };

  void run_single_stepped(wave& w, u64 end);
  const micro_op* get_micro_ops(wave& w, bool single_step);
  cached_block* get_block(wave& w, bool single_step);

  code_cache_options options_;
  u64 slice_end_ = 0;
  u64 blocks_end_ = 0;
  block_cache<cached_block, 256> blocks_;
};

}  // namespace wave64::isa
