// Signals that end the process. None leaves a temporary output file behind.
#pragma once

namespace wave64 {

/// Defers SIGINT, SIGTERM, SIGHUP and SIGXCPU until files are complete. A second one ends the process at once.
/// It skips signals that are ignored or already have a different handler.
class deferred_signal_guard {
public:
  deferred_signal_guard();
  deferred_signal_guard(const deferred_signal_guard&) = delete;
  deferred_signal_guard& operator=(const deferred_signal_guard&) = delete;
  ~deferred_signal_guard() { deliver(); }

  static bool is_pending();
  /// Blocks until a signal is pending.
  static void wait();
  /// If a signal is pending, terminates the process with it, as its shell expects.
  static void deliver();
};

/// Every signal that would end the process first removes the temporary output files.
void install_fatal_signal_handlers();

}  // namespace wave64
