#include <utility>

#include <wave64/models/compute_unit/wave_report.h>
#include <wave64/models/dispatch/loosely_timed/workgroup_queue.h>

namespace wave64 {
namespace {

/// In instructions. A work-group that has not ended by then is preempted.
constexpr u64 workgroup_slice_instructions = 65536;

}  // namespace

workgroup_queue::~workgroup_queue() {
  for (workgroup* group : resident_) grid.retire(*group);
}

dispatch_state workgroup_queue::run(run_context& context, u64 instruction_budget) {
  can_admit_ = true;
  return state_ =
             run_groups(context, std::min(context.instruction_count + instruction_budget, context.instruction_limit));
}

void workgroup_queue::preempt() {
  for (workgroup* group : get_resident_groups()) grid.save(*group);
  resident_.clear();
  state_ = dispatch_state::running;
  can_admit_ = true;
  waits.idle = {};
}

void workgroup_queue::prefetch_instruction(run_context& context) {
  if (!resident_.empty() || admit_next(context))
    resident_.back()->unit->prefetch_instruction(*resident_.back(), context);
}

bool workgroup_queue::admit_next(const run_context& context) {
  workgroup* const group = can_admit_ ? grid.start_next_workgroup(units_, context.get_current_cycle()) : nullptr;
  if (group != nullptr) {
    resident_.push_back(group);
    waits.idle = {};
  }
  should_admit_next_ = false;
  return next_is_new_ = can_admit_ = group != nullptr;
}

dispatch_state workgroup_queue::run_groups(run_context& context, u64 instruction_limit) {
  std::size_t consecutive_halted = 0;
  do {
    if ((should_admit_next_ || resident_.empty()) && admit_next(context)) consecutive_halted = 0;
    if (resident_.empty()) return grid.is_finished() ? dispatch_state::done : dispatch_state::waiting;

    workgroup& group = *resident_.back();
    const u64 previous_progress_count = waits.progress_count;
    const workgroup_state group_state = group.unit->run(group, workgroup_slice_instructions, context);
    if (waits.progress_count != previous_progress_count) waits.idle = {};
    if (group_state == workgroup_state::faulted) return dispatch_state::faulted;
    if (group_state == workgroup_state::runnable &&
        (context.instruction_count == context.instruction_limit || context.is_stop_requested()))
      break;

    resident_.pop_back();
    if (group_state == workgroup_state::ended) {
      grid.retire(group);
      ++completed_count_;
      can_admit_ = true;
    } else {
      resident_.push_front(&group);
      if (waits.progress_count == previous_progress_count) ++waits.idle.workgroup_count;
    }
    // New and resident work-groups alternate, so that one which holds a lock resumes soon.
    should_admit_next_ = !std::exchange(next_is_new_, false) || group_state == workgroup_state::halted;
    consecutive_halted = group_state == workgroup_state::halted ? consecutive_halted + 1 : 0;
    if (consecutive_halted > resident_.size()) return dispatch_state::halted;
    if (group_state == workgroup_state::runnable && (is_idle() || !context.interrupts.empty())) break;
  } while ((context.instruction_count < instruction_limit || consecutive_halted != 0) && !context.invalidates_code);
  return has_work() ? dispatch_state::running : dispatch_state::done;
}

wave_fault workgroup_queue::get_fault() const {
  const workgroup& group = *resident_.back();
  const isa::wave& w = *group.slots.at(group.current_wave).registers;
  return make_wave_fault(w, {group.id, group.current_wave, w.pc});
}

wave_snapshot take_snapshot(const workgroup& group, unsigned wave_index, const isa::code_cache& code) {
  isa::wave& w = *group.slots.at(wave_index).registers;
  return take_snapshot(w, {group.id, wave_index, w.pc}, code.get_options(), code.get_instruction_words(w.pc));
}

}  // namespace wave64
