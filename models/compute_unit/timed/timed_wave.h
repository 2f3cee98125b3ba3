// The state of a wave, its work-group and its dispatch in approximately timed mode.
#pragma once

#include <memory>

#include <wave64/models/compute_unit/timed/timed_code.h>
#include <wave64/models/compute_unit/workgroup.h>
#include <wave64/models/timing/containers.h>
#include <wave64/models/timing/timing_report.h>
#include <wave64/tlm/lane_payload.h>

namespace wave64 {

class simd_unit_timing;
struct timed_group;
struct timed_wave;

/// An issued memory instruction, with the state that its write-back needs.
struct pending_access : ::tlm::tlm_generic_payload {
  pending_access() { set_extension(&request); }
  ~pending_access() override { clear_extension(&request); }

  timed_wave* wave = nullptr;
  const timed_block* block = nullptr;
  const isa::micro_op* write_back = nullptr;  ///< The first deferred micro-op, or null
  lane_mask exec = 0;
  u32 m0 = 0;
  u64 queue_index = 0;  ///< In its wave's queue
  cycle issue_cycle = 0;
  bool is_sent = false;
  bool accesses_lds = false;  ///< A flat access that counts in `lgkmcnt` too
  bool is_fault_reported = false;
  /// During a retry: the request as it was when it faulted.
  std::unique_ptr<lane_request> failed_attempt;
  lane_extension request;
};

class access_pool final : private ::tlm::tlm_mm_interface {
public:
  explicit access_pool(std::pmr::memory_resource& memory) : accesses_(memory) {}

  /// The result has a reference count of 1.
  pending_access& acquire() {
    pending_access& access = accesses_.acquire();
    access.set_mm(this);
    access.acquire();
    return access;
  }

private:
  void free(::tlm::tlm_generic_payload* payload) override { accesses_.release(static_cast<pending_access&>(*payload)); }

  object_pool<pending_access> accesses_;
};

struct queued_access {
  pending_access* access = nullptr;
  cycle ready_cycle = invalid_cycle;
};

/// The dispatch state that waves access.
class running_grid {
public:
  running_grid(kernel_launch launch_info, u32 id) : launch(std::move(launch_info)), dispatch_id(id) {}
  virtual ~running_grid() = default;

  kernel_launch launch;
  const u32 dispatch_id;
  timed_code* code = nullptr;
  u64 instruction_count = 0;
  u64 instruction_limit = 0;
  u64 lane_transactions = 0;
  u64 pending_access_count = 0;
  /// While it is set, or `instruction_limit` is reached, waves wait in `suspended_waves`.
  bool is_paused = true;
  bool is_killed = false;
  /// Before a preemption: waves issue nothing, and complete their outstanding accesses.
  bool is_draining = false;
  std::vector<timed_wave*> suspended_waves;

  virtual void on_wave_faulted(timed_wave& wave, const wave_fault& fault) = 0;
  virtual void on_group_ended(timed_group& group) = 0;
  virtual void invalidate_code() = 0;
};

struct timed_wave final : timed_event {
  timed_wave() : timed_event(event_rank::wave) {}
  void fire() override;

  simd_unit_timing* simd = nullptr;
  running_grid* grid = nullptr;
  isa::wave* registers = nullptr;
  cycle next_issue_cycle = 0;
  counter_limits limits;
  stall stall_reason = stall::fetch;
  u8 flat_lds_count = 0;
  bool waits_for_memory = false;
  bool is_ending = false;
  bool is_drained = false;
  const pending_access* unaccepted = nullptr;  ///< Its request phase has not ended

  // The accesses of each queue complete in order.
  fifo<queued_access> vector_accesses;
  fifo<queued_access> lds_accesses;
  fifo<queued_access> scalar_accesses;

  timed_group* group = nullptr;
  unsigned index = 0;   ///< In its work-group
  unsigned slot = ~0U;  ///< In its compute unit
  cycle start_cycle = 0;

  fifo<queued_access>& get_queue(timed_block_kind kind) {
    if (kind == timed_block_kind::vector_memory) return vector_accesses;
    return kind == timed_block_kind::lds ? lds_accesses : scalar_accesses;
  }
  wave_state get_state() const;
  wave_location get_location(u64 pc) const;
};

struct timed_group {
  workgroup* allocation = nullptr;
  unsigned unit_index = 0;
  std::array<timed_wave*, max_workgroup_size / wave_size> waves{};  ///< Null once ended
  cycle last_arrival = 0;  ///< The latest cycle in which a wave reached a barrier or ended
};

inline wave_state timed_wave::get_state() const { return group->allocation->slots[index].state; }
inline wave_location timed_wave::get_location(u64 pc) const { return {group->allocation->id, index, pc}; }

}  // namespace wave64
