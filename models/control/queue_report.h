// A queue's status report: its counters and its stop reason.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <wave64/models/control/registers.h>
#include <wave64/models/dispatch/dispatcher.h>
#include <wave64/models/isa/target.h>

namespace wave64 {

/// Totals since the queue was enabled, including the running dispatch.
struct queue_counters {
  execution_counts execution;
  u64 workgroups = 0;
  u64 packets = 0;
  u64 dma_bytes = 0;
};

struct queue_stop {
  u32 cause = WAVE64_STOP_NONE;  ///< One of WAVE64_STOP_...
  u64 packet_index = 0;
  u64 kernel_object = 0;  ///< The kernel descriptor's address, if the packet is a dispatch
  bool has_wave = false;
  /// If `has_wave`, the location and instruction are those of the faulting wave, or else of the next wave to run. If
  /// `status` is not `ok`, the address and access kind describe the failed access, whether a wave or the queue issued
  /// it.
  wave_fault fault;
  address_space_id address_space = 0;  ///< Of the failed access, or else of the queue
  /// The first dword of the PM4 or SDMA packet at which the queue stopped.
  std::optional<u32> pm4_header;
  std::optional<u32> dma_header;
};

/// Whether the access failed before translation: it is misaligned, or its address has more than 48 bits.
bool is_aperture_violation(const wave_fault& fault);

/// Returns the description of `cause`, such as "the work-group is too large".
std::string_view describe_stop_cause(u32 cause);

/// Formats one line with the cause and, if applicable, the opcode, access, address, lane, PC, instruction and wave.
std::string describe(const queue_stop& stop, isa::target target);

}  // namespace wave64
