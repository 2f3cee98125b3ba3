// A compute unit's vector or scalar cache: write-through, with in-order responses, and not coherent with other compute
// units.
#pragma once

#include <wave64/models/memory/cache/l2_cache.h>

namespace wave64 {

class l1_cache : public sc_core::sc_module, private phased_target, private line_receiver {
public:
  lane_target_port requests;

  /// `level` is `l1` or `scalar`. `instance_count` is the number of such caches in the GPU.
  l1_cache(const sc_core::sc_module_name& name, timed_context& context, cache_level level, unsigned instance_count,
           l2_cache& l2, unsigned die);

  void invalidate();
  /// For debug transport.
  void overwrite(u64 physical, const line_data& data, byte_mask bytes);

private:
  struct transaction {
    lane_arrival arrival;
    unsigned outstanding_lines = 0;
    cycle data_cycle = 0;
  };
  /// Derived from a request's scope and cache policy bits.
  struct policy {
    bool forces_miss = false;
    bool bypasses_l2 = false;
    bool is_streaming = false;
  };
  struct fill_state {
    line_request* pending_fill = nullptr;
    cycle completion_cycle = 0;
  };
  enum class stage : u8 { idle, draining, writing_back, written_back, looking_up };

  cycle on_request(const lane_arrival& arrival) override;
  void receive(line_request& request) override;

  policy get_policy(const lane_request& request) const;
  void process_next_request();
  bool perform_release(const lane_request& request);
  void begin_lookup(const lane_arrival& arrival);
  bool look_up(lane_request& request);
  void prefetch(u64 displacement) const;
  void access_line(lane_request& request, const line_access& access, const translation& range, cycle at_cycle);
  line_request& create_line_request(const line_access& access, u64 physical);
  void send(line_request& line);
  void finish_line(line_request& request, const line_request& response);
  void perform_acquire(const lane_request& request);
  void respond_to_oldest();
  void schedule_response();

  timed_context& context_;
  cache_level level_;
  l2_cache& l2_;
  u8 die_;
  cycle latency_;
  double line_cycles_;
  shared_resource port_;

  tag_array tags_;
  line_data* data_;
  std::pmr::vector<fill_state> fills_;  // Indexed by slot
  bool is_empty_ = true;
  mshr_tracker mshrs_;
  bool waits_for_lines_ = false;

  fifo<lane_arrival> arrivals_;
  stage stage_ = stage::idle;
  policy policy_;
  std::vector<line_access> line_accesses_;
  std::size_t next_line_ = 0;
  bool has_prefetched_ = false;
  u64 current_index_ = 0;
  fifo<transaction> outstanding_;
  callback_event process_event_{[this] { process_next_request(); }};
  callback_event response_event_{[this] { respond_to_oldest(); }};
  std::array<cycle, 16> last_arrival_{};  // Indexed by line hash: jitter must not reorder a line's requests
};

}  // namespace wave64
