// Finds the modules that a guest needs, and their dependencies.
#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace wave64::qemu {

/// Names have underscores for dashes, as in the kernel.
struct kernel_module {
  std::string name;
  std::string bytes;  ///< Decompressed
  std::vector<std::string> dependencies;
};

/// The module without its list of ftrace call sites, and so without its signature. The kernel searches the whole symbol
/// table for each call site, which for amdgpu takes longer than all the rest of the boot.
std::string remove_ftrace_call_sites(std::string module_bytes);

class module_set {
public:
  /// Uses the first of `directory_candidates` that exists. If none does, every driver is assumed to be built in.
  /// `user_modules` take precedence over that directory.
  module_set(std::string release, const std::vector<std::filesystem::path>& directory_candidates,
             const std::vector<std::filesystem::path>& user_modules);

  /// Adds a module and its dependencies. Returns false if it is built in, and throws an input_error if it is missing or
  /// was built for another release.
  bool require(const std::string& name);

  const std::map<std::string, kernel_module>& get_required() const { return required_; }
  const std::vector<std::string>& get_user_module_names() const { return user_module_names_; }
  bool has_directory() const { return !directory_.empty(); }

private:
  void index_directory();
  kernel_module read_module(const std::filesystem::path& path) const;
  /// `dependents` is the chain of modules that led to `name`.
  bool require(const std::string& name, std::vector<std::string> dependents);

  std::string release_;
  std::filesystem::path directory_;
  std::map<std::string, std::filesystem::path> path_by_name_;
  std::set<std::string> builtin_names_;
  std::map<std::string, kernel_module> user_modules_;
  std::vector<std::string> user_module_names_;
  std::map<std::string, kernel_module> required_;
};

}  // namespace wave64::qemu
