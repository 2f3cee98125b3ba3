// Twelve jobs that together exercise every part of a compute unit.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace wave64::test {

enum class workload_size { small, tenth, large };

std::vector<std::string> get_workload_names();
/// Six held-out workloads, written after the model was tuned. Never profile them, so that they stay unbiased.
std::vector<std::string> get_untuned_workload_names();
/// Whether the workload supports `workload_size::tenth`, with a tenth of the large size's input and work.
bool supports_tenth_size(const std::string& name);

/// Writes the kernel, its seeded inputs, PoCL's results as the expected output, and the job file. Returns its path.
/// Results are saved as NAME.out.
std::filesystem::path write_workload(const std::string& name, workload_size size,
                                     const std::filesystem::path& directory);

}  // namespace wave64::test
