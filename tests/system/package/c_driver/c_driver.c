#include <wave64/platform/driver/driver.h>

int main(void) {
  struct wave64_signal signal;
  const struct wave64_memory memory = {&signal, 0x1000};
  wave64_signal_create(memory, 7, 0);
  return wave64_signal_value(memory) == 7 ? 0 : 1;
}
