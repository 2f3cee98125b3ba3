// Runs programs under `wave64 exec`.
#pragma once

#include <wave64/tests/support/program.h>

namespace wave64::test {

inline process_result run_exec(std::vector<std::string> options, const std::vector<std::string>& command,
                               process_options process = {}) {
  options.insert(options.begin(), "exec");
  options.emplace_back("--");
  options.insert(options.end(), command.begin(), command.end());
  // ROCm leaks memory at exit. The small quarantine makes `free` unmap a large block immediately.
  process.environment.insert(process.environment.end(),
                             {"LD_PRELOAD=" WAVE64_SANITIZER, "ASAN_OPTIONS=detect_leaks=0:quarantine_size_mb=16"});
  return run_wave64(options, process);
}

}  // namespace wave64::test
