#include <algorithm>
#include <ctime>

#include <fmt/core.h>

#include <wave64/sc_main/output/statistics.h>

namespace wave64 {
namespace {

/// Calls `add(key, value)` for each statistic of approximately-timed mode.
template <class Add>
void add_timing(const timing_counts& counts, u64 cycles, const gpu_config& config, Add add) {
  const auto format_ratio = [](auto numerator, u64 denominator) {
    return fmt::format("{:.4f}", static_cast<double>(numerator) / static_cast<double>(std::max<u64>(denominator, 1)));
  };
  const auto format_object = [](const auto& names, auto get_value) {
    std::string text;
    for (std::size_t n = 0; n < names.size(); ++n) {
      text += fmt::format("{}\"{}\": {}", n == 0 ? "{" : ", ", names.at(n), get_value(n));
    }
    return text + "}";
  };
  for (std::size_t n = 0; n < cache_names.size(); ++n) {
    add(fmt::format("{}_hits", cache_names.at(n)), counts.hits.at(n));
    add(fmt::format("{}_misses", cache_names.at(n)), counts.misses.at(n));
    add(fmt::format("{}_hit_rate", cache_names.at(n)),
        format_ratio(counts.hits.at(n), counts.hits.at(n) + counts.misses.at(n)));
  }
  add("dram_read_bytes", counts.dram_read_bytes);
  add("dram_written_bytes", counts.dram_written_bytes);
  add("lds_accesses", counts.lds_accesses);
  add("lds_bank_conflicts", counts.lds_conflicts);
  add("occupancy",
      format_ratio(counts.wave_cycles, cycles * config.compute_units * simds_per_cu * config.cu.waves_per_simd));
  add("wave_cycles", counts.wave_cycles);
  add("stall_cycles", format_object(stall_names, [&](std::size_t n) { return counts.stall_cycles.at(n); }));
  add("utilisation",
      format_object(resource_names, [&](std::size_t n) { return format_ratio(counts.busy_cycles.at(n), cycles); }));
  add("bound", fmt::format("\"{}\"", format_bottleneck(counts, cycles)));
}

}  // namespace

statistics::host_time statistics::get_host_time() {
  const auto read_clock_seconds = [](clockid_t clock) {
    timespec time{};
    clock_gettime(clock, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  };
  return {read_clock_seconds(CLOCK_PROCESS_CPUTIME_ID), read_clock_seconds(CLOCK_MONOTONIC)};
}

void statistics::register_written(const sc_core::sc_time& /*time*/, u32 offset, u32 /*value*/) {
  const bool is_doorbell =
      offset >= WAVE64_QUEUE_BLOCKS && offset % WAVE64_QUEUE_BLOCK_BYTES == WAVE64_REG_QUEUE_DOORBELL;
  if (is_doorbell && !start_) start_ = get_host_time();
}

void statistics::aql_packet_started(const sc_core::sc_time& /*time*/, unsigned /*queue*/, u64 /*index*/,
                                    array_view<const u32> /*packet*/) {
  if (!start_) start_ = get_host_time();
}

void statistics::dispatch_ended(const dispatch_record& record) {
  const host_time end = get_host_time();
  elapsed_ = {end.cpu - start_.value_or(end).cpu, end.wall - start_.value_or(end).wall};
  first_start_ = dispatch_count_++ == 0 ? record.start : std::min(first_start_, record.start);
  last_end_ = std::max(last_end_, record.end);
  counts_.wave_instructions += record.counts.wave_instructions;
  counts_.lane_transactions += record.counts.lane_transactions;
  counts_.waves += record.counts.waves;
  counts_.cycles += record.counts.cycles;
  if (record.timing) timing_.add_span({}, *record.timing);
}

std::string statistics::to_json(const gpu_config& config, const extra_counts& extras) const {
  std::string text;
  const auto add = [&](std::string_view key, const auto& value) {
    text += fmt::format("{}\n  \"{}\": {}", text.empty() ? '{' : ',', key, value);
  };
  add("target", fmt::format("\"{}\"", isa::to_string(config.cu.target)));
  add("host_vectors", fmt::format("\"{}\"", to_string(config.cu.host_vectors)));
  add("dispatches", dispatch_count_);
  add("waves", counts_.waves);
  add("wave_instructions", counts_.wave_instructions);
  add("lane_transactions", counts_.lane_transactions);
  for (const auto& [key, count] : extras) add(key, count);
  add("cycles", counts_.cycles);
  if (config.timing.style == timing_style::approximate) add_timing(timing_, counts_.cycles, config, add);
  add("simulated_seconds", (last_end_ - first_start_).to_seconds());
  add("host_cpu_seconds", fmt::format("{:.9f}", elapsed_.cpu));
  add("host_wall_seconds", fmt::format("{:.9f}", elapsed_.wall));
  return text + "\n}\n";
}

}  // namespace wave64
