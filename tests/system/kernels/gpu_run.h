// Compiles a file of kernels and runs them with `wave64 run`.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include <wave64/models/isa/target.h>

namespace wave64::test {

using string_list = std::vector<std::string>;

/// Kernels that each take the same two buffers, one for input and one for output.
struct kernel_batch {
  string_list kernels;
  unsigned workgroup_count = 0;
  unsigned workgroup_size = 0;
  std::vector<u64> input;
  std::vector<u64> output;  ///< The initial contents
};

/// Throws with clang's messages if it fails.
void run_clang(const string_list& arguments);

/// Returns the output buffer. The words of WAVE64_RUN_OPTIONS follow `run_options`.
std::vector<u64> run_on_gpu(const kernel_batch& batch, const std::filesystem::path& source, isa::target t,
                            string_list clang_options, string_list run_options = {});

}  // namespace wave64::test
