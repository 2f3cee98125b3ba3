// The words that the current traffic accesses, with the RTL's and the model's values.
#pragma once

#include <span>

#include <wave64/rtl_cosim/testbench/traffic.h>

namespace wave64::cosim {

struct working_word {
  u64 address = 0;
  u64 rtl = 0;
  u64 model = 0;
  u64 checked = 0;  ///< `rtl` after the last write that the scoreboard has matched
  /// Indices into the scoreboard's log, where 0 is none: the word's lanes, and for each dword the latest whose result
  /// memory is known to hold.
  u32 first_entry = 0, last_entry = 0;
  std::array<u32, 2> written_entry{};
  u32 write_count = 0;
  u32 deferred_write_count = 0;
  u32 last_read = 0;  ///< For coverage: the sequence number of the last read on its port
  u32 slot = 0;
  u32 unwritten_reads = 0;
  u32 addressed_strobe = 0;                ///< The dwords that some lane has addressed
  std::array<u16, 2> outstanding_count{};  ///< For each dword, the lanes that await their response
  u16 uncommitted_count = 0;               ///< Lanes that the commit port has yet to report

  void set_value(u64 value) { rtl = model = checked = value; }
  unsigned get_outstanding_strobe() const {
    return (outstanding_count[0] != 0 ? 1U : 0U) | (outstanding_count[1] != 0 ? 2U : 0U);
  }
  void add_outstanding(unsigned strobe, int count) {
    outstanding_count[0] = static_cast<u16>(outstanding_count[0] + count * static_cast<int>(strobe & 1));
    outstanding_count[1] = static_cast<u16>(outstanding_count[1] + count * static_cast<int>(strobe >> 1));
  }
};

/// Every lane needs three lookups, so they avoid branches that depend on the addresses.
class working_memory {
public:
  static constexpr std::size_t max_words = 65534;

  /// Removes all words, and reserves `word_capacity` entries.
  void clear(std::size_t word_capacity) {
    for (working_word& word : std::span(words_).subspan(1, count_)) {
      slots_[word.slot] = 0;
      word = {};
    }
    count_ = 0;
    if (word_capacity + 2 <= words_.size()) return;
    words_.resize(word_capacity + 2);
    slots_.resize(std::bit_ceil(32 * words_.size()));
    shift_ = 64 - std::countr_zero(slots_.size());
  }

  /// The index of the word at `address`, which is added if it is new. Indices count from 0.
  u32 add(u64 address) {
    const u32 slot = find_slot(address);
    const u32 existing_index = slots_[slot];
    words_[count_ + 1].address = address;
    words_[count_ + 1].slot = slot;
    const u32 is_new = existing_index == 0 ? 1 : 0;
    count_ += is_new;
    const u32 word_index = existing_index | (count_ & -is_new);
    slots_[slot] = static_cast<u16>(word_index);
    return word_index - 1;
  }

  working_word* find(u64 address) {
    const u16 word_index = slots_[find_slot(address)];
    return word_index == 0 ? nullptr : &words_[word_index];
  }

  working_word& operator[](u32 index) { return words_[index + 1]; }
  const working_word& operator[](u32 index) const { return words_[index + 1]; }
  std::span<const working_word> get_words() const { return std::span(words_).subspan(1, count_); }

private:
  /// The slot that holds `address`, or the free one where it belongs.
  u32 find_slot(u64 address) {
    words_[0].address = address;
    auto slot = static_cast<u32>(address * 0x9e3779b97f4a7c15 >> shift_);
    while (words_[slots_[slot]].address != address) slot = (slot + 1) & static_cast<u32>(slots_.size() - 1);
    return slot;
  }

  std::vector<working_word> words_{1};  ///< Element 0 is the sentinel of free slots, and matches any address
  std::vector<u16> slots_;              ///< An open-addressing hash table of indices into `words_`
  u32 count_ = 0;
  int shift_ = 0;
};

}  // namespace wave64::cosim
