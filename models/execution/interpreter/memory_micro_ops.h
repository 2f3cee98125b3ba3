// The three micro-ops of a vector memory instruction: build the request, access memory, write back.
#pragma once

#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

// Building the request. Its first micro-op copies the header from `decoded_instruction::access`.

/// The definition's access, with the instruction's cache bits and MODE's denormal rules.
lane_access get_lane_access(const micro_op_builder& builder);

/// Each lane's address is `pointers`, 64 bits, plus `offset`.
void add_pointer_address(micro_op_builder& builder, source pointers, i32 offset);
/// `base`, 64 bits, plus the zero-extended `offsets`, plus `offset`.
void add_base_address(micro_op_builder& builder, source offsets, source base, i32 offset);
/// A group or scratch address: the sum of all three, modulo 2^32.
void add_segment_address(micro_op_builder& builder, source offsets, source scalar, i32 offset);

void add_write_data(micro_op_builder& builder, source data, unsigned dword_count, unsigned first_dword = 0);
/// The data of a store or an atomic whose only data operand is source 1.
void add_instruction_data(micro_op_builder& builder);

void add_access(micro_op_builder& builder);
/// For a read that cannot fault, ahead of an access that can.
void add_lds_access(micro_op_builder& builder);

/// Writes the loaded data to `to`, extended or merged as the definition specifies.
void add_write_back(micro_op_builder& builder, slot to, unsigned dword_count);
/// For loads whose destination is the LDS, at `(m0 & m0_mask) + offset + 4 * lane`.
void add_lds_write_back(micro_op_builder& builder, u32 m0_mask, i32 offset);
/// An LDS access of one dword for each lane at those addresses.
void add_lane_id_address(micro_op_builder& builder, lane_command command, u32 m0_mask, i32 offset);

// For handlers

inline lane_request& begin_request(wave& w, const micro_op& op) {
  lane_request& request = *w.request;
  static_cast<lane_access&>(request) = op.origin->access;
  static_cast<segment_layout&>(request) = w.identity.segments;
  request.origin.pc = op.origin->pc;
  request.mask = w.exec();
  return request;
}

void retry_failed_lanes(wave& w);
/// Records the first failed lane of the request as the wave's fault.
void record_fault(wave& w);

/// Returns false if a lane failed. The request is then saved in `wave::pending_retry`.
inline bool perform_request(wave& w) {
  lane_request& request = *w.request;
  if (w.pending_retry) [[unlikely]] {
    retry_failed_lanes(w);
  } else if (request.mask != 0) [[likely]] {
    w.host->access_lanes();
  } else {
    return true;
  }
  if (request.failed == 0) [[likely]] {
    return true;
  }
  record_fault(w);
  w.pending_retry = request;
  return false;
}

}  // namespace wave64::isa
