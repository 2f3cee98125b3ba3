#include <wave64/models/compute_unit/scalar_unit.h>
#include <wave64/models/compute_unit/timed/scalar_unit_timing.h>

namespace wave64 {

scalar_unit::scalar_unit(const sc_core::sc_module_name& name, timed_resources* timed)
    : sc_module(name), timing(timed != nullptr ? std::make_unique<scalar_unit_timing>(*timed, *this) : nullptr) {}

scalar_unit::~scalar_unit() = default;

lane_status scalar_unit::access(address_space_id space, u64 address, std::span<std::byte> bytes, access_kind kind,
                                sc_core::sc_time& delay) {
  return kind == access_kind::write ? memory->write(space, address, bytes, delay, kind)
                                    : memory->read(space, address, bytes, delay, kind);
}

cached_dmi_region scalar_unit::get_dmi_region(address_space_id space, u64 address) {
  return memory->get_cached_dmi_region(space, address, access_kind::read);
}

}  // namespace wave64
