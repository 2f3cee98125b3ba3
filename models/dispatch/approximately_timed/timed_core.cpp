#include <utility>

#include <wave64/models/compute_unit/timed/global_memory_pipeline_timing.h>
#include <wave64/models/compute_unit/timed/scalar_unit_timing.h>
#include <wave64/models/dispatch/approximately_timed/timed_grid.h>

namespace wave64 {

timed_core::unit_caches::unit_caches(const sc_core::sc_module_name& name, timed_core& core, unsigned unit_index,
                                     unsigned instance_count)
    : sc_module(name),
      l1("l1", core.context_, cache_level::l1, instance_count, core.l2_, unit_index % core.context_.config.dies),
      scalar_cache("scalar_cache", core.context_, cache_level::scalar, instance_count, core.l2_,
                   unit_index % core.context_.config.dies) {
  const compute_unit& unit = *core.resources_.units[unit_index];
  unit.scalars.timing->to_cache.socket.bind(scalar_cache.requests.get_socket());
  unit.pipeline.timing->to_cache.socket.bind(l1.requests.get_socket());
}

timed_core::timed_core(const sc_core::sc_module_name& name, timed_context& context, shader_resources& resources)
    : sc_module(name),
      resources_(resources),
      context_(context),
      l2_("l2", context_, resources.port, resources.config.make_atomic_unit),
      launch_resource_(context_, resource::dispatcher, 1) {
  const auto instance_count = static_cast<unsigned>(resources.units.size());
  for (unsigned n = 0; n < instance_count; ++n) {
    caches_.push_back(std::make_unique<unit_caches>(("cu" + std::to_string(n)).c_str(), *this, n, instance_count));
  }
}

timed_core::~timed_core() = default;

lane_target_socket& timed_core::add_lane_port(unsigned unit) {
  return resources_.units.at(unit)->pipeline.timing->add_target_port(sc_core::sc_gen_unique_name("lane_port"));
}

void timed_core::add_observer(timing_observer& observer) {
  context_.observers.push_back(&observer);
  context_.events.on_cycle_end = [this] {
    context_.signals.l1_misses = static_cast<u32>(context_.counts.misses[cache_level::l1]);
    context_.signals.l2_misses = static_cast<u32>(context_.counts.misses[cache_level::l2]);
    if (std::exchange(reported_signals_, context_.signals) == context_.signals) return;
    context_.notify(&timing_observer::signals_changed, sc_core::sc_time_stamp(), reported_signals_);
  };
}

// Dispatches

std::unique_ptr<dispatch> timed_core::start(const kernel_launch& launch, u32 dispatch_id) {
  std::erase_if(grids_, [](const auto& grid) { return grid->is_destroyable(); });
  // Regardless of its fences, a kernel must not read stale constants or arguments.
  for (const auto& caches : caches_) caches->scalar_cache.invalidate();
  return grids_.emplace_back(std::make_unique<timed_grid>(*this, launch, dispatch_id))->create_handle();
}

void timed_core::invalidate_code() {
  // Code is decoded from memory, and a kernel may have written it.
  l2_.write_back_all();
  code_.invalidate();
  for (const auto& unit : resources_.units) unit->scalars.timing->invalidate_instruction_cache();
  for (const auto& grid : grids_) grid->reload_code();
}

// Coherence

void timed_core::fence(memory_order order, memory_scope scope, sc_core::sc_time& delay) {
  if (scope < memory_scope::agent) return;
  sc_core::wait(std::exchange(delay, sc_core::SC_ZERO_TIME));
  if (releases(order) && l2_.is_inside_scope(scope)) {
    struct fence_receiver final : line_receiver {
      line_request* request = nullptr;
      bool is_received = false;
      void receive(line_request& response) override {
        request = &response;
        is_received = true;
      }
    } receiver;
    l2_.write_back_all();
    l2_.fence_stores(receiver);
    context_.events.block_until(receiver.is_received);
    delay = context_.events.get_delay_until(receiver.request->timestamp);
    l2_.requests.release(*receiver.request);
  }
  if (acquires(order)) invalidate_caches(scope);
}

void timed_core::invalidate_caches(memory_scope scope) {
  for (const auto& caches : caches_) {
    caches->l1.invalidate();
    caches->scalar_cache.invalidate();
  }
  for (unsigned die = 0; die < context_.config.dies && l2_.is_inside_scope(scope); ++die) l2_.invalidate(die);
}

void timed_core::reset() {
  invalidate_caches(memory_scope::system);
  l2_.reset();
  context_.reset_dispatches.clear();
  for (const auto& grid : grids_) {
    if (grid->has_waves()) context_.reset_dispatches.push_back(grid->dispatch_id);
  }
}

void timed_core::merge_cached_debug_data(bool is_write, u64 address, std::span<std::byte> bytes) {
  while (!bytes.empty()) {
    const auto offset = static_cast<unsigned>(address % line_bytes);
    const std::span slice = bytes.first(std::min<u64>(bytes.size(), line_bytes - offset));
    line_data line{};
    std::ranges::copy(slice, &line[offset]);
    if (is_write) {
      const byte_mask write_mask = lowest_lanes(static_cast<unsigned>(slice.size())) << offset;
      l2_.overwrite(address - offset, line, write_mask);
      for (const auto& caches : caches_) {
        caches->l1.overwrite(address - offset, line, write_mask);
        caches->scalar_cache.overwrite(address - offset, line, write_mask);
      }
    } else {
      l2_.read_dirty_bytes(address - offset, line);
      std::copy_n(&line[offset], slice.size(), slice.begin());
    }
    address += slice.size();
    bytes = bytes.subspan(slice.size());
  }
}

}  // namespace wave64
