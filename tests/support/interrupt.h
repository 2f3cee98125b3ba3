// Sends SIGINT at a known point of a run.
#pragma once

#include <wave64/platform/os/process.h>

namespace wave64::test {

/// Sends the signal once a temporary log file contains `text` or, if `text` is empty, once the file exists.
inline process_result interrupt_when_logged(std::vector<std::string> command, const std::filesystem::path& directory,
                                            const std::string& text = "") {
  constexpr const char* script = R"(
    (until test -z "$0" && ls .wave64-* || grep -qs "$0" .wave64-*; do kill -0 $$ || exit; sleep 0.02; done
     kill -INT $$) >/dev/null 2>&1 &
    exec env --default-signal=INT "$@")";
  command.insert(command.begin(), {"sh", "-c", script, text});
  return run_program(command, {.working_directory = directory});
}

}  // namespace wave64::test
