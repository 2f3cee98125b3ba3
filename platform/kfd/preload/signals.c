// libc unmaps memory without an interposable call, so a GPU access to freed memory raises SIGSEGV or SIGBUS. Once the
// simulator runs, `handle_fault_signal` handles both first. The program's handlers are still reported and invoked.
#include <signal.h>

#include <wave64/platform/kfd/preload/preload.h>

/// The program's actions for SIGSEGV and SIGBUS, while `handle_fault_signal` is installed.
static struct sigaction program_actions[2];

static bool is_fault_signal(int number) { return number == SIGSEGV || number == SIGBUS; }
static struct sigaction* get_program_action(int number) { return &program_actions[number == SIGBUS]; }

static void handle_fault_signal(int number, siginfo_t* info, void* context) {
  const bool is_from_kernel = info->si_code > 0;
  const struct wave64_simulator* const simulator = get_running_simulator();
  if (simulator && is_from_kernel) simulator->handle_host_fault(info->si_addr);

  const struct sigaction action = *get_program_action(number);
  if (action.sa_handler == SIG_IGN && !is_from_kernel) return;
  if (action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN) {
    // The instruction faults again on return, so a core file shows the original context.
    NEXT(sigaction)(number, &action, NULL);
    if (!is_from_kernel) raise(number);
  } else if (action.sa_flags & SA_SIGINFO) {
    action.sa_sigaction(number, info, context);
  } else {
    action.sa_handler(number);
  }
}

/// Replaces the current handler with `handle_fault_signal`, and preserves its mask and flags.
static void wrap_handler(int number) {
  struct sigaction action;
  if (!is_fault_signal(number) || !get_running_simulator()) return;
  NEXT(sigaction)(number, NULL, &action);
  if (action.sa_sigaction == handle_fault_signal) return;
  *get_program_action(number) = action;
  action.sa_sigaction = handle_fault_signal;
  action.sa_flags |= SA_SIGINFO;
  NEXT(sigaction)(number, &action, NULL);
}

void install_fault_handlers(void) {
  wrap_handler(SIGSEGV);
  wrap_handler(SIGBUS);
}

INTERPOSED int sigaction(int number, const struct sigaction* action, struct sigaction* old_action) {
  const int result = NEXT(sigaction)(number, action, old_action);
  if (result != 0) return result;
  if (old_action && old_action->sa_sigaction == handle_fault_signal) *old_action = *get_program_action(number);
  wrap_handler(number);
  return 0;
}

static sighandler_t finish_signal_call(int number, sighandler_t old_handler) {
  if ((void*)old_handler == (void*)handle_fault_signal) old_handler = get_program_action(number)->sa_handler;
  wrap_handler(number);
  return old_handler;
}

INTERPOSED sighandler_t signal(int number, sighandler_t handler) {
  return finish_signal_call(number, NEXT(signal)(number, handler));
}

/// `signal` in a program that is compiled as strict ISO C.
INTERPOSED sighandler_t __sysv_signal(int number, sighandler_t handler) {
  return finish_signal_call(number, NEXT(__sysv_signal)(number, handler));
}
