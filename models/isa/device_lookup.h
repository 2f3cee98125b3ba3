#pragma once

#include <wave64/models/config/device.h>
#include <wave64/models/isa/target.h>

namespace wave64::isa {

constexpr const device_description& get_device(target t) { return device_table[static_cast<std::size_t>(t)]; }

}  // namespace wave64::isa
