// Performance counters and the observer interface of approximately-timed mode.
#pragma once

#include <array>
#include <string>
#include <string_view>

#include <systemc>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// An array indexed by the enumeration `Key`, whose last enumerator must be `count`.
template <class Key, class Value = u64>
struct enum_array : std::array<Value, static_cast<std::size_t>(Key::count)> {
  constexpr Value& operator[](Key key) { return this->data()[static_cast<std::size_t>(key)]; }
  constexpr const Value& operator[](Key key) const { return this->data()[static_cast<std::size_t>(key)]; }
};

enum class cache_level : u8 { instruction, scalar, l1, l2, count };
inline constexpr enum_array<cache_level, std::string_view> cache_names{
    {"instruction_cache", "scalar_cache", "l1", "l2"}};

/// The reason why a resident wave cannot issue.
enum class stall : u8 { alu_busy, fetch, vmcnt, lgkmcnt, memory_queue, barrier, sleep, count };
inline constexpr enum_array<stall, std::string_view> stall_names{
    {"alu_busy", "fetch", "vmcnt", "lgkmcnt", "memory_queue", "barrier", "sleep"}};

/// Contended resources whose utilization is counted.
enum class resource : u8 { vector_alu, scalar_alu, matrix_unit, lds, scalar_cache, l1, l2, dram, dispatcher, count };
inline constexpr enum_array<resource, std::string_view> resource_names{
    {"vector_alu", "scalar_alu", "matrix_unit", "lds", "scalar_cache", "l1", "l2", "dram", "dispatcher"}};

/// GPU-wide counters, so the counts of concurrent dispatches include each other's work.
struct timing_counts {
  enum_array<cache_level> hits{};  ///< In lines
  enum_array<cache_level> misses{};
  enum_array<stall> stall_cycles{};  ///< Summed over the waves
  /// Averaged over the instances of each resource.
  enum_array<resource, double> busy_cycles{};
  u64 wave_cycles = 0;  ///< The sum of the waves' lifetimes
  u64 lds_accesses = 0;
  u64 lds_conflicts = 0;  ///< Bank passes in excess of the conflict-free minimum
  u64 dram_read_bytes = 0;
  u64 dram_written_bytes = 0;

  /// Adds the difference `to - from` between two snapshots.
  void add_span(const timing_counts& from, const timing_counts& to);
};

/// Describes the bottleneck of an interval of `cycles`, such as "dram (97% busy)" or "latency (82% in vmcnt)".
std::string format_bottleneck(const timing_counts& counts, u64 cycles);

/// A snapshot of the GPU's state.
struct timing_signals {
  u32 resident_waves = 0;
  u32 lane_requests = 0;  ///< Outstanding requests
  // Cumulative, modulo 2^32
  u32 l1_misses = 0;
  u32 l2_misses = 0;

  bool operator==(const timing_signals& other) const {
    return resident_waves == other.resident_waves && lane_requests == other.lane_requests &&
           l1_misses == other.l1_misses && l2_misses == other.l2_misses;
  }
};

/// A time interval attributed to one wave.
struct wave_span {
  sc_core::sc_time start;
  sc_core::sc_time end;
  unsigned compute_unit = 0;
  unsigned slot = 0;  ///< Unique among the resident waves of a compute unit
  request_origin origin;
};

/// Override the callbacks that you need. A callback must not call `wait()` or access the GPU.
class timing_observer {
public:
  virtual ~timing_observer() = default;
  virtual void wave_ended(const wave_span& /*lifetime*/) {}
  /// `span` runs from the issue of a memory instruction to its response.
  virtual void transaction_ended(const wave_span& /*span*/, std::string_view /*mnemonic*/, lane_mask /*lanes*/) {}
  virtual void signals_changed(const sc_core::sc_time& /*time*/, const timing_signals& /*signals*/) {}
};

}  // namespace wave64
