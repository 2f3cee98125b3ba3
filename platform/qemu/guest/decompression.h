// Decompresses kernels and modules on the host, which is many times faster than the emulated guest.
#pragma once

#include <string>

namespace wave64::qemu {

/// Expands xz, zstd or gzip data with the program of that name, and returns anything else unchanged. Throws an
/// input_error if the program is missing or fails.
std::string decompress_if_compressed(std::string bytes);

}  // namespace wave64::qemu
