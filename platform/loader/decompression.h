// The zlib and zstd streams of compressed offload bundles.
#pragma once

#include <string>
#include <string_view>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

// Both remove one stream from the start of `input`, and throw an input_error unless it expands to `expected_size`.
// Memory grows with the actual output, not with `expected_size`.
std::string decompress_zlib(std::string_view& input, u64 expected_size);
std::string decompress_zstd(std::string_view& input, u64 expected_size);

}  // namespace wave64
