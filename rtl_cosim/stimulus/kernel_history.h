// The latest transactions that kernels sent to a unit, from which a failure's replay is made.
#pragma once

#include <wave64/rtl_cosim/stimulus/shrink.h>

namespace wave64::cosim {

class kernel_history {
public:
  /// Call it before the transaction runs. It reuses the oldest entry's storage, so it soon stops allocating.
  void add(const transaction& txn, const working_memory& memory) {
    if (episodes_.size() < capacity) episodes_.emplace_back().transactions.resize(1);
    episode& entry = episodes_[count_++ % capacity];
    entry.transactions[0] = txn;
    entry.memory.resize(memory.get_words().size());
    std::ranges::transform(memory.get_words(), entry.memory.begin(),
                           [](const working_word& word) { return memory_word{word.address, word.rtl}; });
  }

  /// The result refers to this object.
  traffic_history get_history(atomic_unit_kind kind) const {
    return {episodes_.size(), [this, kind](u64 count) {
              replay traffic{kind, {}};
              for (u64 index = count_ - std::min<u64>(count, episodes_.size()); index < count_; ++index)
                traffic.episodes.push_back(episodes_[index % capacity]);
              return traffic;
            }};
  }

private:
  static constexpr std::size_t capacity = 1024;

  std::vector<episode> episodes_;
  u64 count_ = 0;
};

}  // namespace wave64::cosim
