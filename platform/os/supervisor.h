#pragma once

#include <optional>

namespace wave64 {

/// Forks, and returns std::nullopt in the child. The parent forwards the signals that it receives, and returns the
/// child's `waitpid` status. If the parent is killed, so is the child.
std::optional<int> fork_and_supervise();

/// Reproduces a `waitpid` status: terminates by the same signal, or else returns the exit status.
int exit_with_wait_status(int wait_status);

}  // namespace wave64
