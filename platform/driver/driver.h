// The GPU's driver, in freestanding C. It has no global state, takes no locks and never blocks. See docs/bring-up.md.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <wave64/models/control/aql.h>
#include <wave64/models/control/registers.h>
#include <wave64/models/control/sdma.h>

#ifdef __cplusplus
extern "C" {
#endif

enum wave64_result {
  WAVE64_OK,
  WAVE64_NO_DEVICE,
  WAVE64_NO_MEMORY,
  WAVE64_BAD_ARGUMENT,
  WAVE64_QUEUE_FULL,
  WAVE64_QUEUE_BUSY,

  // Of code_object.h
  WAVE64_NOT_CODE_OBJECT,
  WAVE64_UNSUPPORTED_VERSION,
  WAVE64_NOT_LINKED,
  WAVE64_TRUNCATED_FILE,
  WAVE64_IMAGE_TOO_LARGE,
  WAVE64_BAD_SEGMENTS,
  WAVE64_BAD_SECTIONS,
  WAVE64_UNSUPPORTED_RELOCATION,
  WAVE64_BAD_RELOCATION,
  WAVE64_UNDEFINED_SYMBOL,
  WAVE64_BAD_METADATA,
  WAVE64_BAD_DESCRIPTOR,
  WAVE64_WRONG_TARGET,
  WAVE64_NO_KERNEL,

  // Of launch.h
  WAVE64_NOT_LOADED,
  WAVE64_NO_METADATA,
  WAVE64_MISALIGNED_ENTRY,
  WAVE64_BAD_GEOMETRY,
  WAVE64_WORKGROUP_TOO_LARGE,
  WAVE64_WRONG_WORKGROUP,
  WAVE64_PARTIAL_WORKGROUP,
  WAVE64_WRONG_ARGUMENT_COUNT,
  WAVE64_WRONG_ARGUMENT_KIND,
  WAVE64_WRONG_ARGUMENT_SIZE,
  WAVE64_UNSUPPORTED_ARGUMENT,
  WAVE64_MISSING_SERVICE,
  WAVE64_KERNARG_TOO_LARGE,
  WAVE64_BAD_KERNARG_MEMORY,
  WAVE64_LDS_TOO_LARGE,
  WAVE64_NO_SCRATCH,
};

/// A one-line description in English, without a final period.
const char* wave64_describe_result(enum wave64_result result);

/// The callbacks that the host system provides.
struct wave64_host {
  void* context;
  uint32_t (*read_register)(void* context, uint32_t offset);
  void (*write_register)(void* context, uint32_t offset, uint32_t value);
  /// Returns the bus address of a zeroed, aligned 4 KiB page for a page table, or 0 if memory is exhausted.
  uint64_t (*allocate_page)(void* context);
  /// Returns the CPU pointer to a page from `allocate_page`.
  void* (*page_pointer)(void* context, uint64_t bus_address);
};

struct wave64_device {
  struct wave64_host host;
  uint32_t target;  ///< 0x90a for gfx90a
  uint32_t compute_units;
  uint32_t waves_per_simd;
  uint32_t queues;
};

/// Probes and resets the GPU.
enum wave64_result wave64_open(struct wave64_device* device, const struct wave64_host* host);
/// Kills all work and unmasks all interrupts. Address spaces must be attached, and queues created, again.
void wave64_reset(struct wave64_device* device);
/// Required after overwriting memory from which the GPU has executed code.
void wave64_invalidate_code(struct wave64_device* device);

uint32_t wave64_read(const struct wave64_device* device, uint32_t offset);
uint64_t wave64_read64(const struct wave64_device* device, uint32_t offset);
void wave64_write(struct wave64_device* device, uint32_t offset, uint32_t value);
void wave64_write64(struct wave64_device* device, uint32_t offset, uint64_t value);

// Interrupts

struct wave64_event {
  uint32_t source;  ///< One of WAVE64_EVENT_...
  uint32_t queue;
  uint32_t data;
};

/// Deasserts the interrupt line, and returns the previous INTERRUPT_STATUS. Call `wave64_take_event` afterwards.
uint32_t wave64_acknowledge(struct wave64_device* device);
bool wave64_take_event(struct wave64_device* device, struct wave64_event* event);

// Address spaces

enum wave64_permission { WAVE64_MAP_READ = 1, WAVE64_MAP_WRITE = 2, WAVE64_MAP_EXECUTE = 4, WAVE64_MAP_UNCACHED = 8 };

struct wave64_space {
  struct wave64_device* device;
  uint32_t id;
  uint64_t root;  ///< The top page directory's bus address
};

/// Creates and attaches an empty address space. Its page tables stay allocated until it is destroyed.
enum wave64_result wave64_space_create(struct wave64_space* space, struct wave64_device* device, uint32_t id);
/// Detaches `space`, and passes each of its pages from `allocate_page` to `free_page`. Disable its queues first.
void wave64_space_destroy(struct wave64_space* space, void (*free_page)(void* context, uint64_t bus_address));
void wave64_space_attach(const struct wave64_space* space);
void wave64_space_set_trap_handler(const struct wave64_space* space, uint64_t handler, uint64_t memory);

/// Addresses and sizes are multiples of 4 KiB, below 2^48; `address` may also be sign-extended from bit 47. Both calls
/// replace the mappings in the range, preserve those outside it, and invalidate the TLB. A failed call has no effect.
enum wave64_result wave64_map(const struct wave64_space* space, uint64_t address, uint64_t bus_address, uint64_t bytes,
                              uint32_t permissions);
enum wave64_result wave64_unmap(const struct wave64_space* space, uint64_t address, uint64_t bytes);

// Queue control, by queue index

/// A ring buffer that the caller fills. All addresses are in the queue's address space.
struct wave64_ring {
  uint32_t type;  ///< One of WAVE64_QUEUE_TYPE_...
  uint32_t bytes;
  uint64_t address;
  uint64_t read_pointer;
  uint64_t write_pointer;
};

struct wave64_stop {
  uint32_t cause;   ///< One of WAVE64_STOP_...
  uint32_t error;   ///< One of WAVE64_ERROR_...
  uint32_t access;  ///< One of WAVE64_ACCESS_...
  uint32_t lane;
  uint32_t wave;
  uint32_t workgroup[3];
  uint64_t address;
  uint64_t pc;
};

void wave64_queue_enable(const struct wave64_space* space, uint32_t queue, const struct wave64_ring* ring);
void wave64_queue_disable(struct wave64_device* device, uint32_t queue);
void wave64_queue_ring_doorbell(struct wave64_device* device, uint32_t queue);
/// The queue raises an interrupt when it has stopped.
void wave64_queue_halt(struct wave64_device* device, uint32_t queue);
void wave64_queue_resume(struct wave64_device* device, uint32_t queue);
void wave64_queue_kill(struct wave64_device* device, uint32_t queue);
/// One of WAVE64_QUEUE_DISABLED, _IDLE, _RUNNING, _POLLING and _STOPPED.
uint32_t wave64_queue_state(const struct wave64_device* device, uint32_t queue);
/// Returns false if the queue is not stopped.
bool wave64_queue_stopped(const struct wave64_device* device, uint32_t queue, struct wave64_stop* stop);

/// For the resident waves of a stopped queue. `operand` is as in the register WAVE_OPERAND.
uint64_t wave64_wave_pc(struct wave64_device* device, uint32_t queue, uint32_t wave);
uint32_t wave64_wave_register(struct wave64_device* device, uint32_t queue, uint32_t wave, uint32_t operand,
                              uint32_t lane);

// Driver-managed queues

/// Memory that is mapped for both the CPU (`pointer`) and the GPU (`address`).
struct wave64_memory {
  void* pointer;
  uint64_t address;
};

/// The size of the header that precedes the ring in a queue's memory.
enum { WAVE64_QUEUE_HEADER_BYTES = 512 };
/// The data of the event with which a driver-managed queue requests scratch memory or reports an invalid packet.
#define WAVE64_QUEUE_EVENT_ID 0xffffffffU
/// The high dwords of the flat-address apertures for the LDS and scratch, in such a queue's kernels.
enum { WAVE64_GROUP_APERTURE_HIGH = 0x10000, WAVE64_SCRATCH_APERTURE_HIGH = 0x20000 };

struct wave64_queue {
  struct wave64_device* device;
  uint32_t id;
  uint32_t ring_bytes;
  struct wave64_memory memory;
  uint32_t type;  ///< A call for the other queue type returns WAVE64_BAD_ARGUMENT and has no effect
  // The memory from `wave64_queue_set_scratch`, and the largest work-group that pending packets may run in it.
  uint64_t scratch_address;
  uint32_t scratch_kib;
  uint32_t scratch_group_waves;
};

/// `type` is WAVE64_QUEUE_TYPE_AQL or _DMA, and `ring_bytes` is a power of two >= 64. `memory` is writable, 64-byte
/// aligned, and holds WAVE64_QUEUE_HEADER_BYTES + `ring_bytes`.
enum wave64_result wave64_queue_create(struct wave64_queue* queue, const struct wave64_space* space, uint32_t id,
                                       uint32_t type, struct wave64_memory memory, uint32_t ring_bytes);

/// For AQL queues. Appends a packet of any type, and rings the doorbell.
enum wave64_result wave64_submit(struct wave64_queue* queue, const void* packet);
/// For AQL queues. Each appends a packet that blocks the queue until all (AND) or any (OR) of `signal_count` signals
/// are 0, and then decrements `completion_signal` unless that is 0. `signals` has 1 to 5 addresses; AND also accepts 0.
enum wave64_result wave64_barrier_and(struct wave64_queue* queue, const uint64_t* signals, uint32_t signal_count,
                                      uint64_t completion_signal);
enum wave64_result wave64_barrier_or(struct wave64_queue* queue, const uint64_t* signals, uint32_t signal_count,
                                     uint64_t completion_signal);
/// True when the GPU has completed all submitted packets.
bool wave64_queue_drained(const struct wave64_queue* queue);

/// Returns the packet that is blocked on scratch memory, or null.
const struct wave64_dispatch_packet* wave64_scratch_request(const struct wave64_queue* queue);
/// Assigns an AQL queue scratch memory for `wave_count` waves, and unblocks the packet that requested it.
enum wave64_result wave64_give_scratch(struct wave64_queue* queue, uint64_t address, uint32_t kib_per_wave,
                                       uint32_t wave_count);
/// Assigns a drained AQL queue the writable, 1 KiB-aligned memory that `wave64_launch` partitions among a kernel's
/// waves.
enum wave64_result wave64_queue_set_scratch(struct wave64_queue* queue, uint64_t address, uint64_t bytes);

/// Initializes a signal in 64 aligned bytes. With a nonzero `event_id`, the GPU posts an event when it updates it.
void wave64_signal_create(struct wave64_memory memory, int64_t value, uint32_t event_id);
int64_t wave64_signal_value(struct wave64_memory signal);

/// For DMA queues. Each call appends its packets, or none if they do not all fit, and rings the doorbell.
enum wave64_result wave64_dma_copy(struct wave64_queue* queue, uint64_t destination, uint64_t source, uint64_t bytes);
/// `destination` and `bytes` are multiples of 4.
enum wave64_result wave64_dma_fill(struct wave64_queue* queue, uint64_t destination, uint32_t value, uint64_t bytes);
/// Posts an event with the low 28 bits of `data` once the preceding packets have completed.
enum wave64_result wave64_dma_interrupt(struct wave64_queue* queue, uint32_t data);
/// Writes `value` to the aligned dword at `address` once the preceding packets have completed.
enum wave64_result wave64_dma_fence(struct wave64_queue* queue, uint64_t address, uint32_t value);
/// Blocks the queue until `(dword & mask) comparison reference` holds for the aligned dword at `address`.
enum wave64_result wave64_dma_poll(struct wave64_queue* queue, uint64_t address, uint32_t mask,
                                   enum wave64_poll_comparison comparison, uint32_t reference);
/// Blocks the queue until the signal at the address `signal` has counted down to 0.
enum wave64_result wave64_dma_wait_signal(struct wave64_queue* queue, uint64_t signal);
/// Atomically decrements the signal once the preceding packets have completed. It posts no event.
enum wave64_result wave64_dma_decrement_signal(struct wave64_queue* queue, uint64_t signal);

#ifdef __cplusplus
}
#endif
