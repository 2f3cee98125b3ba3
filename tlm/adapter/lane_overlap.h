// A store writes its elements in order, and each element in ascending lane order. These functions tell code that splits
// a store whether that order is observable. No SystemC dependency.
#pragma once

#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// Returns whether two elements of the active lanes share a byte. Lanes with equal addresses are ignored, since no
/// split separates them.
bool has_overlapping_elements(const lane_request& request);

}  // namespace wave64
