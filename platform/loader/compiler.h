// Reads code objects from a file of source or machine code.
#pragma once

#include <filesystem>

#include <wave64/platform/loader/elf_file.h>

namespace wave64 {

inline constexpr isa::target default_target = isa::target::gfx900;

/// Whether the work-group size divides every grid that the code will run on.
enum class workgroup_sizes : bool { uniform, partial };

/// Runs clang to compile and link OpenCL C (`.cl`) or assembly (`.s`, `.S`), and returns the code object's bytes.
/// Without `gpu.target`, assembly is built for the target in its `.amdgcn_target`, and other sources for
/// `default_target`. `options` follow the built-in ones, and their paths are relative to the source. The input_error
/// contains clang's messages.
std::string compile(const std::filesystem::path& source, const gpu_request& gpu,
                    const std::vector<std::string>& options = {});

/// The code objects for `gpu` in a code object, in offload bundles, or in a HIP executable or library. There is at
/// least one, and all have the same `target`.
std::vector<elf_file> parse_code_objects(std::string bytes, gpu_request gpu);

/// Parses a file of machine code, which is recognised by its content, or else compiles the file.
std::vector<elf_file> read_code_objects(const std::filesystem::path& path, const gpu_request& gpu,
                                        const std::vector<std::string>& options = {},
                                        workgroup_sizes sizes = workgroup_sizes::uniform);

/// The first result of `read_code_objects`.
inline elf_file read_code(const std::filesystem::path& path, const gpu_request& gpu,
                          const std::vector<std::string>& options = {}) {
  return std::move(read_code_objects(path, gpu, options).front());
}

}  // namespace wave64
