// Runs the `wave64` executable as a subprocess.
#pragma once

#include <wave64/platform/os/process.h>

namespace wave64::test {

inline process_result run_wave64(std::vector<std::string> arguments, const process_options& options = {}) {
  arguments.insert(arguments.begin(), WAVE64_PROGRAM);
  return run_program(arguments, options);
}

}  // namespace wave64::test
