// A job file, parsed and checked. docs/jobs.md describes the format.
#pragma once

#include <wave64/platform/job/job_buffer.h>
#include <wave64/platform/loader/kernel_arguments.h>

namespace wave64 {

struct buffer_reference {
  std::size_t index = 0;
};

struct job_dispatch {
  std::string kernel;
  std::optional<std::size_t> code_object_index;
  launch_geometry geometry;
  std::vector<std::variant<buffer_reference, kernel_argument>> arguments;
};

struct job {
  std::filesystem::path path;
  std::filesystem::path code;
  std::vector<std::string> compile_options;
  std::vector<job_buffer> buffers;
  std::vector<job_dispatch> dispatches;

  bool has_partial_workgroups() const;
  /// For messages: `job.json: dispatches[2]`.
  std::string get_dispatch_json_path(std::size_t index) const;
};

/// Throws an input_error. The job's data files exist and have the right sizes, and its output files can be written.
job read_job(const std::filesystem::path& path);

}  // namespace wave64
