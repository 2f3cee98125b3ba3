// The `req_*` and `rsp_*` ports. The bench drives the request pins itself, so only responses need work here.
#pragma once

#include <wave64/rtl_cosim/testbench/output_channel.h>

namespace wave64::cosim {

class native_request_port {
public:
  explicit native_request_port(const unit_shape& /*shape*/) {}

  void reset() { responses_.reset(); }
  void start_episode(auto& bench) { responses_.start_episode(bench); }
  bool has_stalled_response() const { return responses_.is_stalled(); }

  void before_reset(unit_pins& /*pins*/) {}
  void before_edge(auto& bench) { bench.pins.rsp_ready = responses_.draw_ready(bench); }
  void after_edge(auto& /*bench*/) {}

  /// Calls the `beats` of the bench for each response.
  void deliver_responses(auto& bench, auto& beats) {
    const unit_pins& pins = bench.pins;
    const bool is_transferred =
        responses_.check_transfer(bench, pins.rsp_valid != 0, pins.rsp_ready != 0, [&] { return get_response(pins); });
    if (pins.rsp_valid == 0) return;
    beats.check_in_flight("rsp_tag", pins.rsp_tag);
    if (!is_transferred) return;
    beats.check_returned_values(pins.rsp_tag, pins.rsp_mask, pins.rsp_data);
    beats.check_written(pins.rsp_tag);
    beats.retire(pins.rsp_tag);
  }

private:
  struct response {
    u8 tag = 0;
    u64 mask = 0;
    u64 data_hash = 0;
    bool operator==(const response&) const = default;
  };

  /// The hash is a bijection of each lane's value, so it changes whenever a single one does.
  static response get_response(const unit_pins& pins) {
    u64 hash = 0;
    for (const unsigned slot : lanes_of(pins.rsp_mask)) hash = random_generator(hash ^ pins.rsp_data[slot])();
    return {pins.rsp_tag, pins.rsp_mask, hash};
  }

  output_channel<response> responses_{channel::response, "rsp_*", "rsp_ready"};
};

}  // namespace wave64::cosim
