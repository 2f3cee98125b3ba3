#pragma once

#include <string>

#include <fmt/core.h>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// "1 wave", "2 waves"
inline std::string format_plural(u64 count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

}  // namespace wave64
