#include <wave64/models/compute_unit/compute_unit.h>
#include <wave64/models/compute_unit/timed/compute_unit_timing.h>
#include <wave64/models/compute_unit/timed/global_memory_pipeline_timing.h>
#include <wave64/models/compute_unit/timed/simd_unit_timing.h>

namespace wave64 {
namespace {

constexpr cycle launch_jitter = 4096;

}  // namespace

compute_unit_timing::compute_unit_timing(timed_resources& shared_resources, compute_unit& unit, unsigned unit_index)
    : resources(shared_resources),
      to_lds("to_lds", resources.context.events, resources.responses),
      to_pipeline("to_pipeline", resources.context.events, resources.responses),
      context_(resources.context),
      unit_index_(unit_index),
      waves_(context_.arena.memory),
      groups_(context_.arena.memory) {
  to_lds.socket.bind(unit.local_data_share.timing->requests.get_socket());
  to_pipeline.socket.bind(unit.pipeline.timing->add_target_port("memory_requests"));
}

timed_group& compute_unit_timing::launch_workgroup(running_grid& grid, workgroup& allocation, cycle at_cycle) {
  timed_group& group = groups_.acquire() = {.allocation = &allocation, .unit_index = unit_index_};
  for (unsigned n = 0; n < allocation.resources.wave_count; ++n) {
    if (allocation.slots[n].state == wave_state::ended) continue;
    timed_wave& wave = *(group.waves[n] = &waves_.acquire());
    if (wave.slot == ~0U) wave.slot = slot_count_++;
    wave.grid = &grid;
    wave.group = &group;
    wave.index = n;
    wave.registers = allocation.slots[n].registers.get();
    simd_unit& simd = allocation.unit->get_simd(allocation.slots[n].simd);
    simd.timing->start_wave(wave, at_cycle + context_.draw_jitter(launch_jitter));
  }
  context_.signals.resident_waves += allocation.live_wave_count;
  return group;
}

void compute_unit_timing::stop_wave(timed_wave& wave, wave_state state) {
  timed_group& group = *wave.group;
  group.allocation->stop_wave(wave.index, state);
  if (state == wave_state::halted) return;
  group.last_arrival = std::max(group.last_arrival, wave.next_issue_cycle);
  if (wave.grid->is_killed || !group.allocation->try_release_barrier()) return;
  for (timed_wave* released : group.waves) {
    if (released != nullptr) context_.events.schedule(*released, group.last_arrival);
  }
}

/// The wave's members stay readable until the next launch.
void compute_unit_timing::release_wave(timed_wave& wave) {
  context_.counts.wave_cycles += wave.next_issue_cycle - wave.start_cycle;
  --context_.signals.resident_waves;
  if (!context_.observers.empty()) {
    context_.notify(&timing_observer::wave_ended,
                    make_wave_span(wave, wave.start_cycle, wave.next_issue_cycle, wave.registers->pc));
  }
  wave.group->waves[wave.index] = nullptr;
  waves_.release(wave);
}

void compute_unit_timing::release_workgroup(timed_group& group) {
  for (timed_wave* wave : group.waves) {
    if (wave != nullptr) release_wave(*wave);
  }
  groups_.release(group);
}

void compute_unit_timing::end_wave(timed_wave& wave) {
  timed_group& group = *wave.group;
  release_wave(wave);
  stop_wave(wave, wave_state::ended);
  if (group.allocation->live_wave_count != 0) return;
  wave.grid->on_group_ended(group);
  groups_.release(group);
}

wave_span compute_unit_timing::make_wave_span(const timed_wave& wave, cycle start_cycle, cycle end_cycle,
                                              u64 pc) const {
  return {context_.events.clock.get_time_of(start_cycle),
          context_.events.clock.get_time_of(end_cycle),
          unit_index_,
          wave.slot,
          {pc, wave.grid->dispatch_id, wave.group->allocation->first_wave + wave.index}};
}

}  // namespace wave64
