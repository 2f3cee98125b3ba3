// The Verilator side of an rtl_context.
#pragma once

#include "unit_abi.h"
#include "verilated.h"
#include "verilated_fst_c.h"

#define WAVE64_EXPORT extern "C" __attribute__((visibility("default")))

namespace wave64::cosim {

/// While set, the RTL prints nothing, and `$stop`, `$error`, `$fatal` and `$finish` have no effect.
inline thread_local bool are_reports_suppressed = false;
/// The context of the model that is being evaluated.
inline thread_local const rtl_context* active_context = nullptr;

class verilated_context final : public rtl_context {
public:
  VerilatedContext simulation;
  std::shared_ptr<VerilatedFstC> waves;  ///< Created by the first model that can trace
  const int verilator_seed;

  verilated_context(int plusarg_count, const char** plusargs, std::uint64_t power_up_seed);
  ~verilated_context() override { active_context = nullptr; }

  bool record_waves(const char* path) override;
  void close_waves() override;
  void write_code_coverage(const char* path, bool per_instance) override;
};

}  // namespace wave64::cosim
