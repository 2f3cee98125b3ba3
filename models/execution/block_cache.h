// Decoded blocks, by their PC and the wave state that they were decoded for.
#pragma once

#include <map>

#include <wave64/models/execution/wave.h>

namespace wave64::isa {

/// A direct-mapped table of `RecentCount` entries in front of a map. A block's address never changes.
template <class Block, std::size_t RecentCount>
class block_cache {
public:
  /// The block that `w` runs next, or null if its fetch faults. On a miss, `decode(Block&)` fills a new block, and
  /// returns the number of its decoded instructions, which is 0 after a fault.
  template <class Decode>
  Block* get_block(wave& w, bool single_step, Decode decode) {
    const block_key key = get_block_key(w, single_step);
    recent_entry& recent = recent_[((key.pc >> 2) + (key.variant >> 32)) % RecentCount];
    if (recent.key != key || recent.block == nullptr) [[unlikely]] {
      Block* const block = find_or_decode(key, decode);
      recent = {key, block};
    }
    return recent.block;
  }

  /// Any block that starts at `pc`, or null.
  const Block* find_block_at(u64 pc) const {
    const auto found = blocks_.lower_bound({pc, 0});
    return found != blocks_.end() && found->first.pc == pc ? &found->second : nullptr;
  }

  /// Decoded code is about 100 times as large as its encoding. The owner should replace a full cache.
  bool is_full() const { return instruction_count_ > 1'000'000; }

private:
  struct block_key {
    u64 pc = 0;
    u64 variant = 0;
    auto operator<=>(const block_key&) const = default;
  };
  struct recent_entry {
    block_key key;
    Block* block = nullptr;
  };

  static block_key get_block_key(wave& w, bool single_step) {
    constexpr u32 mode_bits = 0x3ff | wave_mode::fp16_overflow | wave_mode::gpr_indexing | wave_mode::vector_skip;
    const u64 index = w.mode.has(wave_mode::gpr_indexing) ? w.m0() & 0xf0ff : 0;
    return {w.pc, u64{single_step} << 48 | index << 32 | (w.mode.bits & mode_bits)};
  }

  template <class Decode>
  [[gnu::noinline]] Block* find_or_decode(block_key key, Decode decode) {
    if (const auto found = blocks_.find(key); found != blocks_.end()) return &found->second;
    Block block;
    const std::size_t decoded_count = decode(block);
    instruction_count_ += decoded_count;
    return decoded_count != 0 ? &blocks_.emplace(key, std::move(block)).first->second : nullptr;
  }

  std::map<block_key, Block> blocks_;
  std::array<recent_entry, RecentCount> recent_{};
  u64 instruction_count_ = 0;
};

}  // namespace wave64::isa
