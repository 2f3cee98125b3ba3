// Emits the micro-ops of an instruction into a block.
#pragma once

#include <deque>
#include <vector>

#include <wave64/models/execution/ir/micro_op.h>
#include <wave64/tlm/vector_path.h>

namespace wave64::isa {

/// The inputs of lowering other than the code and MODE.
struct code_cache_options {
  target machine = target::gfx900;
  vector_path path = vector_path::portable;
  bool sram_ecc = false;
  u16 vector_register_count = 256;
  u16 accumulator_register_count = 0;

  bool operator==(const code_cache_options&) const = default;
};

struct basic_block {
  std::vector<micro_op> micro_ops;
  std::deque<decoded_instruction> instructions;
  /// Valid during decoding: one entry for each micro-op, null for those without a `def_use_info`.
  std::vector<const def_use_info*> def_uses;
  /// The scalar register whose mask `slots::condition` mirrors for the lanes in EXEC, after the micro-ops emitted so
  /// far.
  std::optional<u16> condition;

  void set_handlers(std::size_t n, const path_handlers& run, vector_path path) {
    micro_ops[n].run = run.get_handler(path);
    def_uses[n] = run.get_def_use(path);
  }
  void duplicate(std::size_t n) {
    micro_ops.insert(micro_ops.begin() + static_cast<std::ptrdiff_t>(n), micro_ops[n]);
    def_uses.insert(def_uses.begin() + static_cast<std::ptrdiff_t>(n), def_uses[n]);
  }
  void erase(std::size_t n) {
    micro_ops.erase(micro_ops.begin() + static_cast<std::ptrdiff_t>(n));
    def_uses.erase(def_uses.begin() + static_cast<std::ptrdiff_t>(n));
  }
};

/// The lane mask that a vector comparison or carry writes. Null for any other instruction.
const operand* find_condition_result(const instruction& decoded);

class micro_op_builder {
public:
  /// Appends to `target_block`, whose last `decoded_instruction` is the one to lower. `m0` is used only under GPR
  /// indexing.
  micro_op_builder(basic_block& target_block, const code_cache_options& cache_options, wave_mode current_mode, u32 m0)
      : options(cache_options), mode(current_mode), block_(target_block), m0_(m0) {}

  const code_cache_options& options;
  const wave_mode mode;

  decoded_instruction& get_current() { return block_.instructions.back(); }
  const instruction& get_decoded() const { return block_.instructions.back().decoded; }
  const instruction_definition& get_definition() const { return *get_decoded().definition; }
  bool has_feature(feature queried) const { return isa::has_feature(options.machine, queried); }

  /// Adding another micro-op invalidates the returned reference, so resolve operands first.
  micro_op& add(const path_handlers& run, slot result = 0, std::array<source, 3> sources = {}, u32 immediate = 0);
  micro_op& add(handler run, slot result = 0, std::array<source, 3> sources = {}, u32 immediate = 0) {
    return add(make_path_handlers(run), result, sources, immediate);
  }
  /// Marks the next micro-op as the target of a jump within this instruction.
  void mark_jump_target() { block_.def_uses.back() = nullptr; }
  /// Adds another `decoded_instruction` for this instruction, for a second memory access.
  decoded_instruction& add_instruction_copy();

  /// Source `n` of the instruction, without its modifiers. A missing one reads as 0.
  source read_source(unsigned n);
  /// Call after emitting the instruction's micro-ops, to update `basic_block::condition`.
  void track_condition();
  /// The slot of the instruction's result.
  slot get_result_slot();

  /// Makes this instruction the last of its block: it exits the block itself, or may change the wave's MODE.
  void end_block() { ends_block_ = true; }
  bool ends_block() const { return ends_block_; }
  /// Replaces the instruction's micro-ops with one that raises `event`.
  void reject(wave_event event) { rejection_ = event; }
  wave_event get_rejection() const { return rejection_; }

private:
  slot get_register_slot(const operand& reg, unsigned index_bit, slot fallback_slot);

  basic_block& block_;
  u32 m0_;
  bool ends_block_ = false;
  wave_event rejection_ = wave_event::none;
};

}  // namespace wave64::isa
