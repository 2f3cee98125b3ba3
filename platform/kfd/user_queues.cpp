#include <algorithm>

#include <wave64/platform/kfd/ioctl_error.h>
#include <wave64/platform/kfd/user_queues.h>

namespace wave64::kfd {
namespace {

/// Before gfx9, ROCm's doorbell offset is 4 times the queue id, but the emulated ones are 8 bytes. So ids are even.
constexpr u32 ids_per_queue = 2;
constexpr u64 idle_doorbell_value = ~u64{0};

/// A batch of submissions ends after this long without a doorbell, or at the timeout.
constexpr std::chrono::microseconds batch_gap(50);
constexpr std::chrono::milliseconds batch_timeout(4);
/// Revalidation runs at each doorbell and at this period, so that a running kernel also faults on the remaining pages
/// of a partly freed object.
constexpr std::chrono::milliseconds revalidation_period(20);

}  // namespace

user_queues::user_queues(machine& host, gpu_memory& memory, event_table& driver_events, listener& event_listener,
                         u64 instruction_limit)
    : machine_(host),
      memory_(memory),
      events_(driver_events),
      listener_(event_listener),
      instruction_limit_(instruction_limit),
      clocks_(host, [this](u32 slot) {
        const u64 value = get_doorbell(slot).load();
        return value != idle_doorbell_value ? std::optional(value) : std::nullopt;
      }) {}

std::map<u32, user_queues::user_queue>::iterator user_queues::find(u32 id) {
  const auto found = queues_.find(id / ids_per_queue);
  require(found != queues_.end() && id % ids_per_queue == 0);
  return found;
}

std::atomic_ref<u64> user_queues::get_doorbell(u32 slot) const {
  return std::atomic_ref(reinterpret_cast<u64*>(memory_.get_doorbells().bytes.data())[slot]);
}

void user_queues::create(kfd_ioctl_create_queue_args& request) {
  const bool has_legacy_queues = has_feature(machine_.gpu.config().cu.target, feature::legacy_queues);
  wave64_ring ring{.type = has_legacy_queues ? WAVE64_QUEUE_TYPE_LEGACY_DMA : WAVE64_QUEUE_TYPE_DMA,
                   .bytes = request.ring_size,
                   .address = request.ring_base_address,
                   .read_pointer = request.read_pointer_address,
                   .write_pointer = request.write_pointer_address};
  if (request.queue_type == KFD_IOC_QUEUE_TYPE_COMPUTE_AQL) {
    ring.type = WAVE64_QUEUE_TYPE_AQL;
    if (has_legacy_queues) ring.bytes /= 2;  // ROCm maps the ring twice, and passes the total size
  } else if (request.queue_type != KFD_IOC_QUEUE_TYPE_SDMA) {
    listener_.on_message("only AQL and SDMA queues are modelled, but the program requested a PM4 or XGMI queue");
    throw ioctl_error{EINVAL};
  }
  require(std::has_single_bit(ring.bytes) && ring.bytes >= WAVE64_PACKET_BYTES);

  u32 slot = 0;
  while (queues_.contains(slot)) ++slot;
  require(slot < machine_.gpu.config().queues, ENOMEM);
  queues_[slot] = {.ring = ring};
  get_doorbell(slot).store(idle_doorbell_value);
  clocks_.reset_queue(slot, ring);
  wave64_queue_enable(&memory_.get_address_space(), slot, &ring);
  request.queue_id = slot * ids_per_queue;
  request.doorbell_offset = memory_.get_doorbells().offset + (has_legacy_queues ? 0 : slot * sizeof(u64));
}

void user_queues::destroy(u32 id) {
  const auto found = find(id);
  destroyed_queue_instructions_ += machine_.gpu.counters(found->first).execution.wave_instructions;
  wave64_queue_disable(&machine_.device(), found->first);
  queues_.erase(found);
}

/// The priority is ignored. A `queue_percentage` of 0 suspends the queue.
void user_queues::update(const kfd_ioctl_update_queue_args& request) {
  auto& [slot, queue] = *find(request.queue_id);
  const bool suspend = request.queue_percentage == 0 || request.ring_base_address == 0;
  require(suspend || request.ring_base_address == queue.ring.address);
  if (std::exchange(queue.suspended, suspend) == suspend || queue.stop_handled || abandoned_) return;
  if (suspend) wave64_queue_halt(&machine_.device(), slot);
  while (suspend && machine_.gpu.queue_state(slot) != WAVE64_QUEUE_STOPPED) {
    simulate(std::min(get_time_slice(), clocks_.get_slack()));
  }
  if (!suspend) wave64_queue_resume(&machine_.device(), slot);
  has_pending_work_ = true;
}

bool user_queues::has_queue_in_state(u32 state) const {
  return std::ranges::any_of(queues_,
                             [&](const auto& entry) { return machine_.gpu.queue_state(entry.first) == state; });
}

bool user_queues::forward_doorbells() {
  bool doorbell_written = false;
  for (const auto& [slot, queue] : queues_) {
    if (get_doorbell(slot).load(std::memory_order_relaxed) == idle_doorbell_value) continue;
    clocks_.record_doorbell(slot, get_doorbell(slot).exchange(idle_doorbell_value));
    wave64_queue_ring_doorbell(&machine_.device(), slot);
    doorbell_written = true;
  }
  return doorbell_written;
}

std::optional<wave64_packet> user_queues::read_current_packet(const user_queue& queue) {
  if (queue.ring.type != WAVE64_QUEUE_TYPE_AQL) return std::nullopt;
  const u64 index = memory_.read<u64>(queue.ring.read_pointer).value_or(0);
  return memory_.read<wave64_packet>(queue.ring.address + index * WAVE64_PACKET_BYTES % queue.ring.bytes);
}

/// If two events and the kernels between them are all in the ring before the first starts, the interval between the
/// events contains only simulated time.
void user_queues::wait_for_timed_batch() {
  const auto is_at_event = [&](const auto& entry) {
    if (machine_.gpu.queue_state(entry.first) != WAVE64_QUEUE_RUNNING) return false;
    const std::optional<wave64_packet> packet = read_current_packet(entry.second);
    return packet && clocks_.may_start_interval(entry.first, *packet);
  };
  if (std::ranges::none_of(queues_, is_at_event)) return;
  const auto deadline = std::chrono::steady_clock::now() + batch_timeout;
  do {
    std::this_thread::sleep_for(batch_gap);
  } while (forward_doorbells() && std::chrono::steady_clock::now() < deadline);
}

/// The hardware limit is per queue, so each queue is allowed the entire remaining budget.
void user_queues::distribute_instruction_limit() {
  const auto get_executed_count = [&](u32 slot) { return machine_.gpu.counters(slot).execution.wave_instructions; };
  u64 total_executed = destroyed_queue_instructions_;
  for (const auto& [slot, queue] : queues_) total_executed += get_executed_count(slot);
  const u64 remaining = instruction_limit_ - std::min(total_executed, instruction_limit_);
  for (const auto& [slot, queue] : queues_) {
    wave64_write64(&machine_.device(), WAVE64_QUEUE_REG(slot, INSTRUCTION_LIMIT),
                   std::max<u64>(get_executed_count(slot) + remaining, 1));
  }
}

/// Corresponds to about 1 ms of host time, which bounds the latency of doorbells and ioctls. Advancing to SystemC's
/// next event takes no host time.
sc_core::sc_time user_queues::get_time_slice() const {
  return sc_core::sc_pending_activity() ? std::max(time_slice_, sc_core::sc_time_to_pending_activity()) : time_slice_;
}

run_end user_queues::simulate(const sc_core::sc_time& limit) {
  if (instruction_limit_ != 0) distribute_instruction_limit();
  const auto start = std::chrono::steady_clock::now();
  const run_end run_result = machine_.run(limit);
  const auto elapsed = std::chrono::steady_clock::now() - start;
  const bool should_grow_slice = elapsed < std::chrono::microseconds(250) && has_queue_in_state(WAVE64_QUEUE_RUNNING);
  if (run_result != run_end::timeout || elapsed > std::chrono::milliseconds(1)) {
    time_slice_ = sc_core::sc_time(1, sc_core::SC_US);
  } else if (should_grow_slice && limit >= time_slice_) {
    time_slice_ = std::min(2 * time_slice_, sc_core::sc_time(64, sc_core::SC_US));
  }
  listener_.on_time_slice_end();
  if (run_result == run_end::interrupt) handle_interrupt();
  return run_result;
}

gpu_activity user_queues::poll() {
  if (abandoned_) return gpu_activity::off;
  const bool doorbell_written = forward_doorbells();
  if (const auto now = std::chrono::steady_clock::now(); doorbell_written || now >= next_revalidation_) {
    memory_.revalidate_registered_memory();
    next_revalidation_ = now + revalidation_period;
  }
  if (!has_pending_work_) {
    if (doorbell_written) {
      wait_for_timed_batch();
    } else if (!has_queue_in_state(WAVE64_QUEUE_POLLING)) {
      return queues_.empty() ? gpu_activity::off : gpu_activity::waiting;
    }
    // The GPU had no pending work, so any further activity is caused by the host.
    clocks_.synchronize_with_host();
    for (const auto& [slot, queue] : queues_) {
      if (machine_.gpu.queue_state(slot) == WAVE64_QUEUE_POLLING) wave64_queue_ring_doorbell(&machine_.device(), slot);
    }
  }
  const u64 packet_count = clocks_.get_started_packet_count();
  const sc_core::sc_time time_slice = get_time_slice();
  const sc_core::sc_time slack = clocks_.get_slack();
  const run_end run_result = simulate(std::min(time_slice, slack));
  has_pending_work_ = run_result == run_end::interrupt || has_queue_in_state(WAVE64_QUEUE_RUNNING) ||
                      (run_result == run_end::timeout && !has_queue_in_state(WAVE64_QUEUE_POLLING));
  if (doorbell_written || run_result == run_end::interrupt || clocks_.get_started_packet_count() != packet_count)
    return gpu_activity::busy;
  return has_pending_work_ && time_slice < slack ? gpu_activity::computing : gpu_activity::waiting;
}

void user_queues::handle_interrupt() {
  const u32 status = wave64_acknowledge(&machine_.device());
  for (wave64_event event; wave64_take_event(&machine_.device(), &event);) events_.poll_mailboxes(event.data);
  if (status == WAVE64_BIT(INTERRUPT_STATUS_EVENT)) return;
  for (auto& [slot, queue] : queues_) {
    if (queue.stop_handled || machine_.gpu.queue_state(slot) != WAVE64_QUEUE_STOPPED) continue;
    if (machine_.gpu.last_stop(slot).cause == WAVE64_STOP_HALTED) continue;
    queue.stop_handled = true;
    handle_stop(slot, queue);
  }
  events_.poll_mailboxes();
}

}  // namespace wave64::kfd
