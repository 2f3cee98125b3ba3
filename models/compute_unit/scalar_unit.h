// The scalar unit of a compute unit. It performs instruction fetches and scalar memory accesses for the SIMD units.
#pragma once

#include <memory>

#include <systemc>

#include <wave64/tlm/linear_memory.h>

namespace wave64 {

class scalar_unit_timing;
struct timed_resources;

class scalar_unit : public sc_core::sc_module {
public:
  sc_core::sc_port<linear_memory_if> memory{"memory"};
  /// The instruction cache's tags and the scalar cache's port. Null in loosely timed mode.
  const std::unique_ptr<scalar_unit_timing> timing;

  /// `timed` is null in loosely timed mode.
  scalar_unit(const sc_core::sc_module_name& name, timed_resources* timed);
  ~scalar_unit() override;

  /// A blocking fetch, load or store that bypasses the caches.
  lane_status access(address_space_id space, u64 address, std::span<std::byte> bytes, access_kind kind,
                     sc_core::sc_time& delay);
  /// The region around `address` from which scalar loads may read directly.
  cached_dmi_region get_dmi_region(address_space_id space, u64 address);
};

}  // namespace wave64
