#include <algorithm>

#include <fmt/core.h>

#include <wave64/models/timing/timing_report.h>

namespace wave64 {

void timing_counts::add_span(const timing_counts& from, const timing_counts& to) {
  const auto add_table = [&](auto table) {
    for (std::size_t n = 0; n < (this->*table).size(); ++n) {
      (this->*table).at(n) += (to.*table).at(n) - (from.*table).at(n);
    }
  };
  using c = timing_counts;
  add_table(&c::hits);
  add_table(&c::misses);
  add_table(&c::stall_cycles);
  add_table(&c::busy_cycles);
  for (const auto count :
       {&c::wave_cycles, &c::lds_accesses, &c::lds_conflicts, &c::dram_read_bytes, &c::dram_written_bytes}) {
    this->*count += to.*count - from.*count;
  }
}

std::string format_bottleneck(const timing_counts& counts, u64 cycles) {
  const auto find_max_index = [](const auto& table) {
    return static_cast<std::size_t>(std::ranges::max_element(table) - table.begin());
  };
  const auto to_percent = [](auto numerator, u64 denominator) {
    return std::min(100.0, 100.0 * static_cast<double>(numerator) / static_cast<double>(std::max<u64>(denominator, 1)));
  };
  const std::size_t busiest_index = find_max_index(counts.busy_cycles);
  if (const double busy_percent = to_percent(counts.busy_cycles.at(busiest_index), cycles); busy_percent >= 50) {
    return fmt::format("{} ({:.0f}% busy)", resource_names.at(busiest_index), busy_percent);
  }
  const std::size_t longest_stall_index = find_max_index(counts.stall_cycles);
  const double stalled_percent = to_percent(counts.stall_cycles.at(longest_stall_index), counts.wave_cycles);
  if (stalled_percent < 20) return "too few waves";
  return fmt::format("latency ({:.0f}% in {})", stalled_percent, stall_names.at(longest_stall_index));
}

}  // namespace wave64
