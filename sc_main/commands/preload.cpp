#include <cstdlib>
#include <filesystem>

#include <wave64/platform/kfd/simulator_interface.h>
#include <wave64/platform/os/input_error.h>
#include <wave64/sc_main/commands/preload.h>

namespace wave64 {
namespace {

/// Searches the program's directory (build tree), and then its parent (installation).
std::filesystem::path find_library(const std::string& library_file) {
  const std::filesystem::path executable_directory = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  for (const std::filesystem::path& root : {executable_directory, executable_directory.parent_path()}) {
    if (std::filesystem::exists(root / library_file)) return root / library_file;
  }
  throw input_error("{} is missing; ./dev build builds it", (executable_directory / library_file).string());
}

std::string append_to_variable(const char* name, const std::string& entry) {
  const char* const old_value = std::getenv(name);
  return old_value != nullptr && *old_value != '\0' ? fmt::format("{}={}:{}", name, old_value, entry)
                                                    : fmt::format("{}={}", name, entry);
}

}  // namespace

std::vector<std::string> get_preload_environment(const std::string& library_file) {
  const std::filesystem::path library = find_library(library_file);
  if (library.string().find(':') != std::string::npos)
    throw input_error("{} cannot be preloaded from a path with a colon", library.string());
  // LD_PRELOAD has no way to quote a space, and LD_LIBRARY_PATH needs none.
  const bool has_space = library.string().find(' ') != std::string::npos;
  // ROCr advertises images regardless of what the driver reports.
  std::vector<std::string> settings{"HSA_DISABLE_IMAGE=1",
                                    append_to_variable("LD_PRELOAD", has_space ? library.filename() : library),
                                    append_to_variable("ASAN_OPTIONS", WAVE64_ASAN_OPTIONS)};
  if (has_space) settings.push_back(append_to_variable("LD_LIBRARY_PATH", library.parent_path()));
  return settings;
}

}  // namespace wave64
