// Caches the outputs of Verilator and the compiler, keyed by a hash of their inputs.
#pragma once

#include <filesystem>
#include <functional>
#include <string>

namespace wave64::cosim {

/// $WAVE64_CACHE_DIR, or else wave64 in the user's cache directory. Anything in it may be deleted between runs.
std::filesystem::path get_cache_directory();

/// A name that changes with `inputs`.
std::string make_cache_key(std::string_view stem, std::string_view inputs, std::string_view extension = "");

/// The cached file or directory `name`. If there is none, `build` writes it at the path that it is given. It is
/// published atomically, and only one of several concurrent processes builds it.
std::filesystem::path get_or_build(const std::string& name,
                                   const std::function<void(const std::filesystem::path&)>& build);

}  // namespace wave64::cosim
