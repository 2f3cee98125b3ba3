// One of a job's buffers, as its file describes it.
#pragma once

#include <wave64/platform/job/buffer_contents.h>

namespace wave64 {

struct job_buffer {
  std::string name;
  const element_type* type = nullptr;
  u64 count = 0;
  buffer_contents initial_contents;
  std::optional<buffer_contents> expected;
  std::optional<double> tolerance;
  std::optional<std::filesystem::path> save_path;
  std::string save_header;  ///< Precedes the elements in the saved file
  u64 print_count = 0;      ///< The number of elements to print

  u64 size_bytes() const { return count * type->size; }
};

job_buffer read_buffer(const document& entry, const std::filesystem::path& directory);

/// Parses a file name, relative to `directory`.
std::filesystem::path read_path(const document& name, const std::filesystem::path& directory);

}  // namespace wave64
