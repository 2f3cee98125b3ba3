// Applies lanes with the model's ALU, in the order that the unit applies them, and compares each returned value and
// each write. A unit may merge the writes of consecutive lanes, and omit one that changes nothing.
#pragma once

#include <utility>

#include <wave64/models/isa/atomic_alu.h>
#include <wave64/rtl_cosim/testbench/working_memory.h>

namespace wave64::cosim {

/// Its checks end in `fail_rtl`.
class scoreboard {
public:
  explicit scoreboard(working_memory& memory) : memory_(memory) {}

  /// Removes all lanes, and reserves capacity for `max_lanes`.
  void clear(std::size_t max_lanes) {
    if (max_lanes >= log_.size()) {
      log_.resize(max_lanes + 1);
      beats_.resize(max_lanes);
    }
    applied_count_ = beat_count_ = 0;
    deferred_writes_.clear();
  }

  /// Returns the beat's index. Beats are added in the order of their requests.
  u32 add_beat(const transaction& txn, u8 tag) {
    beats_[beat_count_] = {&txn, not_accepted, tag};
    return beat_count_++;
  }
  void set_accept_cycle(u32 beat_index, u64 cycle) { beats_[beat_index].accept_cycle = cycle; }

  /// Returns the log entry's index.
  template <class Word>
  u32 apply(const transaction& txn, const lane_op& lane, u32 beat_index) {
    working_word& word = memory_[lane.word_index];
    const auto old_value = static_cast<Word>(extract_subword(word.model, lane.address, sizeof(Word)));
    const Word result = isa::compute_atomic<Word>(txn.op, old_value, static_cast<Word>(lane.data),
                                                  static_cast<Word>(lane.second_operand), txn.denormals);
    const u64 old_word = std::exchange(word.model, insert_subword(word.model, lane.address, sizeof(Word), result));
    const u32 entry_index = ++applied_count_;
    log_[entry_index] = {&lane, old_word, word.model, beat_index, 0};
    log_[word.last_entry].next_entry = entry_index;
    if (word.last_entry == 0) word.first_entry = entry_index;
    word.last_entry = entry_index;
    return entry_index;
  }

  /// For a unit with a commit port: only lanes of the same beat may be reordered.
  void check_order(u32 entry_index) const;

  void check_return(u32 entry_index, unsigned size, u64 returned) const {
    const applied_lane& entry = log_[entry_index];
    if (returned != extract_subword(entry.old_word, entry.lane->address, size))
      report_return_mismatch(entry_index, returned);
  }

  /// Call it after `word.rtl` has been written. Each dword must keep its value, or take the result of a later lane.
  void check_write(working_word& word, unsigned strobe) {
    // Usually it is the result of the next lane on the word.
    const u32 next_entry = get_successor(word, std::max(word.written_entry[0], word.written_entry[1]));
    const applied_lane& next = log_[next_entry];
    if (next_entry != 0 && word.deferred_write_count == 0 && next.old_word == word.checked &&
        next.new_word == word.rtl && word.written_entry[0] == word.written_entry[1]) [[likely]] {
      word.checked = word.rtl;
      word.written_entry = {next_entry, next_entry};
      ++word.write_count;
      return;
    }
    check_irregular_write(word, strobe);
  }

  /// Call it after a commit, which may explain writes that preceded it.
  void check_deferred_writes();

  /// Call it at the response to the lane: memory must hold its result, or that of a later lane.
  void check_written(u32 entry_index) {
    working_word& word = memory_[log_[entry_index].lane->word_index];
    if (std::min(word.written_entry[0], word.written_entry[1]) < entry_index) check_unmatched_lane(word, entry_index);
  }

  /// Call it when the unit has responded to every beat.
  void check_memory() const {
    for (const working_word& word : memory_.get_words()) {
      if (word.rtl != word.model) report_wrong_word(word, word.last_entry, word.rtl, write_problem::wrong_value);
    }
  }

  /// A line for the lane, without its operands.
  std::string format_lane(u32 beat_index, const lane_op& lane) const;
  /// Lines for the lanes on `word` that are closest to `entry_index`, without that one. 0 selects the latest.
  std::string format_lanes_of_word(const working_word& word, u32 entry_index = 0) const;

private:
  static constexpr u64 not_accepted = ~u64{0};

  enum class write_problem : u8 { wrong_value, missing };
  struct beat_record {
    const transaction* txn = nullptr;
    u64 accept_cycle = 0;
    u8 tag = 0;
  };
  struct applied_lane {
    const lane_op* lane = nullptr;
    u64 old_word = 0;
    u64 new_word = 0;
    u32 beat_index = 0;
    u32 next_entry = 0;  ///< On the same word
  };
  struct deferred_write {
    working_word* word = nullptr;
    u64 value = 0;
    unsigned strobe = 0;
  };

  /// Entry 0 stands for the word's initial value.
  u32 get_successor(const working_word& word, u32 entry_index) const {
    return entry_index == 0 ? word.first_entry : log_[entry_index].next_entry;
  }
  const transaction& get_transaction(u32 entry_index) const { return *beats_[log_[entry_index].beat_index].txn; }
  unsigned get_entry_strobe(u32 entry_index) const;
  u32 find_result(u32 first_entry, unsigned dword_index, u64 value) const;
  bool match_write(working_word& word, u64 value, unsigned strobe) const;
  u32 find_guilty_entry(const working_word& word, u64 value, unsigned strobe) const;

  [[gnu::noinline]] void check_irregular_write(working_word& word, unsigned strobe);
  [[gnu::noinline]] void check_unmatched_lane(working_word& word, u32 entry_index) const;
  [[noreturn]] void report_return_mismatch(u32 entry_index, u64 returned) const;
  [[noreturn]] void report_wrong_word(const working_word& word, u32 entry_index, u64 value, write_problem kind) const;
  std::string format_entry(u32 entry_index) const;

  working_memory& memory_;
  std::vector<applied_lane> log_;  ///< Index 0 means no entry
  std::vector<beat_record> beats_;
  std::vector<deferred_write> deferred_writes_;
  u32 applied_count_ = 0;
  u32 beat_count_ = 0;
};

}  // namespace wave64::cosim
