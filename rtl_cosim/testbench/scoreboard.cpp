#include <algorithm>

#include <wave64/rtl_cosim/testbench/rtl_failure.h>
#include <wave64/rtl_cosim/testbench/scoreboard.h>

namespace wave64::cosim {
namespace {

std::string format_hex(u64 value, unsigned size) {
  return fmt::format("0x{:0{}x}", extract_subword(value, 0, size), 2 * size);
}

bool has_second_operand(atomic_op op) {
  return op == atomic_op::compare_swap || op == atomic_op::fcompare_swap || op == atomic_op::mask_or ||
         op == atomic_op::wrap;
}

bool differ_in_dword(u64 first, u64 second, unsigned dword_index) {
  return ((first ^ second) & bits_by_strobe.at(1U << dword_index)) != 0;
}

}  // namespace

unsigned scoreboard::get_entry_strobe(u32 entry_index) const {
  return get_strobe(log_[entry_index].lane->address, get_transaction(entry_index).size);
}

/// The earliest match is taken, since it leaves every later one possible.
u32 scoreboard::find_result(u32 first_entry, unsigned dword_index, u64 value) const {
  u32 entry_index = first_entry;
  while (entry_index != 0 && differ_in_dword(log_[entry_index].new_word, value, dword_index))
    entry_index = log_[entry_index].next_entry;
  return entry_index;
}

bool scoreboard::match_write(working_word& word, u64 value, unsigned strobe) const {
  std::array<u32, 2> written_entry = word.written_entry;
  for (const unsigned dword_index : lanes_of(strobe)) {
    if (!differ_in_dword(word.checked, value, dword_index)) continue;
    u32& entry_index = written_entry.at(dword_index);
    entry_index = find_result(get_successor(word, entry_index), dword_index, value);
    if (entry_index == 0) return false;
  }
  // A dword that the following lanes leave unchanged holds their results too, which restores the usual case.
  const u32 latest_entry = std::max(written_entry[0], written_entry[1]);
  for (const unsigned dword_index : {0U, 1U}) {
    for (u32& entry_index = written_entry.at(dword_index); entry_index < latest_entry;) {
      const u32 next_entry = get_successor(word, entry_index);
      if (differ_in_dword(log_[next_entry].new_word, value, dword_index)) break;
      entry_index = next_entry;
    }
  }
  word.written_entry = written_entry;
  word.checked = value;
  ++word.write_count;
  return true;
}

/// In a unit that writes once for each lane, the count of writes identifies it. Otherwise it is the first unwritten
/// lane.
u32 scoreboard::find_guilty_entry(const working_word& word, u64 value, unsigned strobe) const {
  const unsigned dword_index = (strobe & 1) != 0 && differ_in_dword(word.checked, value, 0) ? 0 : 1;
  u32 guilty_entry = 0;
  u32 position = 0;
  for (u32 entry_index = word.first_entry; entry_index != 0; entry_index = log_[entry_index].next_entry, ++position) {
    if (entry_index <= word.written_entry.at(dword_index) || (get_entry_strobe(entry_index) >> dword_index & 1) == 0)
      continue;
    if (guilty_entry == 0 || position == word.write_count) guilty_entry = entry_index;
  }
  return guilty_entry != 0 ? guilty_entry : word.last_entry;
}

void scoreboard::check_irregular_write(working_word& word, unsigned strobe) {
  ++word.deferred_write_count;
  deferred_writes_.push_back({&word, word.rtl, strobe});
  check_deferred_writes();
}

void scoreboard::check_deferred_writes() {
  std::vector<const working_word*> blocked_words;
  std::erase_if(deferred_writes_, [&](const deferred_write& write) {
    working_word& word = *write.word;
    if (std::ranges::count(blocked_words, &word) != 0) return false;
    if (match_write(word, write.value, write.strobe)) {
      --word.deferred_write_count;
      return true;
    }
    if (word.uncommitted_count == 0)
      report_wrong_word(word, find_guilty_entry(word, write.value, write.strobe), write.value,
                        write_problem::wrong_value);
    blocked_words.push_back(&word);
    return false;
  });
}

void scoreboard::check_unmatched_lane(working_word& word, u32 entry_index) const {
  if (word.deferred_write_count != 0) return;
  const applied_lane& entry = log_[entry_index];
  for (const unsigned dword_index : lanes_of(get_entry_strobe(entry_index))) {
    if (word.written_entry.at(dword_index) >= entry_index) continue;
    const u32 matching_entry = find_result(entry_index, dword_index, word.rtl);
    if (!differ_in_dword(entry.old_word, entry.new_word, dword_index)) {
      // This lane needs no write, so it may respond before an earlier one is written.
      if (get_successor(word, word.written_entry.at(dword_index)) == entry_index)
        word.written_entry.at(dword_index) = entry_index;
    } else if (matching_entry != 0) {
      word.written_entry.at(dword_index) = matching_entry;
    } else {
      u32 position = 0;
      for (u32 index = word.first_entry; index != entry_index; index = log_[index].next_entry) ++position;
      report_wrong_word(word, entry_index, word.rtl,
                        word.write_count > position ? write_problem::wrong_value : write_problem::missing);
    }
  }
}

void scoreboard::check_order(u32 entry_index) const {
  const applied_lane& entry = log_[entry_index];
  const working_word& word = memory_[entry.lane->word_index];
  for (u32 index = word.first_entry; index != entry_index; index = log_[index].next_entry) {
    if (log_[index].beat_index <= entry.beat_index || (get_entry_strobe(index) & get_entry_strobe(entry_index)) == 0)
      continue;
    fail_rtl("commit order", "it committed a lane after one of a later beat on the same address\n  for:     {}{}",
             format_entry(entry_index), format_lanes_of_word(word, entry_index));
  }
}

std::string scoreboard::format_lane(u32 beat_index, const lane_op& lane) const {
  const auto& [txn, accept_cycle, tag] = beats_[beat_index];
  return fmt::format(
      "lane {}, {} of {} bits at {:#x}, tag {}, {}", lane.lane, isa::to_string(txn->op), 8 * txn->size, lane.address,
      tag, accept_cycle == not_accepted ? "not accepted yet" : fmt::format("accepted in cycle {}", accept_cycle));
}

std::string scoreboard::format_entry(u32 entry_index) const {
  const applied_lane& entry = log_[entry_index];
  const transaction& txn = get_transaction(entry_index);
  const lane_op& lane = *entry.lane;
  return fmt::format("{}\n           memory {}, data {}{}{}", format_lane(entry.beat_index, lane),
                     format_hex(extract_subword(entry.old_word, lane.address, txn.size), txn.size),
                     format_hex(lane.data, txn.size),
                     has_second_operand(txn.op) ? ", second " + format_hex(lane.second_operand, txn.size) : "",
                     is_scalar_float(txn.op) ? fmt::format(", denormal mode {}", static_cast<int>(txn.denormals)) : "");
}

std::string scoreboard::format_lanes_of_word(const working_word& word, u32 entry_index) const {
  constexpr std::size_t max_earlier = 3, max_later = 2;
  std::vector<u32> earlier, later;
  for (u32 index = word.first_entry; index != 0; index = log_[index].next_entry) {
    if (index != entry_index) (index < entry_index || entry_index == 0 ? earlier : later).push_back(index);
  }
  const std::size_t skipped_count = earlier.size() - std::min(earlier.size(), max_earlier);
  std::string text = skipped_count == 0 ? "" : fmt::format("\n  earlier: {} more on this word", skipped_count);
  for (const u32 index : std::span(earlier).subspan(skipped_count)) text += "\n  earlier: " + format_entry(index);
  for (const u32 index : std::span(later).first(std::min(later.size(), max_later)))
    text += "\n  later:   " + format_entry(index);
  if (later.size() > max_later) text += fmt::format("\n  later:   {} more on this word", later.size() - max_later);
  return text;
}

void scoreboard::report_return_mismatch(u32 entry_index, u64 returned) const {
  const applied_lane& entry = log_[entry_index];
  const transaction& txn = get_transaction(entry_index);
  const unsigned size = returned >> 32 != 0 ? 8 : txn.size;
  fail_rtl(fmt::format("wrong return value for {}", isa::to_string(txn.op)),
           "it returned a wrong value\n  for:     {}\n  RTL:     {}\n  model:   {}{}", format_entry(entry_index),
           format_hex(returned, size), format_hex(extract_subword(entry.old_word, entry.lane->address, txn.size), size),
           format_lanes_of_word(memory_[entry.lane->word_index], entry_index));
}

void scoreboard::report_wrong_word(const working_word& word, u32 entry_index, u64 value, write_problem kind) const {
  const auto [signature, problem] = kind == write_problem::wrong_value
                                        ? std::pair("wrong write", "it wrote a wrong value")
                                        : std::pair("missing write", "it responded before it wrote the result");
  const applied_lane& entry = log_[entry_index];
  const transaction& txn = get_transaction(entry_index);
  // The whole word is shown if the lane's own dword is right.
  const bool is_own_dword = ((value ^ entry.new_word) & bits_by_strobe.at(get_entry_strobe(entry_index))) != 0;
  const unsigned size = is_own_dword ? txn.size : 8;
  const auto format_value = [&](u64 bits) {
    return format_hex(extract_subword(bits, entry.lane->address, size), size);
  };
  fail_rtl(fmt::format("{} for {}", signature, isa::to_string(txn.op)),
           "{}\n  for:     {}\n  RTL:     {}\n  model:   {}{}", problem, format_entry(entry_index), format_value(value),
           format_value(entry.new_word), format_lanes_of_word(word, entry_index));
}

}  // namespace wave64::cosim
