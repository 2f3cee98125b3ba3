// The host instruction sets that lane loops are compiled for. All produce bit-identical results.
#pragma once

#include <string_view>
#include <vector>

#include <wave64/tlm/lane_types.h>

/// True under AddressSanitizer or ThreadSanitizer, which GCC and clang indicate differently.
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define WAVE64_SANITIZED 1
#elif defined(__has_feature)
#define WAVE64_SANITIZED (__has_feature(address_sanitizer) || __has_feature(thread_sanitizer))
#else
#define WAVE64_SANITIZED 0
#endif

namespace wave64 {

enum class vector_path : u8 { portable, avx2, avx512 };

/// Returns the paths that the host CPU supports, fastest first.
std::vector<vector_path> get_host_vector_paths();
inline vector_path get_best_vector_path() { return get_host_vector_paths().front(); }

std::string_view to_string(vector_path path);

}  // namespace wave64
