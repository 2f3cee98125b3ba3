// The local time of the active queue, which is up to one quantum ahead of the SystemC time.
#pragma once

#include <systemc>
#include <tlm_utils/tlm_quantumkeeper.h>

#include <wave64/models/timing/clock_domain.h>

namespace wave64 {

/// Converts `time` to nanoseconds, the unit of the TIMESTAMP register and the profiling fields.
inline u64 to_timestamp(const sc_core::sc_time& time) {
  const u64 nanosecond = sc_core::sc_time(1, sc_core::SC_NS).value();
  return nanosecond != 0 ? time.value() / nanosecond : static_cast<u64>(time.to_seconds() * 1e9);
}

class local_clock final : public tlm_utils::tlm_quantumkeeper {
public:
  /// If `quantum` is zero, the global quantum applies.
  local_clock(const clock_domain& domain, const sc_core::sc_time& quantum) : domain_(domain), quantum_(quantum) {}

  /// The timing annotation to pass to transport calls.
  sc_core::sc_time& get_delay() { return m_local_time; }
  sc_core::sc_time cycles_to_time(u64 cycle_count) const { return domain_.to_time(cycle_count); }
  const clock_domain& get_domain() const { return domain_; }
  u64 get_current_cycle() const { return domain_.get_cycle_at(get_current_time()); }
  void add_cycles(u64 cycle_count) {
    m_local_time += domain_.get_increment(spent_cycles_, cycle_count);
    spent_cycles_ += cycle_count;
  }

private:
  sc_core::sc_time compute_local_quantum() override {
    return quantum_ != sc_core::SC_ZERO_TIME ? quantum_ : tlm_quantumkeeper::compute_local_quantum();
  }

  const clock_domain& domain_;
  sc_core::sc_time quantum_;
  u64 spent_cycles_ = 0;
};

}  // namespace wave64
