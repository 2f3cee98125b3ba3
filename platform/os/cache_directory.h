// The directory for RTL builds, guest kernels and their logs.
#pragma once

#include <filesystem>
#include <optional>

namespace wave64 {

/// $WAVE64_CACHE_DIR, or else wave64 in the user's cache directory. It may not exist yet. `./dev` has the same rule.
std::optional<std::filesystem::path> find_cache_root();

/// The same, but throws an input_error if the environment names none.
std::filesystem::path get_cache_root();

/// Creates `directory`, and removes its oldest files so that one more makes at most `max_file_count`. It ignores
/// errors, which the write that follows reports.
void reserve_cache_entry(const std::filesystem::path& directory, std::size_t max_file_count);

}  // namespace wave64
