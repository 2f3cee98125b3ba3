// Runs a GPU's atomics in RTL. See docs/cosimulation.md.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <wave64/models/memory/atomic_unit.h>

namespace wave64::cosim {

class rtl_design;

struct rtl_run {
  std::filesystem::path library;        ///< Built by `wave64 verilate` or `wave64_add_rtl`
  std::vector<std::string> plusargs{};  ///< Without the leading +
  std::filesystem::path waves{};        ///< An FST file to write
  u64 power_up_seed = 1;                ///< Selects the initial values of the registers
  u32 operations = ~u32{0};  ///< Bit n is set if the RTL implements `atomic_op` n. The model executes the others
  bool is_quiet = false;     ///< Discards what the RTL prints
  std::filesystem::path recording{};  ///< A replay file to write, with every atomic. `library` may then be empty
  /// Called with the first failure, as soon as it occurs.
  std::function<void(std::string_view)> report_failure{};
};

/// `lockstep` also compares every returned value, and the memory, with the model's.
enum class rtl_mode : u8 { rtl, lockstep };

/// Must outlive the GPU. A unit has no state between transactions, so all compute units share one Verilated LDS unit.
/// The RTL has a separate clock, which runs only during a transaction.
class cosimulation {
public:
  cosimulation(const rtl_run& run, rtl_mode mode);
  ~cosimulation();

  /// For `cu_config::make_atomic_unit`. Each RTL cycle takes `clock_period` of simulated time.
  atomic_unit_factory factory(const sc_core::sc_time& clock_period = sc_core::SC_ZERO_TIME);

  /// Runs the `final` blocks of both units, once, unless the RTL has already failed. `sc_stop` calls it too.
  void run_final_blocks();

  /// The first RTL failure. Every later atomic completes with status `aborted`, which stops its queue.
  const std::optional<std::string>& failure() const;
  /// A replay file of the shrunk traffic that led to `failure()`. Empty if there was none, as for a `final` block.
  std::string create_failure_replay();
  /// The number of payloads that the RTL has executed, and of those that the model has executed in its place.
  u64 transactions() const;
  u64 get_model_transaction_count() const;

  /// Completes the recording, and returns the number of transactions that exceeded its size limit.
  /// Throws a std::runtime_error if it could not be written.
  u64 close_recording();
  /// Requires a library.
  rtl_design& design();

private:
  struct impl;
  class bridge;

  std::unique_ptr<impl> impl_;
};

}  // namespace wave64::cosim
