// An HSA queue. It executes one packet at a time, as if every packet had the barrier bit set.
#pragma once

#include <memory>

#include <wave64/models/control/aql.h>
#include <wave64/models/control/packets/pm4_engine.h>

namespace wave64 {

class aql_queue final : public packet_queue {
public:
  using packet_queue::packet_queue;

  step_result step(u64 instruction_limit) override;
  bool preempt() override;
  void remap(unsigned id, const queue_config& config) override;
  void on_stop(queue_stop& stop) override;
  void drop_packet() override;
  const dispatch* get_running_dispatch() const override { return dispatch_.get(); }
  queue_counters get_counters() const override;

private:
  /// States of packet processing. Each phase can be retried from its start.
  enum class phase : u8 {
    open_ring,
    fetch_packet,
    start_packet,  ///< Rereads the packet, so that a driver can correct a rejected one
    await_scratch,
    await_signals,
    run_pm4,
    run_kernel,
    free_slot,
    signal,
    notify_completion,
    return_scratch,
    await_scratch_return,
  };

  struct mailbox {
    u64 address = 0;
    u32 event_id = 0;
  };

  // aql_queue.cpp
  step_result set_phase(phase next, step_result result = step_result::ready);
  step_result open_ring();
  step_result fetch_packet();
  step_result start_packet();
  step_result start_vendor_packet();
  step_result start_pm4(u64 address, u64 byte_count);
  step_result run_pm4();
  step_result await_signals();
  bool is_barrier_value_satisfied();
  step_result finish_packet();
  step_result free_slot();
  step_result signal_completion();
  step_result notify_completion();
  mailbox read_mailbox(u64 signal);
  void send_event(const mailbox& destination);
  bool set_inactive_signal(i64 code);
  i64 read_signal_value(u64 signal) { return memory_.load<i64>(signal + offsetof(wave64_signal, value)); }

  // aql_dispatch.cpp
  step_result launch_kernel();
  kernel_launch build_launch(const wave64_queue_descriptor& queue);
  step_result await_scratch();
  step_result run_kernel(u64 instruction_limit);
  step_result end_kernel();
  void record_next_wave(queue_stop& stop);
  step_result return_scratch();
  step_result await_scratch_return();

  u32 get_packet_type() const { return packet_.dwords[0] & 0xff; }
  u32 get_fence_scope(unsigned shift) const { return packet_.dwords[0] >> shift & 3; }
  u64 get_packet_address() const { return get_ring_address(read_index_ * WAVE64_PACKET_BYTES); }
  u64 get_descriptor_address() const { return config_.read_pointer - offsetof(wave64_queue_descriptor, read_index); }
  u64 read_inactive_signal() {
    return memory_.load<u64>(get_descriptor_address() + offsetof(wave64_queue_descriptor, inactive_signal));
  }
  u32 read_properties() {
    return memory_.load<u32>(get_descriptor_address() + offsetof(wave64_queue_descriptor, properties));
  }

  phase phase_ = phase::open_ring;
  wave64_packet packet_{};
  u64 completion_signal_ = 0;
  mailbox mailbox_;
  bool used_scratch_ = false;
  sc_core::sc_time start_time_;
  sc_core::sc_time end_time_;
  std::unique_ptr<dispatch> dispatch_;
  pm4_engine pm4_engine_{*this};
  command_buffer pm4_commands_;
  bool was_preempted_ = false;
};

}  // namespace wave64
