// Lists the resident waves through the GPU's debug registers.
#pragma once

#include <wave64/platform/machine.h>

namespace wave64 {

/// Running queues remain halted afterwards.
std::vector<wave_location> halt_and_list_waves(machine& host);

}  // namespace wave64
