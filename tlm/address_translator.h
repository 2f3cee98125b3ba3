// The interface through which the lane adapter uses an MMU.
#pragma once

#include <systemc>

#include <wave64/tlm/linear_memory.h>

namespace wave64 {

/// A range of virtual addresses that is contiguous in the platform's memory and has one set of permissions.
struct translation {
  lane_status status = lane_status::unmapped;
  u64 first = 0;
  u64 size = 0;
  u64 physical = 0;  ///< The physical address of `first`
  bool uncached = false;
};

class address_translator {
public:
  virtual ~address_translator() = default;
  virtual translation translate(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay) = 0;
};

}  // namespace wave64
