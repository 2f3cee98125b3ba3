// Runs the L2 atomic unit on one cache line at a time.
#pragma once

#include <wave64/models/memory/atomic_filter.h>
#include <wave64/models/memory/cache/line_request.h>

namespace wave64 {

class line_atomics : private linear_memory_if {
public:
  line_atomics(timed_context& context, linear_memory_if& memory, const atomic_unit_factory& make_atomic_unit);

  /// Applies the request's lanes to `cached`, or to memory if `cached` is null. Returns the latency in cycles, which is
  /// the unit's annotated delay if that is non-zero, as for RTL.
  cycle execute(line_request& request, line_data* cached);

private:
  dmi_region get_dmi_region(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay) override;
  lane_status read(address_space_id space, u64 address, array_view<std::byte> bytes, sc_core::sc_time& delay,
                   access_kind kind) override;
  lane_status write(address_space_id space, u64 address, array_view<const std::byte> bytes, sc_core::sc_time& delay,
                    access_kind kind) override;

  timed_context& context_;
  linear_memory_if& memory_;
  dmi_region line_;
  atomic_filter gate_;
};

}  // namespace wave64
