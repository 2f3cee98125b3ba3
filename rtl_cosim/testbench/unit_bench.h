// Drives one unit cycle by cycle, models its memory, and checks the port protocol.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include <wave64/rtl_cosim/cosimulation.h>
#include <wave64/rtl_cosim/testbench/beat_tracker.h>

namespace wave64::cosim {

/// A hang is reported after this many cycles without an accepted request or a response, not counting those in
/// which the bench delays the unit.
inline constexpr unsigned timeout_cycles = 20000;

class unit_bench {
public:
  virtual ~unit_bench() = default;

  /// Before each `run`, clear it and add the words that the lanes address. Afterwards it holds the results.
  working_memory& get_memory() { return memory_; }

  /// Clocks the unit until it has responded to all of `traffic`. The first call starts with a reset.
  /// Returns the failure, if any; the bench is unusable after a failure.
  virtual std::optional<bench_failure> run(std::span<const transaction> traffic, const bench_timing& timing = {},
                                           functional_coverage* coverage = nullptr) = 0;

  /// Ends a test that has not failed: runs the unit's `final` blocks, after a reset if it never ran. Returns their
  /// failure, if any.
  virtual std::optional<bench_failure> run_final_blocks() = 0;

  /// Over all runs.
  const bench_results& get_results() const { return results_; }

protected:
  working_memory memory_;
  bench_results results_;
};

/// `cycles` is the count that `model` advances, for messages.
std::unique_ptr<unit_bench> make_unit_bench(atomic_unit_kind kind, rtl_model& model, const u64& cycles, rtl_mode mode);
/// A faster bench for kernels, whose `run` supports only the default timing and no coverage.
std::unique_ptr<unit_bench> make_no_backpressure_bench(atomic_unit_kind kind, rtl_model& model, const u64& cycles,
                                                       rtl_mode mode);

}  // namespace wave64::cosim
