// The consumer of a PM4 ring. Its write pointer counts dwords, and the read pointer that it reports wraps.
#pragma once

#include <wave64/models/control/packets/pm4_engine.h>

namespace wave64 {

class pm4_queue final : public packet_queue {
public:
  using packet_queue::packet_queue;

  step_result step(u64 instruction_limit) override;
  void on_stop(queue_stop& stop) override { stop.pm4_header = engine_.get_current_header(); }
  void drop_packet() override { engine_.reset(); }

private:
  pm4_engine engine_{*this};
};

}  // namespace wave64
