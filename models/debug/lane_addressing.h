// The segment and address of each lane of a request, with flat addresses resolved.
#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64 {

inline segment get_segment(const lane_request& request, unsigned lane) {
  if (request.space != segment::flat) return request.space;
  const u64 high = request.addresses[lane] >> 32;
  if (high == request.group_aperture) return segment::group;
  return high == request.scratch_aperture ? segment::scratch : segment::global;
}

/// The address of one of a lane's elements, in `space`, which is the lane's segment.
inline u64 get_element_address(const lane_request& request, segment space, unsigned lane, unsigned element) {
  const u64 address = request.addresses[lane] + static_cast<u64>(i64{request.element_stride} * element);
  return space == segment::global ? address : static_cast<u32>(address);
}

}  // namespace wave64
