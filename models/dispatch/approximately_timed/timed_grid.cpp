#include <utility>

#include <wave64/models/compute_unit/timed/compute_unit_timing.h>
#include <wave64/models/compute_unit/wave_report.h>
#include <wave64/models/dispatch/approximately_timed/timed_grid.h>

namespace wave64 {
namespace {

/// Control returns to the command processor after this many cycles, so that it can serve its other queues.
constexpr cycle slice_cycles = 1024;
/// The interval at which a preemption checks whether the waves have drained.
constexpr cycle drain_poll_cycles = 256;

}  // namespace

class timed_grid::dispatch_handle final : public dispatch {
public:
  explicit dispatch_handle(timed_grid& grid) : grid_(grid) {}
  ~dispatch_handle() override { grid_.kill(); }

  dispatch_state run_slice(sc_core::sc_time& delay, u64 max_instructions) override {
    return grid_.run_slice(delay, max_instructions);
  }
  void pause() override { grid_.pause(); }
  dispatch_state preempt(sc_core::sc_time& delay) override { return grid_.preempt(delay); }
  std::size_t get_saved_wave_count() const override { return grid_.iterator_.get_saved_wave_count(); }
  void set_address_space(address_space_id space) override {
    grid_.launch.address_space = space;
    grid_.reload_code();
  }
  const wave_fault& get_fault() const override { return grid_.fault_; }
  u64 get_completed_workgroup_count() const override { return grid_.completed_group_count_; }
  std::size_t get_resident_wave_count() const override { return grid_.collect_waves().size(); }

  const execution_counts& get_counts() const override {
    return counts_ = {grid_.instruction_count, grid_.lane_transactions, grid_.iterator_.get_started_wave_count(),
                      grid_.end_cycle_ - grid_.start_cycle_};
  }

  std::optional<timing_counts> get_timing() const override {
    timing_counts counts;
    counts.add_span(grid_.counts_at_start_, grid_.context_.counts);
    return counts;
  }

  wave_snapshot inspect_wave(std::size_t index) const override {
    const std::vector<const timed_wave*> resident = grid_.collect_waves();
    if (index >= resident.size()) return {};
    const timed_wave& wave = *resident[index];
    isa::wave& w = *wave.registers;
    return take_snapshot(w, wave.get_location(w.pc), grid_.options_, {});
  }

private:
  timed_grid& grid_;
  mutable execution_counts counts_;
};

timed_grid::timed_grid(timed_core& core, const kernel_launch& launch_info, u32 id)
    : running_grid(launch_info, id),
      core_(core),
      context_(core.context_),
      options_(get_code_options(launch.descriptor, core.resources_.config)),
      iterator_(launch, context_.target),
      is_candidate_(core.resources_.units.size()) {
  reload_code();
}

std::unique_ptr<dispatch> timed_grid::create_handle() { return std::make_unique<dispatch_handle>(*this); }

void timed_grid::reload_code() {
  if (is_killed) return;
  code = code_.emplace_back(core_.code_.get_code(launch.address_space, options_)).get();
}

// Slices

dispatch_state timed_grid::run_slice(sc_core::sc_time& delay, u64 max_instructions) {
  event_queue& events = context_.events;
  if (!has_started_) {
    if (const auto fault = iterator_.abi.preload_arguments(core_.resources_.port, delay)) {
      fault_ = *fault;
      return dispatch_state::faulted;
    }
  }
  // A fault that occurred between two slices has not been reported yet.
  if (faulted_wave_ != nullptr && !fault_is_reported_) {
    fault_is_reported_ = true;
    return dispatch_state::faulted;
  }
  instruction_limit = instruction_count + std::min(max_instructions, max_instruction_limit);
  if (delay != sc_core::SC_ZERO_TIME) sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  if (!std::exchange(has_started_, true)) {
    end_cycle_ = start_cycle_ = events.now();
    counts_at_start_ = context_.counts;
    for (unsigned unit = 0; unit < is_candidate_.size(); ++unit) enqueue_unit(unit);
  }
  if (fault_is_reported_) faulted_wave_ = nullptr;
  fault_is_reported_ = false;
  is_paused = faulted_wave_ != nullptr;
  wake_suspended_waves();

  // At the limit, all remaining waves may be about to end.
  do {
    if (get_state() == dispatch_state::running) sc_core::wait(events.clock.to_time(slice_cycles), core_.grid_changed_);
  } while (get_state() == dispatch_state::running && instruction_count == instruction_limit &&
           suspended_waves.empty() && !groups_.empty());

  const dispatch_state final_state = get_state();
  if (final_state != dispatch_state::done) end_cycle_ = std::max(end_cycle_, events.now());
  if (end_cycle_ > events.now()) delay = events.get_delay_until(end_cycle_);
  fault_is_reported_ = final_state == dispatch_state::faulted;
  if (pending_access_count == 0 && events.is_between_events()) code_.erase(code_.begin(), code_.end() - 1);
  return final_state;
}

dispatch_state timed_grid::get_state() const {
  if (faulted_wave_ != nullptr) return dispatch_state::faulted;
  if (groups_.empty()) return iterator_.is_finished() ? dispatch_state::done : dispatch_state::running;
  if (schedule_event_.is_scheduled()) return dispatch_state::running;
  const auto can_run = [](const timed_wave* wave) { return wave != nullptr && wave->get_state() == wave_state::ready; };
  const auto has_runnable_wave = [&](const timed_group* group) { return std::ranges::any_of(group->waves, can_run); };
  return std::ranges::any_of(groups_, has_runnable_wave) ? dispatch_state::running : dispatch_state::halted;
}

void timed_grid::wake_suspended_waves() {
  for (timed_wave* wave : suspended_waves) context_.events.schedule(*wave, wave->next_issue_cycle);
  suspended_waves.clear();
  if (!candidate_units_.empty() && !iterator_.is_finished()) context_.events.schedule(schedule_event_, 0);
}

void timed_grid::wake_stopped_waves() {
  for (const timed_group* group : groups_) {
    for (timed_wave* wave : group->waves) {
      if (wave != nullptr && (wave->get_state() != wave_state::ready || wave->is_drained))
        context_.events.schedule(*wave, wave->next_issue_cycle);
    }
  }
}

dispatch_state timed_grid::preempt(sc_core::sc_time& delay) {
  if (faulted_wave_ != nullptr) return dispatch_state::faulted;
  if (!std::exchange(is_draining, true)) {
    instruction_limit = max_instruction_limit;
    is_paused = false;
    wake_suspended_waves();
    wake_stopped_waves();
  }
  const auto has_drained = [](const timed_wave* wave) { return wave->is_drained && !wave->is_scheduled(); };
  if (!std::ranges::all_of(collect_waves(), has_drained)) {
    delay += context_.events.clock.to_time(drain_poll_cycles);
    sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
    return dispatch_state::running;
  }
  is_draining = false;
  is_paused = true;
  save_workgroups();
  return dispatch_state::waiting;
}

void timed_grid::save_workgroups() {
  for (timed_group* group : std::exchange(groups_, {})) {
    workgroup& allocation = *group->allocation;
    const unsigned unit_index = group->unit_index;
    allocation.unit->timing->release_workgroup(*group);
    iterator_.save(allocation);
    for (const auto& grid : core_.grids_) grid->enqueue_unit(unit_index);
  }
}

void timed_grid::on_wave_faulted(timed_wave& wave, const wave_fault& fault) {
  faulted_wave_ = &wave;
  fault_ = fault;
  is_paused = true;
  core_.grid_changed_.notify();
}

/// Writes back the L2, so that the host can read what the waves of a stopped queue have written.
void timed_grid::pause() {
  is_paused = true;
  core_.l2_.write_back_all();
}

void timed_grid::kill() {
  is_killed = true;
  is_paused = false;
  if (groups_.empty()) return;
  wake_suspended_waves();
  wake_stopped_waves();
  core_.l2_.write_back_all();
}

/// The faulted wave is first.
std::vector<const timed_wave*> timed_grid::collect_waves() const {
  std::vector<const timed_wave*> result;
  for (const timed_group* group : groups_) std::ranges::remove_copy(group->waves, std::back_inserter(result), nullptr);
  if (const auto faulted = std::ranges::find(result, faulted_wave_); faulted != result.end())
    std::rotate(result.begin(), faulted, faulted + 1);
  return result;
}

// Work-groups

void timed_grid::enqueue_unit(unsigned unit) {
  if (is_killed || !has_started_ || iterator_.is_finished()) return;
  if (!is_candidate_[unit]) candidate_units_.push(unit);
  is_candidate_[unit] = true;
  context_.events.schedule(schedule_event_, core_.launch_resource_.get_free_cycle());
}

/// Each die starts one wave in a cycle.
void timed_grid::schedule_workgroups() {
  event_queue& events = context_.events;
  while (!is_paused && !is_killed && !is_draining && !candidate_units_.empty() && !iterator_.is_finished() &&
         iterator_.has_free_scratch()) {
    if (core_.launch_resource_.get_free_cycle() > events.now())
      return events.schedule(schedule_event_, core_.launch_resource_.get_free_cycle());
    const unsigned unit = candidate_units_.pop();
    workgroup* const allocation = iterator_.start_next_workgroup(std::span(core_.resources_.units).subspan(unit, 1), 0);
    is_candidate_[unit] = allocation != nullptr;
    if (allocation == nullptr) continue;
    candidate_units_.push(unit);
    const cycle start_cycle =
        core_.launch_resource_.reserve(events.now(), 1.0 * allocation->resources.wave_count / context_.config.dies);
    groups_.push_back(&allocation->unit->timing->launch_workgroup(*this, *allocation, start_cycle));
  }
}

void timed_grid::on_group_ended(timed_group& group) {
  end_cycle_ = std::max(end_cycle_, group.last_arrival);
  groups_.erase(std::ranges::find(groups_, &group));
  iterator_.retire(*group.allocation);
  ++completed_group_count_;
  for (const auto& grid : core_.grids_) grid->enqueue_unit(group.unit_index);
  if (!groups_.empty()) return;
  if (is_killed) core_.l2_.write_back_all();
  std::erase(context_.reset_dispatches, dispatch_id);
  if (iterator_.is_finished()) core_.grid_changed_.notify();
}

}  // namespace wave64
