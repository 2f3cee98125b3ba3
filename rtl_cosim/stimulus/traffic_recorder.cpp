#include <wave64/rtl_cosim/stimulus/traffic_recorder.h>

namespace wave64::cosim {
namespace {

constexpr std::size_t max_recorded_episode_length = 64;

}  // namespace

traffic_recorder::traffic_recorder(const std::filesystem::path& path) : file_(path) {
  file_ << serialize_replay_header() << R"("episodes": [)";
}

bool traffic_recorder::continues_episode(const open_episode& open, const transaction& txn,
                                         const working_memory& initial_memory) {
  return open.traffic.transactions.size() < max_recorded_episode_length &&
         std::ranges::all_of(
             txn.lanes,
             [&](const lane_op& lane) {
               const auto found = open.words.find(align_to_word(lane.address));
               if (found == open.words.end()) return true;
               const unsigned strobe = found->second.known_strobe & get_strobe(lane.address, txn.size);
               return ((found->second.value ^ initial_memory[lane.word_index].rtl) & bits_by_strobe.at(strobe)) == 0;
             });
}

void traffic_recorder::record(const void* source, atomic_unit_kind kind, const transaction& txn,
                              const working_memory& initial_memory) {
  if (dropped_count_ != 0) {
    ++dropped_count_;
    return;
  }
  const auto found = std::ranges::find(open_episodes_, source, &open_episode::source);
  open_episode& open = found != open_episodes_.end() ? *found : open_episodes_.emplace_back(open_episode{source, kind});
  if (!continues_episode(open, txn, initial_memory)) write_episode(open);

  std::vector<memory_word>& memory = open.traffic.memory;
  for (lane_op& lane : open.traffic.transactions.emplace_back(txn).lanes) {
    const auto [entry, is_new] =
        open.words.try_emplace(align_to_word(lane.address), tracked_word{static_cast<u32>(memory.size())});
    if (is_new) memory.push_back({entry->first, 0});
    tracked_word& word = entry->second;
    const unsigned strobe = get_strobe(lane.address, txn.size);
    const u64 new_bits = initial_memory[lane.word_index].rtl & bits_by_strobe.at(strobe & ~word.known_strobe);
    memory[word.index].value |= new_bits;
    word.known_strobe |= strobe;
    word.value = compute_new_word(txn, lane, word.value | new_bits);
    lane.word_index = word.index;
  }
}

void traffic_recorder::write_episode(open_episode& open) {
  open.words.clear();
  episode traffic = std::exchange(open.traffic, {});
  if (traffic.transactions.empty()) return;
  traffic.has_timing = false;
  const std::string text = (byte_count_ == 0 ? "\n  " : ",\n  ") + serialize_episode(traffic, open.kind);
  constexpr u64 reserved_bytes = 1024;
  if (dropped_count_ != 0 || byte_count_ + text.size() > max_replay_bytes - reserved_bytes) {
    dropped_count_ += traffic.transactions.size();
    return;
  }
  byte_count_ += text.size();
  file_ << text;
}

bool traffic_recorder::close() {
  if (!file_.is_open()) return !file_.fail();
  for (open_episode& open : open_episodes_) write_episode(open);
  file_ << "]}\n";
  file_.close();
  return !file_.fail();
}

}  // namespace wave64::cosim
