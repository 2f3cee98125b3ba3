// Runs OpenCL C on the host, with a thread for each work-item of a work-group.
#pragma once

#include <wave64/tests/system/kernels/gpu_run.h>

namespace wave64::test {

/// Returns the output buffer. Undefined behaviour in a kernel ends the process with SIGILL.
std::vector<u64> run_on_host(const kernel_batch& batch, const std::filesystem::path& source, string_list clang_options);

}  // namespace wave64::test
