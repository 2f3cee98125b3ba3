// A byte-range memory interface for clients without lanes: atomic units, instruction fetch and the command processor.
#pragma once

#include <systemc>
#include <tlm>

#include <wave64/tlm/bus_extensions.h>
#include <wave64/tlm/lane_types.h>

namespace wave64 {

class linear_memory_if : public virtual sc_core::sc_interface {
public:
  /// Returns the DMI region that contains `address`. It is empty if the access would fault or the memory denies DMI;
  /// the status of `read` or `write` distinguishes the two. It is valid until the next call on this interface or
  /// `wait()`.
  virtual dmi_region get_dmi_region(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay) = 0;

  /// Returns a DMI region that the caller may cache. An implementation may always return an empty one.
  virtual cached_dmi_region get_cached_dmi_region(address_space_id /*space*/, u64 /*address*/, access_kind /*kind*/) {
    return {};
  }

  /// With `read_write`, a read and the following write form one atomic, and carry the bus lock. No other GPU's atomic
  /// or write executes between them. Both may call `wait()`.
  virtual lane_status read(address_space_id space, u64 address, array_view<std::byte> bytes, sc_core::sc_time& delay,
                           access_kind kind) = 0;
  virtual lane_status write(address_space_id space, u64 address, array_view<const std::byte> bytes,
                            sc_core::sc_time& delay, access_kind kind) = 0;
};

}  // namespace wave64
