#include "board.h"

#include <stdarg.h>

#include <wave64/platform/soc/memory_map.h>

#define WORD(address) (*(volatile uint32_t*)(uintptr_t)(address))

enum { PAGE_BYTES = 4096, MSTATUS_MIE = 1 << 3, MIE_TIMER = 1 << 7, MIE_EXTERNAL = 1 << 11 };

void* memcpy(void* destination, const void* source, size_t bytes) {
  for (size_t n = 0; n < bytes; ++n) ((char*)destination)[n] = ((const char*)source)[n];
  return destination;
}

void* memset(void* destination, int value, size_t bytes) {
  for (size_t n = 0; n < bytes; ++n) ((char*)destination)[n] = (char)value;
  return destination;
}

// The console

static void put_char(char character) { *(volatile char*)WAVE64_SOC_UART = character; }

static void put_decimal(uint32_t value) {
  if (value >= 10) put_decimal(value / 10);
  put_char((char)('0' + value % 10));
}

static void put_hex(uint64_t value) {
  if (value >= 16) put_hex(value >> 4);
  put_char("0123456789abcdef"[value & 15]);
}

void print(const char* format, ...) {
  va_list values;
  va_start(values, format);
  for (; *format != 0; ++format) {
    if (*format != '%') {
      put_char(*format);
    } else if (*++format == 's') {
      for (const char* text = va_arg(values, const char*); *text != 0; ++text) put_char(*text);
    } else if (*format == 'u') {
      put_decimal(va_arg(values, uint32_t));
    } else {
      put_hex(*format == 'a' ? va_arg(values, uint64_t) : va_arg(values, uint32_t));
    }
  }
  va_end(values);
}

void board_exit(int status) {
  for (;;) WORD(WAVE64_SOC_EXIT) = status == 0 ? 0x5555 : (uint32_t)status << 16 | 0x3333;
}

// Memory, and the driver's view of the board

void* board_allocate(size_t bytes) {
  extern char free_memory[];
  static size_t used_bytes;
  void* const memory = free_memory + used_bytes;
  used_bytes += (bytes + PAGE_BYTES - 1) / PAGE_BYTES * PAGE_BYTES;
  return memory;
}

static uint32_t read_register(void* context, uint32_t offset) { return WORD((uintptr_t)context + offset); }
static void write_register(void* context, uint32_t offset, uint32_t value) {
  WORD((uintptr_t)context + offset) = value;
}

static uint64_t allocate_page(void* context) {
  (void)context;
  return (uintptr_t)board_allocate(PAGE_BYTES);
}

static void* get_page_pointer(void* context, uint64_t bus_address) {
  (void)context;
  return (void*)(uintptr_t)bus_address;
}

const struct wave64_host board_gpu_host = {(void*)WAVE64_SOC_GPU, read_register, write_register, allocate_page,
                                           get_page_pointer};

// Interrupts

static void (*gpu_handler)(void);
static volatile bool timed_out;

static void set_timer_compare(uint64_t ticks) {
  WORD(WAVE64_SOC_TIMER + WAVE64_SOC_TIMER_COMPARE + 4) = UINT32_MAX;
  WORD(WAVE64_SOC_TIMER + WAVE64_SOC_TIMER_COMPARE) = (uint32_t)ticks;
  WORD(WAVE64_SOC_TIMER + WAVE64_SOC_TIMER_COMPARE + 4) = (uint32_t)(ticks >> 32);
}

__attribute__((interrupt("machine"), aligned(4))) static void on_trap(void) {
  intptr_t cause = 0;
  __asm__ volatile("csrr %0, mcause" : "=r"(cause));
  if (cause >= 0) {
    print("the CPU raised exception %u\n", (uint32_t)cause);
    board_exit(1);
  }
  if (1 << (cause & 15) == MIE_TIMER) {
    timed_out = true;
    set_timer_compare(UINT64_MAX);
    return;
  }
  const uint32_t source = WORD(WAVE64_SOC_PLIC + WAVE64_SOC_PLIC_CLAIM);
  if (source == WAVE64_SOC_GPU_SOURCE) gpu_handler();
  WORD(WAVE64_SOC_PLIC + WAVE64_SOC_PLIC_CLAIM) = source;
}

void board_on_gpu_interrupt(void (*handler)(void)) {
  gpu_handler = handler;
  WORD(WAVE64_SOC_PLIC + WAVE64_SOC_PLIC_PRIORITY + 4 * WAVE64_SOC_GPU_SOURCE) = 1;
  WORD(WAVE64_SOC_PLIC + WAVE64_SOC_PLIC_ENABLE) = 1U << WAVE64_SOC_GPU_SOURCE;
  __asm__ volatile("csrw mtvec, %0; csrw mie, %1" : : "r"(on_trap), "r"(MIE_TIMER | MIE_EXTERNAL));
}

bool board_sleep(volatile bool* flag, uint32_t microseconds) {
  timed_out = false;
  const uint64_t now = *(volatile uint64_t*)(WAVE64_SOC_TIMER + WAVE64_SOC_TIMER_TIME);
  set_timer_compare(now + (uint64_t)microseconds * (1000 / WAVE64_SOC_TIMER_TICK_NS));
  // Handlers run only after `wfi`, so none can run between the test and the sleep.
  while (!*flag && !timed_out)
    __asm__ volatile("wfi; csrsi mstatus, %0; csrci mstatus, %0" : : "i"(MSTATUS_MIE) : "memory");
  set_timer_compare(UINT64_MAX);
  const bool woken = *flag;
  *flag = false;
  return woken;
}
