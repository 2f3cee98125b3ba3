// The totals for --stats.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <wave64/models/control/gpu_observer.h>
#include <wave64/models/gpu_config.h>

namespace wave64 {

/// Host times run from the first doorbell or AQL packet to the end of the last dispatch.
class statistics : public gpu_observer {
public:
  /// More counts for the JSON object, from components outside the GPU.
  using extra_counts = std::vector<std::pair<std::string, u64>>;

  void register_written(const sc_core::sc_time& time, u32 offset, u32 value) override;
  void aql_packet_started(const sc_core::sc_time& time, unsigned queue, u64 index,
                          array_view<const u32> packet) override;
  void dispatch_ended(const dispatch_record& record) override;

  std::string to_json(const gpu_config& config, const extra_counts& extras) const;

private:
  struct host_time {
    double cpu = 0;
    double wall = 0;
  };
  static host_time get_host_time();

  std::optional<host_time> start_;
  host_time elapsed_;
  execution_counts counts_;
  timing_counts timing_;
  u64 dispatch_count_ = 0;
  sc_core::sc_time first_start_;
  sc_core::sc_time last_end_;
};

}  // namespace wave64
