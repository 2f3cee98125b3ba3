// The programs' diagnostics: messages on standard error, and an exit status.
#pragma once

#include <string_view>

namespace wave64 {

enum exit_status : int {
  success = 0,
  wrong_result = 1,  ///< A result differs from the expected one, or RTL and model disagree
  bad_input = 2,
  gpu_stopped = 3,  ///< A fault, a deadlock or the instruction limit
};

/// Prints `wave64: message`, with control characters from the user's files escaped.
void report(std::string_view message);

/// Redirects SystemC's reports to `report`. The default handler prints to standard output.
void install_report_handler();

/// Installs that handler, sets up the standard streams and signals, and calls `program`.
/// Any exception is reported, and results in `bad_input`.
int run_and_report(int (*program)(int, char**), int argc, char** argv);

}  // namespace wave64
