// Builds the fault record and the snapshot of a wave.
#pragma once

#include <wave64/models/compute_unit/launch.h>
#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64 {

/// `w` has stopped with an event that is a fault.
inline wave_fault make_wave_fault(const isa::wave& w, const wave_location& location) {
  using enum isa::wave_event;
  if (w.event == memory_fault) {
    return {fault_kind::memory, location,       w.faulting_instruction, w.fault.lane,
            w.fault.address,    w.fault.access, w.fault.status};
  }
  const fault_kind kind = w.event == unsupported_instruction ? fault_kind::unsupported_instruction
                          : w.event == trapped               ? fault_kind::trap
                                                             : fault_kind::illegal_instruction;
  return {kind, location, w.faulting_instruction};
}

/// `next_instruction` is the instruction at the PC, if that is known.
inline wave_snapshot take_snapshot(isa::wave& w, const wave_location& location, const isa::code_cache_options& options,
                                   std::array<u32, 2> next_instruction) {
  return {location,
          w.event >= isa::wave_event::halted ? w.faulting_instruction : next_instruction,
          w.scalar<std::array<u32, 128>>(0),
          w.scc,
          w.mode.bits,
          {&w.vector(0), &w.vector(0) + options.vector_register_count + options.accumulator_register_count}};
}

}  // namespace wave64
