// Coalesces the lanes of a request into cache lines, and copies data between lanes and lines.
#pragma once

#include <wave64/models/memory/cache/line_request.h>

namespace wave64 {

/// Sets `accesses` to the lines that `lanes` access, ordered by first lane.
void coalesce(const lane_request& request, lane_mask lanes, std::vector<line_access>& accesses);

void load_from_line(lane_request& request, const line_access& access, const line_data& line);
/// Returns the mask of the bytes written.
byte_mask store_to_line(const lane_request& request, const line_access& access, line_data& line);
byte_mask get_accessed_bytes(const lane_request& request, const line_access& access);

}  // namespace wave64
