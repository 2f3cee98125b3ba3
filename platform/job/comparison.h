// Compares a buffer with its `expect`.
#pragma once

#include <wave64/platform/job/job_buffer.h>

namespace wave64 {

struct comparison_result {
  u64 mismatch_count = 0;
  std::string first_mismatch;  ///< "element 3 is 1.5, expected 2"
};

/// Bit for bit, or within the buffer's tolerance. With a tolerance, any NaN matches any other, and an infinity only
/// itself.
comparison_result compare_with_expected(const job_buffer& buffer, std::span<const std::byte> result);

}  // namespace wave64
