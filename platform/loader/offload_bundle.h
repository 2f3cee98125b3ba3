// The container that `hipcc --genco` writes, with one code object for each target ID. A HIP executable or library
// holds one bundle for each translation unit.
#pragma once

#include <string_view>
#include <vector>

#include <wave64/platform/loader/target_id.h>

namespace wave64 {

/// Compressed or not.
bool is_offload_bundle(std::string_view bytes);

/// From each of the concatenated `bundles`, the code object that best matches `gpu`. All run on one GPU: the
/// unspecified fields of `gpu` are set from the first match. Throws an input_error if there is none.
std::vector<std::string> extract_code_objects(std::string_view bundles, gpu_request& gpu);

}  // namespace wave64
