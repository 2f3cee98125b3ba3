// A transaction sequence that starts and ends with an idle unit, and its initial memory.
#pragma once

#include <wave64/rtl_cosim/testbench/unit_bench.h>

namespace wave64::cosim {

struct memory_word {
  u64 address = 0;
  u64 value = 0;
};

struct episode {
  bench_timing timing;
  std::vector<memory_word> memory;  ///< Unique addresses, indexed by `lane_op::word_index`
  std::vector<transaction> transactions;
  bool has_timing = true;  ///< False in a recording, whose `timing` and gaps are drawn when it is played
};

/// The value of the lane's 64-bit word after the lane.
inline u64 compute_new_word(const transaction& txn, const lane_op& lane, u64 word) {
  const u64 result = isa::compute_atomic(txn.op, txn.size, extract_subword(word, lane.address, txn.size), lane.data,
                                         lane.second_operand, txn.denormals);
  return insert_subword(word, lane.address, txn.size, result);
}

}  // namespace wave64::cosim
