#include <wave64/rtl_cosim/stimulus/random_test.h>

namespace wave64::cosim {
namespace {

class episode_sequence {
public:
  episode_sequence(const random_test& test, const traffic_constraints& constraints)
      : generator_(constraints, test.seed),
        total_count_(test.transaction_count),
        long_run_start_(total_count_ - std::min(total_count_, test.long_run_count.value_or(total_count_ / 10 * 7))) {}

  episode generate_next(u64 completed_count) {
    const bool may_reset = completed_count < long_run_start_;
    return generator_.generate_episode((may_reset ? long_run_start_ : total_count_) - completed_count, may_reset);
  }

private:
  stimulus_generator generator_;
  u64 total_count_;
  u64 long_run_start_;
};

}  // namespace

test_run run_random_test(rtl_design& design, atomic_unit_kind kind, const random_test& test) {
  const traffic_constraints constraints{design.get_operations(kind), design.model(kind).shape().address_bits,
                                        test.timing};
  episode_sequence episodes(test, constraints);
  unit_test unit(design, kind);
  const unit_test_result& result = unit.result;
  // How many transactions precede a reset depends on the unit, so the history needs those counts to repeat the
  // sequence.
  std::vector<u64> counts_at_resets;
  while (result.transaction_count < test.transaction_count && !test.is_cancelled()) {
    const episode next = episodes.generate_next(result.transaction_count);
    const bool passed = unit.run_episode(next);
    if (next.timing.reset_cycle != 0) counts_at_resets.push_back(result.transaction_count);
    if (!passed) break;
  }
  if (!result.failure && result.transaction_count == test.transaction_count) unit.run_final_blocks();

  const auto regenerate = [=, episode_count = result.episode_count](u64 count) {
    replay traffic{kind, {}};
    episode_sequence sequence(test, constraints);
    auto count_at_reset = counts_at_resets.begin();
    for (u64 index = 0, completed_count = 0; index < episode_count; ++index) {
      episode next = sequence.generate_next(completed_count);
      completed_count = next.timing.reset_cycle != 0 ? *count_at_reset++ : completed_count + next.transactions.size();
      if (episode_count - index <= count) traffic.episodes.push_back(std::move(next));
    }
    return traffic;
  };
  return {result,
          {result.episode_count, regenerate, result.reached_final_blocks ? final_blocks::run : final_blocks::skip}};
}

}  // namespace wave64::cosim
