// The caches and the dispatcher of approximately timed mode. They exist in that mode only.
#pragma once

#include <list>

#include <wave64/models/compute_unit/code_registry.h>
#include <wave64/models/compute_unit/timed/timed_resources.h>
#include <wave64/models/dispatch/dispatcher.h>
#include <wave64/models/dispatch/shader_resources.h>
#include <wave64/models/memory/cache/l1_cache.h>
#include <wave64/models/memory/cache/timed_dma.h>

namespace wave64 {

class timed_grid;

class timed_core : public sc_core::sc_module {
public:
  timed_core(const sc_core::sc_module_name& name, timed_context& context, shader_resources& resources);
  ~timed_core() override;

  std::unique_ptr<dispatch> start(const kernel_launch& launch, u32 dispatch_id);
  void invalidate_code();
  /// Writes back and invalidates the caches as `order` and `scope` require. It waits, so call it from an SC_THREAD.
  void fence(memory_order order, memory_scope scope, sc_core::sc_time& delay);
  void reset();

  dma_port& get_dma_port() { return dma_; }
  lane_target_socket& add_lane_port(unsigned unit);
  void add_observer(timing_observer& observer);
  /// Applies the caches to a debug access that the platform's memory has just served.
  void merge_cached_debug_data(bool is_write, u64 address, std::span<std::byte> bytes);

private:
  friend class timed_grid;

  /// The caches of one compute unit.
  struct unit_caches : sc_core::sc_module {
    unit_caches(const sc_core::sc_module_name& name, timed_core& core, unsigned unit_index, unsigned instance_count);

    l1_cache l1;
    l1_cache scalar_cache;
  };

  void invalidate_caches(memory_scope scope);

  shader_resources& resources_;
  timed_context& context_;
  l2_cache l2_;
  timed_dma dma_{context_, l2_};
  std::vector<std::unique_ptr<unit_caches>> caches_;
  shared_resource launch_resource_;
  code_registry<timed_code> code_;
  std::list<std::unique_ptr<timed_grid>> grids_;
  sc_core::sc_event grid_changed_;
  timing_signals reported_signals_;
};

}  // namespace wave64
