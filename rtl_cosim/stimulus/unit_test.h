// Runs episodes through one unit from power-on, in lock-step with the model.
#pragma once

#include <wave64/rtl_cosim/stimulus/episode.h>
#include <wave64/rtl_cosim/verilator/rtl_design.h>

namespace wave64::cosim {

enum class final_blocks : u8 { run, skip };

struct unit_test_result {
  std::optional<bench_failure> failure;
  bool reached_final_blocks = false;
  u64 transaction_count = 0;  ///< Those that had all their responses, and matched the model
  u64 lane_count = 0;
  u64 episode_count = 0;  ///< Started
  u64 cycle_count = 0;
  functional_coverage coverage;
};

class unit_test {
public:
  /// The unit must not have run in `design` yet.
  unit_test(rtl_design& design, atomic_unit_kind kind)
      : design_(design), bench_(make_unit_bench(kind, design.model(kind), design.cycles(), rtl_mode::lockstep)) {}

  unit_test_result result;

  /// Returns false after a failure, which ends the test.
  bool run_episode(const episode& traffic) {
    working_memory& memory = bench_->get_memory();
    memory.clear(traffic.memory.size());
    for (const auto& [address, value] : traffic.memory) memory[memory.add(address)].set_value(value);
    const u64 start_cycle = design_.cycles();
    result.failure = bench_->run(traffic.transactions, traffic.timing, &result.coverage);
    ++result.episode_count;
    result.transaction_count = bench_->get_results().transaction_count;
    result.lane_count = bench_->get_results().lane_count;
    result.cycle_count += design_.cycles() - start_cycle;
    return !result.failure;
  }

  void run_final_blocks() {
    result.reached_final_blocks = true;
    result.failure = bench_->run_final_blocks();
  }

private:
  rtl_design& design_;
  std::unique_ptr<unit_bench> bench_;
};

}  // namespace wave64::cosim
