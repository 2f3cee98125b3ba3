// Memory layouts of HSA's AQL packets and of AMD's queue descriptor and signal. For C and C++.
#pragma once

#include <stdint.h>

enum { WAVE64_PACKET_BYTES = 64 };

/// The low byte of a packet's header.
enum wave64_packet_type {
  WAVE64_PACKET_VENDOR = 0,
  WAVE64_PACKET_INVALID = 1,
  WAVE64_PACKET_DISPATCH = 2,
  WAVE64_PACKET_BARRIER_AND = 3,
  WAVE64_PACKET_AGENT_DISPATCH = 4,
  WAVE64_PACKET_BARRIER_OR = 5,
};

enum wave64_fence_scope { WAVE64_FENCE_NONE, WAVE64_FENCE_AGENT, WAVE64_FENCE_SYSTEM };

#define WAVE64_HEADER_BARRIER 0x100U
#define WAVE64_HEADER_ACQUIRE_SHIFT 9
#define WAVE64_HEADER_RELEASE_SHIFT 11
/// Header bits for in-order execution: the barrier bit and system-scope acquire and release fences.
#define WAVE64_HEADER_IN_ORDER                                                  \
  (WAVE64_HEADER_BARRIER | WAVE64_FENCE_SYSTEM << WAVE64_HEADER_ACQUIRE_SHIFT | \
   WAVE64_FENCE_SYSTEM << WAVE64_HEADER_RELEASE_SHIFT)

struct wave64_dispatch_packet {
  uint16_t header;
  uint16_t dimensions;
  uint16_t workgroup[3];
  uint16_t reserved0;
  uint32_t grid[3];  ///< In work-items
  uint32_t private_segment_size;
  uint32_t group_segment_size;
  uint64_t kernel_object;  ///< The kernel descriptor's address
  uint64_t kernarg_address;
  uint64_t reserved1;
  uint64_t completion_signal;
};

struct wave64_barrier_packet {
  uint16_t header;
  uint16_t reserved0[3];
  uint64_t signals[5];
  uint64_t reserved1;
  uint64_t completion_signal;
};

/// The byte after a vendor packet's header.
enum wave64_vendor_format { WAVE64_VENDOR_PM4 = 1, WAVE64_VENDOR_BARRIER_VALUE = 2 };

struct wave64_pm4_packet {
  uint16_t header;
  uint16_t format;
  uint32_t jump[4];  ///< A PM4 INDIRECT_BUFFER command
  uint32_t dwords_left;
  uint32_t reserved[8];
  uint64_t completion_signal;
};

enum wave64_condition { WAVE64_EQUAL, WAVE64_NOT_EQUAL, WAVE64_LESS, WAVE64_GREATER_OR_EQUAL };

/// Waits until `(signal's value & mask) condition value`.
struct wave64_barrier_value_packet {
  uint16_t header;
  uint16_t format;
  uint32_t reserved0;
  uint64_t signal;
  int64_t value;
  int64_t mask;
  uint32_t condition;
  uint32_t reserved1[5];
  uint64_t completion_signal;
};

union wave64_packet {
  uint32_t dwords[WAVE64_PACKET_BYTES / 4];
  struct wave64_dispatch_packet dispatch;
  struct wave64_barrier_packet barrier;
  struct wave64_pm4_packet pm4;
  struct wave64_barrier_value_packet barrier_value;
};

/// amd_signal_t. A signal's handle is its address, which is aligned to 64.
struct wave64_signal {
  int64_t kind;
  int64_t value;
  uint64_t mailbox;  ///< If not 0, a change of the value writes `event_id` here and posts an event
  uint32_t event_id;
  uint32_t reserved0;
  uint64_t start_time;  ///< Written if the queue has profiling enabled
  uint64_t end_time;
  uint64_t reserved1[2];
};
enum { WAVE64_SIGNAL_KIND_USER = 1 };

/// amd_queue_t. Only the fields that the GPU or the driver uses are named.
struct wave64_queue_descriptor {
  uint32_t type;
  uint32_t features;
  uint64_t ring;
  uint64_t doorbell_signal;
  uint32_t packets;
  uint32_t reserved0[7];
  uint64_t write_index;
  uint32_t group_aperture_high;  ///< 0 selects the default aperture
  uint32_t scratch_aperture_high;
  uint32_t reserved1[14];
  uint64_t read_index;
  uint32_t read_index_offset;
  uint32_t scratch_ring;         ///< COMPUTE_TMPRING_SIZE: waves in bits 11:0, KiB per wave in bits 24:12
  uint32_t scratch_resource[4];  ///< A buffer descriptor, whose low 48 bits are the scratch memory's address
  uint32_t reserved2[5];
  uint32_t properties;
  uint32_t reserved3[2];
  uint64_t inactive_signal;  ///< 1 requests scratch memory; other bits report an invalid packet
  uint32_t reserved4[14];
};

enum {
  WAVE64_SCRATCH_MAX_WAVES = 0xfff,
  WAVE64_SCRATCH_MAX_KIB = 0x1fff,
  WAVE64_SCRATCH_KIB_SHIFT = 12,
  WAVE64_PROPERTY_PROFILING = 1 << 3,
  WAVE64_PROPERTY_SCRATCH_ONCE = 1 << 4,
};

/// Values that the GPU writes to a queue's inactive signal.
enum wave64_inactive_code {
  WAVE64_INACTIVE_NEEDS_SCRATCH = 1,
  WAVE64_INACTIVE_BAD_GRID = 2,
  WAVE64_INACTIVE_BAD_LDS = 4,
  WAVE64_INACTIVE_BAD_CODE = 8,
  WAVE64_INACTIVE_BAD_PACKET = 32,
  WAVE64_INACTIVE_BAD_WORKGROUP = 64,
  WAVE64_INACTIVE_BAD_REGISTERS = 128,
  WAVE64_INACTIVE_SCRATCH_USED = 512,
  WAVE64_INACTIVE_APERTURE_VIOLATION = 1 << 29,
  WAVE64_INACTIVE_ILLEGAL_INSTRUCTION = 1 << 30,
};
