// The interface of the LDS and L2 atomic units, implemented by the C++ model and by the RTL bridge.
#pragma once

#include <functional>
#include <memory>

#include <systemc>

#include <wave64/tlm/lane_socket.h>
#include <wave64/tlm/linear_memory.h>

namespace wave64 {

enum class atomic_unit_kind : u8 { lds, l2 };

/// Receives only single-element atomics with a non-empty mask and aligned addresses. LDS addresses are in range and
/// relative to the start of the compute unit's LDS. A unit applies colliding lanes in ascending order, writes the old
/// values to `read_data`, and marks as failed the lanes whose access to `memory` failed.
class atomic_unit : public sc_core::sc_module, public lane_target {
public:
  lane_target_socket requests{"requests", *this};
  sc_core::sc_port<linear_memory_if> memory{"memory"};

  /// If true, the unit may retain a reference to a payload, so it receives a pooled copy of each request.
  virtual bool may_acquire_payloads() const { return true; }

protected:
  explicit atomic_unit(const sc_core::sc_module_name& name) : sc_module(name) {}
};

/// Called at elaboration, once for each compute unit's LDS and once for the L2.
using atomic_unit_factory = std::function<std::unique_ptr<atomic_unit>(const char* name, atomic_unit_kind)>;

/// Creates the C++ model of the unit.
std::unique_ptr<atomic_unit> make_model_atomic_unit(const char* name, atomic_unit_kind kind);

}  // namespace wave64
