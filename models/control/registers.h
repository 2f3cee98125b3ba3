// The register map for C and C++: WAVE64_REG_<register> is an offset, WAVE64_<register>_<field>_SHIFT and _BITS are a
// field's position and width, and WAVE64_<group>_<name> is an enumerated field value.
#pragma once

#include <stdint.h>

enum {
  WAVE64_ID_VALUE = 0x34365657,
  WAVE64_VERSION_VALUE = 1,
  WAVE64_MAX_QUEUES = 32,
  WAVE64_ADDRESS_SPACES = 16,
  WAVE64_MAX_EVENTS = 256,
  WAVE64_QUEUE_BLOCKS = 0x1000,  ///< Offset of queue 0's register block
  WAVE64_QUEUE_BLOCK_BYTES = 0x100,
  WAVE64_REGISTER_BYTES = 0x4000,  ///< Size of the GPU's address range on the bus
};

enum wave64_register {
#define WAVE64_REGISTER(name, offset, bits, access, description) WAVE64_REG_##name = (offset),
#include <wave64/models/control/registers.def>
};

/// Offsets in a queue's block.
enum wave64_queue_register {
#define WAVE64_QUEUE_REGISTER(name, offset, bits, access, description) WAVE64_REG_##name = (offset),
#include <wave64/models/control/registers.def>
};

enum {
#define WAVE64_FIELD(reg, name, shift, bits, description) \
  WAVE64_##reg##_##name##_SHIFT = (shift), WAVE64_##reg##_##name##_BITS = (bits),
#define WAVE64_VALUE(group, name, value, description) WAVE64_##group##_##name = (value),
#include <wave64/models/control/registers.def>
};

/// The offset of one queue's register: WAVE64_QUEUE_REG(3, DOORBELL).
#define WAVE64_QUEUE_REG(queue, name) \
  ((uint32_t)WAVE64_QUEUE_BLOCKS + (queue) * (uint32_t)WAVE64_QUEUE_BLOCK_BYTES + (uint32_t)WAVE64_REG_QUEUE_##name)

/// WAVE64_GET(QUEUE_STATUS_CAUSE, word) extracts a field from a register value, and WAVE64_PUT encodes one.
#define WAVE64_GET(field, word) ((uint32_t)(word) >> WAVE64_##field##_SHIFT & ((1U << WAVE64_##field##_BITS) - 1))
#define WAVE64_PUT(field, value) (((uint32_t)(value) & ((1U << WAVE64_##field##_BITS) - 1)) << WAVE64_##field##_SHIFT)
#define WAVE64_BIT(field) (1U << WAVE64_##field##_SHIFT)
