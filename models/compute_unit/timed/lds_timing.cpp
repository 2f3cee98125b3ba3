#include <algorithm>

#include <wave64/models/compute_unit/timed/lds_timing.h>

namespace wave64 {

lds_timing::lds_timing(timed_resources& shared_resources, lane_target& storage)
    : resources(shared_resources),
      requests("timed_requests", resources.context, *this),
      storage_(storage),
      banks_(resources.context, resource::lds, resources.unit_count) {}

/// The LDS executes requests in order and only its compute unit accesses it, so the data is transferred immediately.
cycle lds_timing::on_request(const lane_arrival& arrival) {
  sc_core::sc_time atomic_delay;
  storage_.serve(*arrival.payload, *arrival.lanes, atomic_delay);
  return reserve_banks(*arrival.lanes, arrival.lanes->mask, arrival.arrival_cycle, atomic_delay);
}

cycle lds_timing::reserve_banks(const lane_request& request, lane_mask lanes, cycle at_cycle,
                                const sc_core::sc_time& atomic_delay) {
  if (lanes == 0) return at_cycle;
  timed_context& context = resources.context;
  const timing_config& config = context.config;
  const bank_passes passes = resources.banks.get_passes(request, lanes);
  const double pass_cycles =
      request.command == lane_command::atomic ? config.atomic_cycles : 128.0 / config.lds_bytes_per_cycle;
  const double busy_cycles = atomic_delay != sc_core::SC_ZERO_TIME
                                 ? static_cast<double>(context.events.clock.to_cycles(atomic_delay))
                                 : passes.actual * pass_cycles;
  ++context.counts.lds_accesses;
  context.counts.lds_conflicts += passes.actual - passes.without_conflicts;
  // `lds_latency` includes the two passes of a conflict-free dword access.
  return std::max(at_cycle, banks_.reserve(context.events.now(), busy_cycles)) + config.lds_latency +
         static_cast<cycle>(std::max(busy_cycles - 2 * pass_cycles, 0.0));
}

}  // namespace wave64
