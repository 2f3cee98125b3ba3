// The command processor's interface to an enabled queue of any packet format.
#pragma once

#include <wave64/models/control/packets/command_buffer.h>
#include <wave64/models/control/queue_services.h>

namespace wave64 {

/// Only `pci_gpu` has PM4 rings, so QUEUE_CONTROL cannot encode this type.
inline constexpr u32 pm4_queue_type = 4;

/// The registers that a driver sets before it enables a queue.
struct queue_config {
  u32 type = WAVE64_QUEUE_TYPE_DISABLED;
  address_space_id address_space = 0;
  u32 ring_bytes = 0;
  u64 ring = 0;
  u64 read_pointer = 0;
  u64 write_pointer = 0;

  /// A queue that AMD's registers or descriptors define. A PM4 or SDMA ring then starts at `read_index`, and takes its
  /// write index from its doorbell.
  struct amd_state {
    u64 read_index = 0;
    std::optional<u64> write_index{};  ///< If empty, it is first read from `write_pointer`
    u32 doorbell_id = 0;
    bool is_privileged = false;
  };
  std::optional<amd_state> amd{};
};

enum class step_result : u8 {
  ready,       ///< Run the next step immediately
  needs_sync,  ///< Run it after synchronizing with the SystemC kernel: a change is or becomes externally visible
  polling,     ///< Run it after the poll interval
  idle,        ///< Run it after a doorbell write
};

class packet_queue {
public:
  packet_queue(unsigned id, const queue_config& config, queue_services& services)
      : id_(id),
        config_(config),
        services_(services),
        memory_(services.port, config.address_space, services.clock.get_delay()),
        read_index_(config.amd ? config.amd->read_index : 0) {}
  virtual ~packet_queue() = default;

  /// Performs a bounded amount of work, or throws `queue_stop`. The step after a stop retries the failed operation
  /// without repeating a side effect. Kernels stop at `instruction_limit` unless it is 0.
  virtual step_result step(u64 instruction_limit) = 0;
  /// A step towards releasing the GPU's resources. Returns true once the queue holds none.
  virtual bool preempt() { return true; }
  /// Continues a preempted queue in another slot. Its read index is unchanged.
  virtual void remap(unsigned id, const queue_config& config) {
    id_ = id;
    config_ = config;
    memory_ = memory_.with_address_space(config.address_space);
  }

  /// Adds queue-specific details to `stop`, and reports it to the runtime.
  virtual void on_stop(queue_stop& /*stop*/) {}
  virtual void drop_packet() = 0;

  virtual const dispatch* get_running_dispatch() const { return nullptr; }
  virtual queue_counters get_counters() const { return counters_; }
  const queue_config& get_config() const { return config_; }
  u64 get_read_index() const { return read_index_; }
  /// Only for a queue with `queue_config::amd`.
  void set_write_index(u64 index) { config_.amd->write_index = index; }

protected:
  friend class pm4_engine;

  /// Fixed cost per packet. A model parameter, not a hardware figure.
  static constexpr u64 packet_cycles = 100;

  void check_ring() const {
    if (config_.ring_bytes < 64 || !std::has_single_bit(config_.ring_bytes) || config_.ring % 64 != 0) {
      stop_queue(WAVE64_STOP_BAD_RING);
    }
  }
  u64 get_ring_address(u64 byte_index) const { return config_.ring + (byte_index & (config_.ring_bytes - 1)); }
  u64 load_write_index() {
    if (config_.amd && config_.amd->write_index) return *config_.amd->write_index;
    const auto index = memory_.load<u64>(config_.write_pointer);
    // A doorbell may have been rung during the load.
    if (config_.amd && !config_.amd->write_index) set_write_index(index);
    return index;
  }

  bool is_privileged() const { return config_.amd && config_.amd->is_privileged; }
  /// The address space of an indirect buffer that names `vmid`. Only a kernel ring can leave its own.
  std::optional<address_space_id> select_address_space(u64 vmid) const {
    if (!is_privileged() || vmid == 0) return std::nullopt;
    return static_cast<address_space_id>(config_.address_space - config_.address_space % vmid_count + vmid);
  }
  queue_memory get_memory(const std::optional<command_buffer>& indirect) const {
    return indirect && indirect->address_space ? memory_.with_address_space(*indirect->address_space) : memory_;
  }
  /// Stops the queue unless the kernel wrote the current packet.
  privileged_port& get_privileged_port(const std::optional<command_buffer>& indirect) const {
    if (!is_privileged() || (indirect && indirect->address_space)) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
    return *services_.privileged;
  }

  sc_core::sc_time now() const { return services_.clock.get_current_time(); }
  u64 get_timestamp(const sc_core::sc_time& time) const {
    return (to_timestamp(time) + services_.clock_offsets[id_]) / services_.timestamp_period_ns;
  }
  void post_event(u32 source, u32 data) {
    const gpu_event event{source, id_, data};
    services_.observers.notify(&gpu_observer::event_posted, now(), event);
    services_.listener->on_event(event);
  }

  unsigned id_;
  queue_config config_;
  queue_services& services_;
  queue_memory memory_;
  queue_counters counters_;
  u64 read_index_;
};

}  // namespace wave64
