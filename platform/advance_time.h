#pragma once

#include <pthread.h>

#include <systemc>

// Null unless AddressSanitizer's runtime is loaded, possibly by the program that loads the simulator.
extern "C" {
[[gnu::weak]] void __sanitizer_start_switch_fiber(void** fake_stack, const void* stack_bottom, std::size_t stack_size);
[[gnu::weak]] void __sanitizer_finish_switch_fiber(void* fake_stack, const void** old_bottom, std::size_t* old_size);
}

namespace wave64 {

/// `sc_start`, for a caller that continues to execute after it returns.
inline void advance_time(const sc_core::sc_time& limit,
                         sc_core::sc_starvation_policy policy = sc_core::SC_RUN_TO_TIME) {
  sc_core::sc_start(limit, policy);
  if (__sanitizer_start_switch_fiber == nullptr) return;
  // SystemC 2.3.4 passes AddressSanitizer empty bounds for the stack that it returns to. Each later exception would
  // leave poisoned stack memory, and each live object would be reported as leaked.
  thread_local void* stack_bottom = nullptr;
  thread_local std::size_t stack_size = 0;
  if (pthread_attr_t attributes; stack_size == 0 && pthread_getattr_np(pthread_self(), &attributes) == 0) {
    pthread_attr_getstack(&attributes, &stack_bottom, &stack_size);
    pthread_attr_destroy(&attributes);
  }
  void* fake_stack = nullptr;
  __sanitizer_start_switch_fiber(&fake_stack, stack_bottom, stack_size);
  __sanitizer_finish_switch_fiber(fake_stack, nullptr, nullptr);
}

}  // namespace wave64
