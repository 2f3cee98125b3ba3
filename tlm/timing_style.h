#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// Loosely timed, with blocking calls, or approximately timed, with the four-phase protocol and caches that hold data.
enum class timing_style : u8 { loose, approximate };

}  // namespace wave64
