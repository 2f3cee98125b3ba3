// A queue of the command processor, which runs one dispatch at a time. AQL and PM4 packets both start them.
#pragma once

#include <memory>

#include <wave64/models/control/packets/packet_queue.h>

namespace wave64 {

class compute_queue : public packet_queue {
public:
  using packet_queue::packet_queue;

  step_result step(u64 instruction_limit) final;
  bool preempt() final;
  void remap(unsigned id, const queue_config& config) final;
  void on_stop(queue_stop& stop) override;
  void drop_packet() override;
  const dispatch* get_running_dispatch() const final { return dispatch_.get(); }
  queue_counters get_counters() const final;

protected:
  friend class pm4_engine;

  virtual step_result step_packet() = 0;

  /// Returns a launch with the fields that do not depend on the packet.
  kernel_launch create_launch();
  /// Stops the queue if `launch` cannot run. The dispatch is reported as starting at `start_time`.
  void start_dispatch(const kernel_launch& launch, const sc_core::sc_time& start_time);
  /// Runs a slice. Returns nothing once the dispatch has ended.
  std::optional<step_result> run_dispatch();

private:
  void record_next_wave(queue_stop& stop);

  std::unique_ptr<dispatch> dispatch_;
  u64 kernel_object_ = 0;
  sc_core::sc_time dispatch_start_time_;
  u64 instruction_limit_ = 0;
  bool was_preempted_ = false;
};

}  // namespace wave64
