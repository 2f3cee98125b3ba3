// Random OpenCL C kernels without undefined behaviour or races, written against random_prelude.cl.
#pragma once

#include <string>

#include <wave64/tlm/lane_types.h>

namespace wave64::test {

/// In 64-bit slots. A kernel's output is some results for each work-item, then its atomic counters: the global ones,
/// and each work-group's from the LDS.
namespace random_layout {
inline constexpr unsigned workgroup_count = 2, workgroup_size = 80, item_count = workgroup_count * workgroup_size;
inline constexpr unsigned input_slot_count = 1024;
inline constexpr unsigned results_per_item = 8, counter_count = 32;
inline constexpr unsigned output_slot_count = item_count * results_per_item + (1 + workgroup_count) * counter_count;
}  // namespace random_layout

/// The kernel `k<seed>` and the functions that it calls. It writes the `index`th partition of the output buffer.
std::string generate_random_kernel(u64 seed, std::size_t index, bool has_half);

}  // namespace wave64::test
