// Access to the per-queue registers.
#include <wave64/platform/driver/driver.h>

void wave64_queue_enable(const struct wave64_space* space, uint32_t queue, const struct wave64_ring* ring) {
  struct wave64_device* device = space->device;
  wave64_write(device, WAVE64_QUEUE_REG(queue, RING_BYTES), ring->bytes);
  wave64_write64(device, WAVE64_QUEUE_REG(queue, RING), ring->address);
  wave64_write64(device, WAVE64_QUEUE_REG(queue, READ_POINTER), ring->read_pointer);
  wave64_write64(device, WAVE64_QUEUE_REG(queue, WRITE_POINTER), ring->write_pointer);
  wave64_write(device, WAVE64_QUEUE_REG(queue, CONTROL),
               WAVE64_PUT(QUEUE_CONTROL_TYPE, ring->type) | WAVE64_PUT(QUEUE_CONTROL_ADDRESS_SPACE, space->id));
}

void wave64_queue_disable(struct wave64_device* device, uint32_t queue) {
  wave64_write(device, WAVE64_QUEUE_REG(queue, CONTROL), WAVE64_PUT(QUEUE_CONTROL_TYPE, WAVE64_QUEUE_TYPE_DISABLED));
}

void wave64_queue_ring_doorbell(struct wave64_device* device, uint32_t queue) {
  wave64_write(device, WAVE64_QUEUE_REG(queue, DOORBELL), 1);
}

void wave64_queue_halt(struct wave64_device* device, uint32_t queue) {
  wave64_write(device, WAVE64_QUEUE_REG(queue, COMMAND), WAVE64_BIT(QUEUE_COMMAND_HALT));
}

void wave64_queue_resume(struct wave64_device* device, uint32_t queue) {
  wave64_write(device, WAVE64_QUEUE_REG(queue, COMMAND), WAVE64_BIT(QUEUE_COMMAND_RESUME));
}

void wave64_queue_kill(struct wave64_device* device, uint32_t queue) {
  wave64_write(device, WAVE64_QUEUE_REG(queue, COMMAND), WAVE64_BIT(QUEUE_COMMAND_KILL));
}

uint32_t wave64_queue_state(const struct wave64_device* device, uint32_t queue) {
  return WAVE64_GET(QUEUE_STATUS_STATE, wave64_read(device, WAVE64_QUEUE_REG(queue, STATUS)));
}

bool wave64_queue_stopped(const struct wave64_device* device, uint32_t queue, struct wave64_stop* stop) {
  const uint32_t status = wave64_read(device, WAVE64_QUEUE_REG(queue, STATUS));
  if (WAVE64_GET(QUEUE_STATUS_STATE, status) != WAVE64_QUEUE_STOPPED) return false;
  const uint32_t fault = wave64_read(device, WAVE64_QUEUE_REG(queue, FAULT));
  stop->cause = WAVE64_GET(QUEUE_STATUS_CAUSE, status);
  stop->error = WAVE64_GET(QUEUE_FAULT_ERROR, fault);
  stop->access = WAVE64_GET(QUEUE_FAULT_ACCESS, fault);
  stop->lane = WAVE64_GET(QUEUE_FAULT_LANE, fault);
  stop->wave = WAVE64_GET(QUEUE_FAULT_WAVE, fault);
  for (uint32_t axis = 0; axis < 3; ++axis) {
    stop->workgroup[axis] = wave64_read(device, WAVE64_QUEUE_REG(queue, FAULT_GROUP_X) + 4 * axis);
  }
  stop->address = wave64_read64(device, WAVE64_QUEUE_REG(queue, FAULT_ADDRESS));
  stop->pc = wave64_read64(device, WAVE64_QUEUE_REG(queue, FAULT_PC));
  return true;
}

static void select_wave(struct wave64_device* device, uint32_t queue, uint32_t wave) {
  wave64_write(device, WAVE64_REG_WAVE_SELECT,
               WAVE64_PUT(WAVE_SELECT_QUEUE, queue) | WAVE64_PUT(WAVE_SELECT_WAVE, wave));
}

uint64_t wave64_wave_pc(struct wave64_device* device, uint32_t queue, uint32_t wave) {
  select_wave(device, queue, wave);
  return wave64_read64(device, WAVE64_REG_WAVE_PC);
}

uint32_t wave64_wave_register(struct wave64_device* device, uint32_t queue, uint32_t wave, uint32_t operand,
                              uint32_t lane) {
  select_wave(device, queue, wave);
  wave64_write(device, WAVE64_REG_WAVE_OPERAND,
               WAVE64_PUT(WAVE_OPERAND_NUMBER, operand) | WAVE64_PUT(WAVE_OPERAND_LANE, lane));
  return wave64_read(device, WAVE64_REG_WAVE_VALUE);
}
