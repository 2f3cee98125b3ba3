// The GPU components that all queues share, and their interfaces to the register map in front of them.
#pragma once

#include <array>
#include <memory>

#include <wave64/models/control/local_clock.h>
#include <wave64/models/control/observer_list.h>
#include <wave64/models/control/packets/queue_memory.h>
#include <wave64/models/memory/dma_port.h>
#include <wave64/models/memory/mmu.h>

namespace wave64 {

inline constexpr unsigned max_queue_slots = 64;
/// The address spaces of one memory hub.
inline constexpr unsigned vmid_count = 16;

class packet_queue;

/// A preempted queue, with its waves.
struct saved_queue {
  std::unique_ptr<packet_queue> queue;
  queue_stop stop;
};

/// Its methods are called from the GPU's threads.
class queue_listener {
public:
  virtual ~queue_listener() = default;
  virtual void on_event(const gpu_event& event) = 0;
  virtual void on_queue_stopped(unsigned id, const queue_stop& stop) = 0;
  /// The last step of a preemption, in which the listener may access memory.
  virtual void on_queue_drained(unsigned /*id*/) {}
  /// The slot is disabled again.
  virtual void on_queue_preempted(unsigned /*id*/, saved_queue&& /*saved*/) {}
};

/// What only the kernel's rings can access.
class privileged_port {
public:
  virtual ~privileged_port() = default;
  virtual u32 read_register(unsigned queue, u32 index) = 0;
  virtual void write_register(unsigned queue, u32 index, u32 value) = 0;
  /// Returns false if the PM4 packet waits, and must be executed again. It may throw `queue_stop`.
  virtual bool execute_scheduler_packet(std::span<const u32> packet, queue_memory& memory) = 0;
};

struct trap_config {
  u64 handler = 0;
  u64 memory = 0;
};

struct queue_services {
  isa::target target;
  linear_memory_if& port;
  dispatcher_if& dispatcher;
  const observer_list& observers;
  local_clock clock;
  dma_port* timed_dma = nullptr;  ///< Null in loosely timed mode
  queue_listener* listener = nullptr;
  privileged_port* privileged = nullptr;  ///< Null if no queue is privileged
  u64 timestamp_period_ns = 1;
  std::array<trap_config, mmu::address_space_count> traps{};
  std::array<u64, max_queue_slots> clock_offsets{};  ///< In nanoseconds, indexed by queue id
};

}  // namespace wave64
