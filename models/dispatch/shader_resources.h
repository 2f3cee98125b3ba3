// The resources that all dispatches share, in both timing styles.
#pragma once

#include <memory>
#include <vector>

#include <wave64/models/compute_unit/compute_unit.h>
#include <wave64/tlm/lane_adapter.h>

namespace wave64 {

/// Caps a slice's `max_instructions`, so that adding it to an instruction count cannot overflow.
inline constexpr u64 max_instruction_limit = u64{1} << 62;

struct shader_resources {
  cu_config config;
  const clock_domain& clock;
  lane_adapter& port;
  std::vector<std::unique_ptr<compute_unit>> units;
};

}  // namespace wave64
