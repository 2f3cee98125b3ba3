// Converts between clock cycles and SystemC time.
#pragma once

#include <algorithm>
#include <cmath>

#include <systemc>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// The period is not an `sc_time`, which a coarse time resolution would round by up to 50% or more. Convert absolute
/// cycle counts where possible, so that rounding errors do not accumulate.
class clock_domain {
public:
  explicit clock_domain(unsigned frequency_mhz)
      : unit_seconds_(std::min(sc_core::sc_get_time_resolution().to_seconds(), 1e-12)),
        resolution_(to_units(sc_core::sc_get_time_resolution().to_seconds())),
        real_time_period_(to_units(10e-9)),
        frequency_hz_(u64{frequency_mhz} * 1'000'000),
        period_(to_units(1e-6 / frequency_mhz)) {}

  /// Takes effect at `time`. While the frequency is 0 the cycle count stands still, and durations keep the last period.
  void set_frequency(u64 frequency_hz, const sc_core::sc_time& time) {
    epoch_cycle_ = get_cycle_at(time);
    epoch_ = std::max<u64>(epoch_, time.value() * resolution_);
    frequency_hz_ = frequency_hz;
    if (frequency_hz != 0) period_ = to_units(1 / static_cast<double>(frequency_hz));
  }
  u64 get_frequency() const { return frequency_hz_; }
  bool is_stopped() const { return frequency_hz_ == 0; }
  double get_period_seconds() const { return static_cast<double>(period_) * unit_seconds_; }

  /// Durations. The first rounds down to the time resolution, and the second rounds up.
  sc_core::sc_time to_time(u64 cycles) const { return units_to_time(cycles * period_); }
  u64 to_cycles(const sc_core::sc_time& duration) const { return units_to_cycles(duration.value() * resolution_); }
  /// The duration of `cycles` more after `spent_cycles`, such that the rounding errors of a sum cancel.
  sc_core::sc_time get_increment(u64 spent_cycles, u64 cycles) const {
    const u64 remainder = resolution_ == 1 ? 0 : spent_cycles % resolution_ * (period_ % resolution_) % resolution_;
    return units_to_time(remainder + cycles * period_);
  }

  /// Points in time, rounded alike. One before the last change of frequency counts as at that change, which keeps the
  /// counters monotonic.
  sc_core::sc_time get_time_of(u64 cycle) const { return units_to_time(get_units_at(cycle)); }
  u64 get_cycle_at(const sc_core::sc_time& time) const {
    const u64 elapsed = std::max<u64>(time.value() * resolution_, epoch_) - epoch_;
    return epoch_cycle_ + (is_stopped() ? 0 : units_to_cycles(elapsed));
  }

  /// Returns the value at `cycle` of `s_memtime` or, if `real_time`, of the 100 MHz counter of `s_memrealtime`.
  /// `offset_ns` is the queue's clock offset, which only the latter includes.
  u64 read_counter(u64 cycle, bool real_time, u64 offset_ns) const {
    return real_time ? get_units_at(cycle) / real_time_period_ + offset_ns / 10 : cycle;
  }

private:
  u64 to_units(double seconds) const { return static_cast<u64>(std::llround(seconds / unit_seconds_)); }
  u64 get_units_at(u64 cycle) const { return epoch_ + (std::max(cycle, epoch_cycle_) - epoch_cycle_) * period_; }
  u64 units_to_cycles(u64 units) const { return (units + period_ - 1) / period_; }
  sc_core::sc_time units_to_time(u64 units) const {
    return sc_core::sc_time::from_value(resolution_ == 1 ? units : units / resolution_);
  }

  double unit_seconds_;  // A picosecond, or the time resolution if that is finer. The times below are in this unit
  u64 resolution_;
  u64 real_time_period_;
  u64 frequency_hz_;
  u64 period_;
  // The last change of frequency
  u64 epoch_ = 0;
  u64 epoch_cycle_ = 0;
};

}  // namespace wave64
