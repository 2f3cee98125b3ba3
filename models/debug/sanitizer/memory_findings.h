// Messages for memory findings.
#pragma once

#include <fmt/core.h>

#include <wave64/models/debug/finding.h>

namespace wave64 {

inline std::string describe_access(lane_command command, u64 bytes) {
  constexpr std::array names{"a read of", "a write of", "an atomic on"};
  return fmt::format("{} {} byte{}", names.at(static_cast<std::size_t>(command)), bytes, bytes == 1 ? "" : "s");
}

inline finding make_out_of_bounds_finding(lane_command command, unsigned lane, u64 bytes, i64 offset,
                                          std::string_view name, u64 size) {
  return {finding_kind::out_of_bounds,
          fmt::format("{} at byte {} of {}, which has {} bytes", describe_access(command, bytes), offset, name, size),
          lane};
}

inline finding make_uninitialised_finding(lane_command command, unsigned lane, u64 bytes, u64 offset,
                                          std::string_view name) {
  return {finding_kind::uninitialised_read,
          fmt::format("{} at byte {} of {}, which was never written", describe_access(command, bytes), offset, name),
          lane};
}

}  // namespace wave64
