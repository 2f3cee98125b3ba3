#include <utility>

#include <fmt/core.h>

#include <wave64/models/amdgpu/queues/run_list_scheduler.h>

namespace wave64::amdgpu {
namespace {

/// With the compute queues and the kernel's rings, these fit into the command processor's slots.
constexpr unsigned max_mapped_sdma_count = 16;

}  // namespace

run_list_scheduler::run_list_scheduler(const sc_core::sc_module_name& name, block_context& context,
                                       std::span<memory_hub, 2> hubs, queue_slots& slots)
    : sc_module(name), context_(context), hubs_(hubs), slots_(slots) {
  SC_METHOD(schedule);
  sensitive << schedule_event_;
  dont_initialize();
}

void run_list_scheduler::set_resources(u32 vmid_mask, unsigned compute_slot_count) {
  // VMID 0 is the kernel's.
  vmid_mask_ = vmid_mask & ~1U;
  compute_slot_count_ = std::min(compute_slot_count, context_.card.compute_queue_count);
}

bool run_list_scheduler::add_queue(ring_description ring) {
  const u32 doorbell = *ring.doorbell;
  if (!current_process_ || queues_.contains(doorbell) || queues_.size() == saved_contexts::max_queue_count) return false;
  const char* const format = ring.sdma_engine != nullptr ? "SDMA" : ring.config.type == pm4_queue_type ? "PM4" : "AQL";
  ring.name = fmt::format("{}, PASID {}, doorbell {:#x}", format, current_process_->pasid, doorbell);
  ring.config.amd->is_privileged = false;
  // Doorbells that are rung while a queue has no slot are lost, so it polls its write pointer whenever it gets one.
  ring.config.amd->write_index.reset();
  queues_.emplace(doorbell, scheduled_queue{*current_process_, std::move(ring)});
  waiting_.push_back(doorbell);
  schedule_event_.notify(sc_core::SC_ZERO_TIME);
  return true;
}

bool run_list_scheduler::remove_queues(std::optional<u16> pasid, bool discards_waves) {
  bool is_complete = true;
  for (auto& [doorbell, queue] : queues_) {
    if (pasid && *pasid != queue.process.pasid) continue;
    queue.is_removed = true;
    if (queue.slot && discards_waves) slots_.kill(*queue.slot);
    if (queue.slot) preempt(queue);
    is_complete &= !queue.slot;
  }
  std::erase_if(waiting_, [&](u32 doorbell) { return queues_.at(doorbell).is_removed; });
  std::erase_if(queues_, [](const auto& entry) { return entry.second.is_removed && !entry.second.slot; });
  current_process_.reset();
  return is_complete;
}

void run_list_scheduler::ring_doorbell(u32 index) {
  const auto found = queues_.find(index);
  if (found == queues_.end()) return;
  scheduled_queue& queue = found->second;
  if (std::exchange(queue.has_work, true) || queue.slot || queue.is_removed) return;
  waiting_.push_back(index);
  schedule_event_.notify(sc_core::SC_ZERO_TIME);
}

void run_list_scheduler::reset() {
  remove_queues(std::nullopt, true);
  set_resources(0, 0);
}

void run_list_scheduler::schedule() {
  if (preempting_count_ != 0) return;
  const sc_core::sc_time& now = sc_core::sc_time_stamp();
  // The first queue of a time slice starts it. Later ones do not extend it, or a waiting queue could starve.
  const bool starts_time_slice = mapped_counts_ == decltype(mapped_counts_){};
  if (starts_time_slice) time_slice_end_ = now + sc_core::sc_time(time_slice_us, sc_core::SC_US);
  for (const u32 doorbell : std::exchange(waiting_, {})) {
    if (!try_map(queues_.at(doorbell))) waiting_.push_back(doorbell);
  }
  if (waiting_.empty() || mapped_counts_ == decltype(mapped_counts_){}) return;
  if (now < time_slice_end_) return schedule_event_.notify(time_slice_end_ - now);
  for (auto& [doorbell, queue] : queues_) {
    if (queue.slot) preempt(queue);
  }
}

bool run_list_scheduler::try_map(scheduled_queue& queue) {
  ring_description& ring = queue.ring;
  const bool is_sdma = ring.sdma_engine != nullptr;
  if (get_mapped_count(ring) >= (is_sdma ? max_mapped_sdma_count : compute_slot_count_) || !slots_.has_free_slot())
    return false;
  const std::optional<unsigned> vmid = acquire_vmid(queue.process);
  if (!vmid) return false;
  ring.config.address_space = static_cast<address_space_id>((is_sdma ? multimedia_hub_spaces : graphics_hub_spaces) + *vmid);
  queue.slot = slots_.map(ring, [this](const ring_description& unmapped) { on_unmapped(unmapped); });
  ++get_mapped_count(ring);
  return true;
}

std::optional<unsigned> run_list_scheduler::acquire_vmid(const process_description& process) {
  std::optional<unsigned> free_vmid;
  for (const unsigned vmid : lanes_of(vmid_mask_)) {
    if (vmids_[vmid].queue_count == 0) {
      free_vmid = free_vmid.value_or(vmid);
    } else if (vmids_[vmid].pasid == process.pasid) {
      ++vmids_[vmid].queue_count;
      return vmid;
    }
  }
  if (!free_vmid) return std::nullopt;
  vmids_[*free_vmid] = {process.pasid, 1};
  for (memory_hub& hub : hubs_) hub.assign_vmid(*free_vmid, process.pasid, process.page_table);
  context_.services.traps[graphics_hub_spaces + *free_vmid] = process.trap;
  context_.services.dispatcher.invalidate_instruction_cache();
  return free_vmid;
}

void run_list_scheduler::preempt(scheduled_queue& queue) {
  if (std::exchange(queue.is_preempting, true)) return;
  ++preempting_count_;
  queue.has_work = slots_.has_work(*queue.slot);
  slots_.preempt(*queue.slot);
}

void run_list_scheduler::on_unmapped(const ring_description& ring) {
  scheduled_queue& queue = queues_.at(*ring.doorbell);
  queue.ring = ring;
  queue.slot.reset();
  if (std::exchange(queue.is_preempting, false)) --preempting_count_;
  --get_mapped_count(ring);
  const unsigned vmid = ring.config.address_space % vmid_count;
  if (--vmids_[vmid].queue_count == 0) {
    for (memory_hub& hub : hubs_) hub.release_vmid(vmid);
  }
  if (queue.has_work && !queue.is_removed) waiting_.push_back(*ring.doorbell);
  schedule_event_.notify(sc_core::SC_ZERO_TIME);
}

}  // namespace wave64::amdgpu
