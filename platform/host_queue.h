// An AQL queue on a machine. Manages the ring and scratch memory, and waits for completion.
#pragma once

#include <optional>

#include <wave64/platform/machine.h>

namespace wave64 {

enum class wait_end : u8 {
  done,     ///< Every packet has completed
  stopped,  ///< A fault, a deadlock or the instruction limit: see `stop()`
  timeout,
};

class host_queue {
public:
  explicit host_queue(machine& owner, unsigned id = 0);
  ~host_queue();
  host_queue(const host_queue&) = delete;
  host_queue& operator=(const host_queue&) = delete;

  unsigned id() const { return queue_.id; }
  /// The GPU address of the queue's descriptor.
  u64 address() const { return memory_.address; }

  /// Sets the header, so that the dispatch runs after the preceding packets and observes their writes.
  void dispatch(wave64_dispatch_packet packet);
  /// Submits `packet` unmodified. Throws std::length_error if 256 packets are pending.
  void submit(const wave64_packet& packet);

  /// Simulates for at most `timeout`. Consumes the machine's interrupts and events, and services scratch requests.
  /// Throws std::length_error if the scratch of one work-group does not fit.
  wait_end wait(const sc_core::sc_time& timeout = sc_core::sc_time(1, sc_core::SC_SEC));

  /// The queue stops when its kernels have executed `max_instructions` in total and would execute another. 0 is
  /// unlimited.
  void set_instruction_limit(u64 max_instructions);

  queue_counters counters() const { return machine_.gpu.counters(id()); }
  queue_stop stop() const { return machine_.gpu.last_stop(id()); }

private:
  void allocate_scratch(const wave64_dispatch_packet& packet);

  machine& machine_;
  device_buffer memory_;
  std::optional<device_buffer> scratch_;
  wave64_queue queue_{};
};

}  // namespace wave64
