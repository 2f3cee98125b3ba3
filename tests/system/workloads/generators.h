// A generator creates a workload's buffers and dispatches. Its kernel is kernels/NAME.cl.
#pragma once

#include <map>

#include <wave64/tests/system/workloads/job_writer.h>
#include <wave64/tests/system/workloads/workloads.h>

namespace wave64::test {

using generator_map = std::map<std::string, void (*)(job_writer&, workload_size)>;

const generator_map& get_tuned_generators();
const generator_map& get_untuned_generators();

inline u32 select_by_size(workload_size size, u32 small, u32 large) {
  return size == workload_size::small ? small : large;
}

/// For a count to which the work is proportional. The tenth size is rounded up to a multiple of `granularity`.
inline u32 scale_by_size(workload_size size, u32 small, u32 large, u32 granularity = 1) {
  return size == workload_size::tenth ? (large / 10 + granularity - 1) / granularity * granularity
                                      : select_by_size(size, small, large);
}

}  // namespace wave64::test
