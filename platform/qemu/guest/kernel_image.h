// Finds and reads a bzImage.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace wave64::qemu {

struct kernel_image {
  std::filesystem::path path;  ///< Canonical
  std::string bytes;
  std::string release;  ///< As `uname -r` prints it
};

/// The kernel that `./dev kernel [SERIES]` unpacked into the cache. Throws an input_error if there is none.
std::filesystem::path find_default_kernel(const std::string& series = "default");

kernel_image read_kernel_image(const std::filesystem::path& path);

/// The directories that may hold the modules of `kernel`, best first.
std::vector<std::filesystem::path> get_module_directory_candidates(const kernel_image& kernel);

/// The ELF file inside `kernel`, if it can be decompressed and has a PVH entry point. QEMU starts such a file directly,
/// which saves the seconds that the guest would spend decompressing it.
std::optional<std::string> extract_pvh_kernel(const kernel_image& kernel);

}  // namespace wave64::qemu
