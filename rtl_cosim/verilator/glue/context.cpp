// Verilator's run-time library, configured to throw instead of terminating the process. Compiled at run time.
#define VL_USER_FINISH
#define VL_USER_STOP
#define VL_USER_FATAL
#define VL_PRINTF wave64_print

#include <cstdarg>
#include <utility>

static int wave64_print(const char* format, ...);

// clang-format off
#include "context.h"
#include "verilated.cpp"
#include "verilated_cov.cpp"
#include "verilated_dpi.cpp"
#include "verilated_threads.cpp"
#if WAVE64_FST
#include "verilated_fst_c.cpp"
#endif
// clang-format on

/// Verilator prints an assertion's message just before it stops. It is held back, to become part of the failure.
static thread_local std::string assertion_message;

static int wave64_print(const char* format, ...) {
  if (wave64::cosim::are_reports_suppressed) return 0;
  va_list arguments;
  va_start(arguments, format);
  char* buffer = nullptr;
  const int length = vasprintf(&buffer, format, arguments);
  va_end(arguments);
  if (length < 0) return length;
  const std::string text = buffer;
  std::free(buffer);
  const std::size_t offset = text.find("Assertion failed in ");
  if (offset != std::string::npos && std::min(text.find("%Error"), text.find("%Fatal")) < offset) {
    assertion_message = text.substr(offset, text.find_last_not_of('\n') + 1 - offset);
  } else if (wave64::cosim::active_context == nullptr || !wave64::cosim::active_context->is_quiet) {
    std::fputs(text.c_str(), stderr);
  }
  return length;
}

void vl_fatal(const char* file, int line, const char* /*scope*/, const char* message) {
  wave64::cosim::are_reports_suppressed = false;  // The exception skips the code that would clear it
  throw std::runtime_error(std::string(file) + ":" + std::to_string(line) + ": " + message);
}
void vl_stop(const char* file, int line, const char* scope) {
  if (wave64::cosim::are_reports_suppressed) return;
  const std::string message = std::exchange(assertion_message, "");
  vl_fatal(file, line, scope, message.empty() ? "the RTL called $stop" : message.c_str());
}
void vl_finish(const char* file, int line, const char* scope) {
  if (!wave64::cosim::are_reports_suppressed) vl_fatal(file, line, scope, "the RTL called $finish");
}

namespace wave64::cosim {

// Verilator takes a positive int, and gives similar values for similar seeds. Seed 1 must map to 1, which replay files
// without a power-up seed were recorded with.
verilated_context::verilated_context(int plusarg_count, const char** plusargs, std::uint64_t power_up_seed)
    : verilator_seed(1 + static_cast<int>((power_up_seed - 1) * 0x9e3779b97f4a7c15 >> 34)) {
  simulation.threads(1);
  simulation.traceEverOn(true);
  simulation.commandArgs(plusarg_count, plusargs);
}

#if WAVE64_FST
bool verilated_context::record_waves(const char* path) {
  if (waves) waves->open(path);
  return waves && waves->isOpen();
}

void verilated_context::close_waves() {
  if (waves) waves->close();
}
#else
bool verilated_context::record_waves(const char* /*path*/) { return false; }
void verilated_context::close_waves() {}
#endif

void verilated_context::write_code_coverage(const char* path, bool per_instance) {
  simulation.coveragep()->forcePerInstance(per_instance);
  simulation.coveragep()->write(path);
}

WAVE64_EXPORT rtl_context* wave64_rtl_context_3(int plusarg_count, const char** plusargs, std::uint64_t power_up_seed) {
  return new verilated_context(plusarg_count, plusargs, power_up_seed);
}

}  // namespace wave64::cosim
