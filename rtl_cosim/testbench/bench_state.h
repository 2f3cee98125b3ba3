// What the components of a bench share: the pins, the memory, the timing and its random numbers.
#pragma once

#include <wave64/rtl_cosim/testbench/coverage.h>
#include <wave64/rtl_cosim/testbench/event_log.h>
#include <wave64/rtl_cosim/testbench/rtl_failure.h>
#include <wave64/rtl_cosim/testbench/scoreboard.h>
#include <wave64/rtl_cosim/verilator/glue/unit_abi.h>

namespace wave64::cosim {

/// A transfer starts a stall burst, and a read has a latency spike, with this probability.
inline constexpr unsigned long_delay_percent = 6;

/// `NoBackpressure` removes stalls, noise and coverage at compile time.
template <bool NoBackpressure>
struct bench_state {
  static constexpr bool no_backpressure = NoBackpressure;

  working_memory& memory;
  const u64& cycles;
  const bool is_lockstep;
  scoreboard checker{memory};
  unit_pins pins{};
  bench_timing timing{};
  random_generator random{0};
  functional_coverage* coverage = nullptr;
  event_log events{};
  u64 stall_count = 0;  ///< Cycles in which an output was valid and not ready
  u64 last_written_address = 1;
  /// In this cycle. One in which the bench delays the unit, and the unit transfers nothing, is no sign of a hang.
  bool is_delaying = false, has_transfer = false;

  /// The cycle that ran last.
  u64 get_cycle() const { return cycles - 1; }
  bool has_noise() const { return !NoBackpressure && timing.seed != 0; }
  bool has_coverage() const { return !NoBackpressure && coverage != nullptr; }

  /// Logs the latency of a memory access that was accepted in the last cycle.
  unsigned draw_latency(std::string_view signal) {
    if constexpr (NoBackpressure) return 1;
    unsigned latency = timing.max_latency > 1 ? 1 + random.next_below(timing.max_latency) : 1;
    if (timing.max_latency_spike != 0 && random.next_bool(long_delay_percent))
      latency = random.next_log_uniform(timing.max_latency_spike);
    if (latency > 1) events.add({event_kind::latency, signal, get_cycle(), latency});
    return latency;
  }

  u64 read(u64 address, u32& port_read_count) {
    working_word* const word = memory.find(address);
    if (word == nullptr) fail_rtl("stray read", "it read the word at {:#x}, which no lane addresses", address);
    if (has_coverage()) {
      ++port_read_count;
      if (word->unwritten_reads++ != 0) coverage->sample_stale_read(port_read_count - word->last_read);
      word->last_read = port_read_count;
    }
    return word->rtl;
  }

  void write(u64 address, unsigned strobe, u64 data) {
    working_word* const word = memory.find(address);
    if (word == nullptr || (strobe & ~word->get_outstanding_strobe()) != 0) {
      const bool is_late = word != nullptr && (strobe & ~word->addressed_strobe) == 0;
      fail_rtl(is_late ? "late write" : "stray write",
               "it wrote bytes {}: address {:#x}, strobe {:02b}, data {:#018x}{}",
               is_late ? "after it had responded to their lanes" : "that no lane addresses", address, strobe, data,
               word != nullptr ? checker.format_lanes_of_word(*word) : "");
    }
    word->rtl ^= (word->rtl ^ data) & bits_by_strobe[strobe];
    if (is_lockstep) checker.check_write(*word, strobe);
    if (!has_coverage()) return;
    if (word->unwritten_reads != 0) --word->unwritten_reads;
    last_written_address = address;
  }
};

}  // namespace wave64::cosim
