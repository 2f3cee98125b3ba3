// Board support for wave64-soc: a console, memory, interrupts, and the GPU's registers.
#pragma once

#include <wave64/platform/driver/driver.h>

extern const struct wave64_host board_gpu_host;

/// Supports %s, %u and %x for uint32_t, and %a for a uint64_t address.
void print(const char* format, ...);
_Noreturn void board_exit(int status);

/// Returns zeroed, page-aligned memory. The CPU's addresses are bus addresses.
void* board_allocate(size_t bytes);

/// Registers `handler` for each of the GPU's interrupts.
void board_on_gpu_interrupt(void (*handler)(void));
/// Sleeps until a handler has set `flag`, and clears it. Returns false on timeout.
bool board_sleep(volatile bool* flag, uint32_t microseconds);

// The compiler expects these of any C environment.
void* memcpy(void* destination, const void* source, size_t bytes);
void* memset(void* destination, int value, size_t bytes);
