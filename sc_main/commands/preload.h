#pragma once

#include <string>
#include <vector>

namespace wave64 {

/// Returns the settings (NAME=value) that make a ROCm program preload one of wave64's libraries, and report no images.
/// `library_file` is relative to the build directory or the installation. Throws an input_error if it is missing.
std::vector<std::string> get_preload_environment(const std::string& library_file);

}  // namespace wave64
