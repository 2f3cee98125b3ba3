#include <wave64/platform/os/files.h>
#include <wave64/rtl_cosim/stimulus/shrink.h>

namespace wave64::cosim {
namespace {

class shrinker {
public:
  shrinker(rtl_run run, final_blocks at_end) : run_(std::move(run)), at_end_(at_end) {}

  replay traffic;

  bool reproduces_failure() {
    constexpr i64 setup_cycles = 4000;
    rtl_design design(run_);
    const std::optional<bench_failure> failure = run_replay(design, traffic, at_end_).failure;
    budget_ -= setup_cycles + static_cast<i64>(design.cycles() + traffic.count_transactions());
    operations_ = design.get_operations(traffic.unit);
    if (failure && check_.empty()) check_ = failure->get_check();
    return failure && failure->get_check() == check_;
  }

  /// Returns whether the traffic was reduced.
  bool run_pass() {
    is_changed_ = false;
    remove_items(traffic.episodes);
    for (episode& current_episode : traffic.episodes) {
      simplify_timing(current_episode.timing);
      remove_items(current_episode.transactions);
      for (transaction& txn : current_episode.transactions) simplify_transaction(txn);
    }
    return is_changed_;
  }

private:
  void simplify_timing(bench_timing& timing) {
    const bench_timing simplest;
    if (timing == simplest || try_replace(timing, simplest)) return;
    const auto simplify_members = [&](auto... members) { (simplify(timing.*members, simplest.*members), ...); };
    simplify_members(&bench_timing::reset_cycle, &bench_timing::drives_during_reset, &bench_timing::waiting_channels,
                     &bench_timing::has_lookalike_noise, &bench_timing::tags, &bench_timing::accepts_write_data_first,
                     &bench_timing::stall_percent, &bench_timing::max_latency, &bench_timing::max_stall_burst,
                     &bench_timing::max_latency_spike, &bench_timing::seed);
  }

  void simplify_transaction(transaction& txn) {
    remove_items(txn.lanes);
    simplify(txn.idle_cycles, 0);
    simplify(txn.returns, false);
    // A failure that does not depend on the operation then has the same signature for every seed.
    for (const atomic_op op : {atomic_op::add, atomic_op::swap}) {
      if (txn.op == op || (has_operation(operations_, op) && try_replace(txn.op, op))) break;
    }
    for (lane_op& lane : txn.lanes) {
      simplify(lane.second_operand, 0);
      simplify(lane.data, extract_subword(lane.data, 0, txn.size));
    }
  }

  /// Keeps `candidate` in `field` if the traffic still fails with it.
  template <class Field>
  bool try_replace(Field& field, Field candidate) {
    if (budget_ <= 0) return false;
    std::swap(field, candidate);
    if (reproduces_failure()) return is_changed_ = true;
    std::swap(field, candidate);
    return false;
  }

  template <class Value>
  void simplify(Value& value, std::type_identity_t<Value> simplest) {
    if (value != simplest) try_replace(value, simplest);
  }

  /// Tries to remove halves, then quarters, down to single items. At least one item remains.
  template <class Item>
  void remove_items(std::vector<Item>& items) {
    for (auto chunk_size = std::ssize(items) / 2; chunk_size != 0; chunk_size /= 2) {
      for (std::ptrdiff_t offset = 0;
           offset + chunk_size <= std::ssize(items) && chunk_size < std::ssize(items) && budget_ > 0;) {
        std::vector<Item> reduced(items.begin(), items.begin() + offset);
        reduced.insert(reduced.end(), items.begin() + offset + chunk_size, items.end());
        if (!try_replace(items, std::move(reduced))) offset += chunk_size;
      }
    }
  }

  rtl_run run_;
  final_blocks at_end_;
  std::string check_;  ///< The one that failed first. Smaller traffic that fails another may show another bug
  operation_set operations_ = 0;
  bool is_changed_ = false;
  i64 budget_ = 12'000'000;  ///< In cycles, for failures that need a long history
};

}  // namespace

shrunk_failure shrink_failure(const rtl_run& run, const traffic_history& history) {
  rtl_run quiet_run = run;
  quiet_run.is_quiet = true;
  quiet_run.waves.clear();
  shrinker reducer(quiet_run, history.at_end);
  // Most failures reproduce with the failing episode alone. The others need earlier episodes, at worst all.
  for (u64 count = 1;; count *= 8) {
    reducer.traffic = history.get_last_episodes(count);
    reducer.traffic.power_up_seed = run.power_up_seed;
    if (reducer.reproduces_failure()) break;
    if (count >= history.episode_count) return {std::move(reducer.traffic), std::nullopt};
  }
  while (reducer.run_pass()) {
  }

  quiet_run.waves = run.waves;
  rtl_design design(quiet_run);
  std::optional<bench_failure> failure = run_replay(design, reducer.traffic, history.at_end).failure;
  if (!design.close_waves()) throw_file_error("write", "the waves");
  return {std::move(reducer.traffic), std::move(failure)};
}

}  // namespace wave64::cosim
