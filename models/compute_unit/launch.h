// The parameters of a kernel launch, and the faults and snapshots that a dispatch reports.
#pragma once

#include <array>
#include <functional>
#include <string>
#include <vector>

#include <wave64/tlm/linear_memory.h>

namespace wave64 {

/// LLVM's AMDHSA kernel descriptor, in its memory layout.
struct kernel_descriptor {
  u32 group_segment_fixed_size = 0;
  u32 private_segment_fixed_size = 0;
  u32 kernarg_size = 0;
  u32 reserved0 = 0;
  i64 entry_offset = 0;  ///< From the descriptor to the first instruction
  std::array<u32, 5> reserved1{};
  u32 rsrc3 = 0;
  u32 rsrc1 = 0;
  u32 rsrc2 = 0;
  u16 code_properties = 0;
  u16 kernarg_preload = 0;
  u32 reserved2 = 0;
};
static_assert(sizeof(kernel_descriptor) == 64);

/// Flat addresses in the 4 GiB from these bases access the LDS and scratch.
inline constexpr u64 default_group_aperture = u64{1} << 48;
inline constexpr u64 default_scratch_aperture = u64{2} << 48;

/// Identifies one wave of a dispatch, and gives its PC.
struct wave_location {
  std::array<u32, 3> workgroup{};
  u32 wave = 0;  ///< The index in the work-group
  u64 pc = 0;
};

struct kernel_launch {
  address_space_id address_space = 0;
  kernel_descriptor descriptor;
  u64 descriptor_address = 0;

  // From the AQL packet. Sizes count work-items, and unused dimensions are 1.
  std::array<u32, 3> grid{1, 1, 1};
  std::array<u32, 3> workgroup{1, 1, 1};
  u32 group_segment_size = 0;
  u32 private_segment_size = 0;
  u64 kernarg_address = 0;
  u64 packet_address = 0;
  u64 packet_id = 0;
  /// The user SGPRs of a PM4 dispatch, whose descriptor enables none.
  std::array<u32, 16> user_data{};

  // From the queue.
  u64 queue_address = 0;
  u32 doorbell_id = 0;
  u64 group_aperture = default_group_aperture;
  u64 scratch_aperture = default_scratch_aperture;
  /// Scratch memory for all the waves of this dispatch that are resident at once. No other dispatch uses it meanwhile.
  u64 scratch_address = 0;
  u64 scratch_size = 0;
  u64 trap_handler = 0;  ///< Without one, `s_trap` faults
  u64 trap_memory = 0;
  u64 clock_offset_ns = 0;  ///< Added to what `s_memrealtime` reads

  /// Called for `s_sendmsg sendmsg(MSG_INTERRUPT)` with M0.
  std::function<void(u32 m0)> on_interrupt;

  /// Scratch for one wave. The hardware allocates it in units of 1 KiB.
  u64 scratch_per_wave() const { return (u64{private_segment_size} * wave_size + 1023) / 1024 * 1024; }
};

enum class fault_kind : u8 {
  memory,                   ///< A data access or an instruction fetch failed
  illegal_instruction,      ///< The target has no such instruction, or it uses an unallocated register
  unsupported_instruction,  ///< The hardware implements it and the model does not: graphics, GDS, sparse MFMA
  trap,                     ///< `s_trap` without a trap handler
};

struct wave_fault {
  fault_kind kind = fault_kind::memory;
  wave_location location;
  std::array<u32, 2> instruction{};  ///< For isa::disassemble. Zero if the fetch failed
  // For memory faults: the lowest lane that failed. Scalar accesses and fetches give lane 0.
  unsigned lane = 0;
  u64 address = 0;
  access_kind access = access_kind::read;
  lane_status status = lane_status::ok;
};

/// A copy of one resident wave's state.
struct wave_snapshot {
  wave_location location;
  std::array<u32, 2> instruction{};  ///< At the PC, or zero if it has not been fetched
  std::array<u32, 128> scalars{};    ///< By operand number: SGPRs, VCC at 106, M0 at 124, EXEC at 126
  bool scc = false;
  u32 mode = 0;
  std::vector<lane_dwords> vectors;
};

}  // namespace wave64
