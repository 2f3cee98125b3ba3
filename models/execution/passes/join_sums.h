// Compiled code computes nearly every address with an add and an add with carry. One joined micro-op takes half the
// time.
#pragma once

#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64::isa {

/// The handlers of the instructions that compute addresses, and of their compositions.
struct sum_table {
  path_handlers low;
  path_handlers high;
  path_handlers wide;              ///< Source 0, 64 bits, plus the dword pair in sources 1 and 2
  path_handlers wide_and_narrow;   ///< The same, with no high dword
  path_handlers split_and_narrow;  ///< Source 0 plus the dword pair in sources 1 and 2
  path_handlers signed_right;
  path_handlers wide_left;
  path_handlers offset;   ///< Source 0, extended to 64 bits and shifted left; see `encode_index_immediate`
  path_handlers indexed;  ///< Source 0, 64 bits, plus that offset of source 1
};

constexpr u32 encode_index_immediate(u32 shift, bool is_signed) { return shift | (is_signed ? 32 : 0); }

extern const sum_table sums;

void join_sums(basic_block& code, vector_path path);

/// Joins the extension of a 32-bit index with its shift, and both with the joined sum that uses them.
void join_indices(basic_block& code, vector_path path);

}  // namespace wave64::isa
