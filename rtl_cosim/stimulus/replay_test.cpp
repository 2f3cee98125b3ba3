#include <map>

#include <wave64/platform/os/input_error.h>
#include <wave64/rtl_cosim/stimulus/replay_test.h>

namespace wave64::cosim {
namespace {

/// A recording is repeated until it has about this many transactions.
constexpr u64 min_played_transactions = 20000;
constexpr u64 max_pass_count = 256;

void check_addresses(const replay& traffic, const unit_shape& shape) {
  for (const episode& entry : traffic.episodes) {
    for (const memory_word& word : entry.memory) {
      if (word.address > lowest_lanes(shape.address_bits)) {
        throw input_error("the replay has the address {:#x}, and {} has {} address bits", word.address,
                          shape.top_module, shape.address_bits);
      }
    }
  }
}

/// A recording has the addresses of a GPU, whose upper bits a unit with fewer never sees.
void truncate_addresses(episode& recorded, unsigned address_bits) {
  std::map<u64, u32> index_by_address;
  std::vector<memory_word> memory;
  for (transaction& txn : recorded.transactions) {
    for (lane_op& lane : txn.lanes) {
      lane.address &= lowest_lanes(address_bits);
      const auto [entry, is_new] = index_by_address.emplace(align_to_word(lane.address), memory.size());
      if (is_new) memory.push_back({entry->first, recorded.memory[lane.word_index].value});
      lane.word_index = entry->second;
    }
  }
  recorded.memory = std::move(memory);
}

}  // namespace

replay_run run_replay_test(rtl_design& design, replay traffic, const random_test& test) {
  const unit_shape shape = design.model(traffic.unit).shape();
  const operation_set operations = design.get_operations(traffic.unit);
  replay_run outcome;
  for (episode& entry : traffic.episodes) {
    outcome.skipped_count +=
        std::erase_if(entry.transactions, [&](const transaction& txn) { return !has_operation(operations, txn.op); });
    if (!entry.has_timing) truncate_addresses(entry, shape.address_bits);
    outcome.has_drawn_timing |= !entry.has_timing;
  }
  check_addresses(traffic, shape);
  std::erase_if(traffic.episodes, [](const episode& entry) { return !entry.has_timing && entry.transactions.empty(); });
  outcome.transaction_count = traffic.count_transactions();
  if (outcome.has_drawn_timing && outcome.transaction_count != 0)
    outcome.pass_count = std::clamp<u64>(min_played_transactions / outcome.transaction_count, 1, max_pass_count);

  const auto played = std::make_shared<std::vector<episode>>();
  unit_test unit(design, traffic.unit);
  random_generator random(random_generator(test.seed)());
  const u64 episode_count = outcome.pass_count * traffic.episodes.size();
  while (played->size() < episode_count && !unit.result.failure && !test.is_cancelled()) {
    episode& next = played->emplace_back(traffic.episodes[played->size() % traffic.episodes.size()]);
    if (!std::exchange(next.has_timing, true)) {
      next.timing = draw_timing(random, test.timing);
      draw_gaps(random, test.timing, next.transactions);
    }
    unit.run_episode(next);
  }
  if (!unit.result.failure && played->size() == episode_count) unit.run_final_blocks();

  const auto get_last_episodes = [played, kind = traffic.unit](u64 count) {
    return replay{kind,
                  {played->end() - static_cast<std::ptrdiff_t>(std::min<u64>(count, played->size())), played->end()}};
  };
  outcome.run = {
      unit.result,
      {played->size(), get_last_episodes, unit.result.reached_final_blocks ? final_blocks::run : final_blocks::skip}};
  return outcome;
}

}  // namespace wave64::cosim
