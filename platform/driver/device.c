// Registers, reset and interrupts.
#include <wave64/platform/driver/driver.h>

uint32_t wave64_read(const struct wave64_device* device, uint32_t offset) {
  return device->host.read_register(device->host.context, offset);
}

uint64_t wave64_read64(const struct wave64_device* device, uint32_t offset) {
  // A counter may carry into its high half between the two reads.
  for (uint32_t high = wave64_read(device, offset + 4);;) {
    const uint32_t low = wave64_read(device, offset);
    const uint32_t high_reread = wave64_read(device, offset + 4);
    if (high_reread == high) return (uint64_t)high << 32 | low;
    high = high_reread;
  }
}

void wave64_write(struct wave64_device* device, uint32_t offset, uint32_t value) {
  // Earlier memory writes must be visible to the GPU.
  __atomic_thread_fence(__ATOMIC_RELEASE);
  device->host.write_register(device->host.context, offset, value);
}

void wave64_write64(struct wave64_device* device, uint32_t offset, uint64_t value) {
  // The low half holds the valid bit of SPACE_PAGE_TABLE, so it is written last.
  wave64_write(device, offset + 4, (uint32_t)(value >> 32));
  wave64_write(device, offset, (uint32_t)value);
}

enum wave64_result wave64_open(struct wave64_device* device, const struct wave64_host* host) {
  device->host = *host;
  if (wave64_read(device, WAVE64_REG_ID) != WAVE64_ID_VALUE ||
      wave64_read(device, WAVE64_REG_VERSION) != WAVE64_VERSION_VALUE) {
    return WAVE64_NO_DEVICE;
  }
  const uint32_t capabilities = wave64_read(device, WAVE64_REG_CAPABILITIES);
  device->target = wave64_read(device, WAVE64_REG_TARGET);
  device->compute_units = WAVE64_GET(CAPABILITIES_COMPUTE_UNITS, capabilities);
  device->waves_per_simd = WAVE64_GET(CAPABILITIES_WAVES_PER_SIMD, capabilities);
  device->queues = WAVE64_GET(CAPABILITIES_QUEUES, capabilities);
  wave64_reset(device);
  return WAVE64_OK;
}

void wave64_reset(struct wave64_device* device) {
  wave64_write(device, WAVE64_REG_COMMAND, WAVE64_BIT(COMMAND_RESET));
  wave64_write(device, WAVE64_REG_INTERRUPT_MASK,
               WAVE64_BIT(INTERRUPT_STATUS_EVENT) | WAVE64_BIT(INTERRUPT_STATUS_QUEUE_STOPPED) |
                   WAVE64_BIT(INTERRUPT_STATUS_EVENT_LOST));
}

void wave64_invalidate_code(struct wave64_device* device) {
  wave64_write(device, WAVE64_REG_COMMAND, WAVE64_BIT(COMMAND_INVALIDATE_CODE));
}

uint32_t wave64_acknowledge(struct wave64_device* device) {
  const uint32_t status = wave64_read(device, WAVE64_REG_INTERRUPT_STATUS);
  if (status != 0) wave64_write(device, WAVE64_REG_INTERRUPT_CLEAR, status);
  return status;
}

bool wave64_take_event(struct wave64_device* device, struct wave64_event* event) {
  const uint32_t oldest_event = wave64_read(device, WAVE64_REG_EVENT);
  if (WAVE64_GET(EVENT_SOURCE, oldest_event) == WAVE64_EVENT_NONE) return false;
  event->source = WAVE64_GET(EVENT_SOURCE, oldest_event);
  event->queue = WAVE64_GET(EVENT_QUEUE, oldest_event);
  event->data = wave64_read(device, WAVE64_REG_EVENT_DATA);
  wave64_write(device, WAVE64_REG_COMMAND, WAVE64_BIT(COMMAND_POP_EVENT));
  return true;
}
