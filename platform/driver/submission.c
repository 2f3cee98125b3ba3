// Driver-managed rings, and signals. Each ring has a single producer.
#include <wave64/models/memory/page_table.h>
#include <wave64/platform/driver/driver.h>

/// Precedes the ring. A DMA queue uses only the descriptor's read and write indices.
struct queue_header {
  struct wave64_queue_descriptor descriptor;
  struct wave64_signal inactive_signal;
};
_Static_assert(sizeof(struct queue_header) <= WAVE64_QUEUE_HEADER_BYTES, "the header must end before the ring");

static volatile struct queue_header* get_header(const struct wave64_queue* queue) { return queue->memory.pointer; }

/// A kernel can overwrite the indices, so any `byte_index` is masked to a dword inside the ring.
static void* get_ring_pointer(const struct wave64_queue* queue, uint64_t byte_index) {
  return (char*)queue->memory.pointer + WAVE64_QUEUE_HEADER_BYTES + (byte_index & (queue->ring_bytes - 4));
}

static void fill_dwords(volatile void* memory, uint32_t bytes, uint32_t value) {
  for (uint32_t n = 0; n < bytes / 4; ++n) ((volatile uint32_t*)memory)[n] = value;
}

/// Makes the packets below `write_index` visible to the GPU.
static enum wave64_result publish_write_index(struct wave64_queue* queue, uint64_t write_index) {
  __atomic_thread_fence(__ATOMIC_RELEASE);
  get_header(queue)->descriptor.write_index = write_index;
  wave64_queue_ring_doorbell(queue->device, queue->id);
  return WAVE64_OK;
}

/// In the units of the queue's indices.
static uint64_t get_pending_count(const struct wave64_queue* queue) {
  const uint64_t pending_count = get_header(queue)->descriptor.write_index - get_header(queue)->descriptor.read_index;
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  return pending_count;
}

bool wave64_queue_drained(const struct wave64_queue* queue) { return get_pending_count(queue) == 0; }

enum wave64_result wave64_queue_create(struct wave64_queue* queue, const struct wave64_space* space, uint32_t id,
                                       uint32_t type, struct wave64_memory memory, uint32_t ring_bytes) {
  if (id >= space->device->queues || (type != WAVE64_QUEUE_TYPE_AQL && type != WAVE64_QUEUE_TYPE_DMA) ||
      ring_bytes < WAVE64_PACKET_BYTES || (ring_bytes & (ring_bytes - 1)) != 0 || memory.address % 64 != 0) {
    return WAVE64_BAD_ARGUMENT;
  }
  wave64_queue_disable(space->device, id);
  *queue = (struct wave64_queue){
      .device = space->device, .id = id, .ring_bytes = ring_bytes, .memory = memory, .type = type};
  fill_dwords(memory.pointer, WAVE64_QUEUE_HEADER_BYTES, 0);
  fill_dwords(get_ring_pointer(queue, 0), ring_bytes, type == WAVE64_QUEUE_TYPE_AQL ? WAVE64_PACKET_INVALID : 0);

  const struct wave64_ring ring = {type, ring_bytes, memory.address + WAVE64_QUEUE_HEADER_BYTES,
                                   memory.address + offsetof(struct wave64_queue_descriptor, read_index),
                                   memory.address + offsetof(struct wave64_queue_descriptor, write_index)};
  const size_t signal_offset = offsetof(struct queue_header, inactive_signal);
  const struct wave64_memory signal = {(char*)memory.pointer + signal_offset, memory.address + signal_offset};
  wave64_signal_create(signal, 0, WAVE64_QUEUE_EVENT_ID);

  volatile struct wave64_queue_descriptor* descriptor = &get_header(queue)->descriptor;
  descriptor->ring = ring.address;
  descriptor->packets = ring_bytes / WAVE64_PACKET_BYTES;
  descriptor->read_index_offset = offsetof(struct wave64_queue_descriptor, read_index);
  descriptor->group_aperture_high = WAVE64_GROUP_APERTURE_HIGH;
  descriptor->scratch_aperture_high = WAVE64_SCRATCH_APERTURE_HIGH;
  descriptor->inactive_signal = signal.address;
  wave64_queue_enable(space, id, &ring);
  return WAVE64_OK;
}

// AQL

enum wave64_result wave64_submit(struct wave64_queue* queue, const void* packet) {
  if (queue->type != WAVE64_QUEUE_TYPE_AQL) return WAVE64_BAD_ARGUMENT;
  if (get_pending_count(queue) >= queue->ring_bytes / WAVE64_PACKET_BYTES) return WAVE64_QUEUE_FULL;
  const uint64_t index = get_header(queue)->descriptor.write_index;
  // With a single producer the GPU reads nothing beyond the write index, so the header need not be written last.
  volatile unsigned char* slot = get_ring_pointer(queue, index * WAVE64_PACKET_BYTES);
  for (unsigned n = 0; n < WAVE64_PACKET_BYTES; ++n) slot[n] = ((const unsigned char*)packet)[n];
  return publish_write_index(queue, index + 1);
}

static bool is_signal_address(uint64_t address) { return address != 0 && address % sizeof(struct wave64_signal) == 0; }

static enum wave64_result submit_barrier(struct wave64_queue* queue, enum wave64_packet_type type,
                                         const uint64_t* signals, uint32_t signal_count, uint64_t completion_signal) {
  struct wave64_barrier_packet packet = {.header = (uint16_t)(type | WAVE64_HEADER_IN_ORDER),
                                         .completion_signal = completion_signal};
  if (signal_count > sizeof packet.signals / sizeof packet.signals[0]) return WAVE64_BAD_ARGUMENT;
  if (completion_signal != 0 && !is_signal_address(completion_signal)) return WAVE64_BAD_ARGUMENT;
  for (uint32_t n = 0; n < signal_count; ++n) {
    if (!is_signal_address(signals[n])) return WAVE64_BAD_ARGUMENT;
    packet.signals[n] = signals[n];
  }
  return wave64_submit(queue, &packet);
}

enum wave64_result wave64_barrier_and(struct wave64_queue* queue, const uint64_t* signals, uint32_t signal_count,
                                      uint64_t completion_signal) {
  return submit_barrier(queue, WAVE64_PACKET_BARRIER_AND, signals, signal_count, completion_signal);
}

enum wave64_result wave64_barrier_or(struct wave64_queue* queue, const uint64_t* signals, uint32_t signal_count,
                                     uint64_t completion_signal) {
  if (signal_count == 0) return WAVE64_BAD_ARGUMENT;
  return submit_barrier(queue, WAVE64_PACKET_BARRIER_OR, signals, signal_count, completion_signal);
}

const struct wave64_dispatch_packet* wave64_scratch_request(const struct wave64_queue* queue) {
  if (get_header(queue)->inactive_signal.value != WAVE64_INACTIVE_NEEDS_SCRATCH) return NULL;
  return get_ring_pointer(queue, get_header(queue)->descriptor.read_index * WAVE64_PACKET_BYTES);
}

enum wave64_result wave64_give_scratch(struct wave64_queue* queue, uint64_t address, uint32_t kib_per_wave,
                                       uint32_t wave_count) {
  if (queue->type != WAVE64_QUEUE_TYPE_AQL) return WAVE64_BAD_ARGUMENT;
  volatile struct queue_header* header = get_header(queue);
  header->descriptor.scratch_resource[0] = (uint32_t)address;
  header->descriptor.scratch_resource[1] = (uint32_t)(address % WAVE64_ADDRESS_LIMIT >> 32);
  header->descriptor.scratch_ring = kib_per_wave << WAVE64_SCRATCH_KIB_SHIFT |
                                    (wave_count < WAVE64_SCRATCH_MAX_WAVES ? wave_count : WAVE64_SCRATCH_MAX_WAVES);
  __atomic_thread_fence(__ATOMIC_RELEASE);
  header->inactive_signal.value = 0;
  wave64_queue_ring_doorbell(queue->device, queue->id);
  return WAVE64_OK;
}

void wave64_signal_create(struct wave64_memory memory, int64_t value, uint32_t event_id) {
  volatile struct wave64_signal* signal = memory.pointer;
  fill_dwords(signal, sizeof *signal, 0);
  signal->kind = WAVE64_SIGNAL_KIND_USER;
  signal->value = value;
  signal->event_id = event_id;
  // Events carry the id themselves, so the mailbox can be a reserved word of the signal.
  if (event_id != 0) signal->mailbox = memory.address + offsetof(struct wave64_signal, reserved1[1]);
}

int64_t wave64_signal_value(struct wave64_memory signal) {
  const int64_t value = ((volatile struct wave64_signal*)signal.pointer)->value;
  __atomic_thread_fence(__ATOMIC_ACQUIRE);
  return value;
}

// DMA

/// Appends a packet at `*index`. Returns false if the ring has insufficient capacity.
static bool append_packet(struct wave64_queue* queue, uint64_t* index, const uint32_t* packet, uint32_t bytes) {
  if (*index + bytes - get_header(queue)->descriptor.read_index > queue->ring_bytes) return false;
  for (uint32_t n = 0; n < bytes / 4; ++n, *index += 4)
    *(volatile uint32_t*)get_ring_pointer(queue, *index) = packet[n];
  return true;
}

static uint32_t get_chunk_bytes(uint64_t bytes) {
  return bytes < WAVE64_DMA_MAX_BYTES ? (uint32_t)bytes : WAVE64_DMA_MAX_BYTES;
}

enum wave64_result wave64_dma_copy(struct wave64_queue* queue, uint64_t destination, uint64_t source, uint64_t bytes) {
  if (queue->type != WAVE64_QUEUE_TYPE_DMA) return WAVE64_BAD_ARGUMENT;
  uint64_t index = get_header(queue)->descriptor.write_index;
  for (uint32_t chunk_bytes = 0; bytes != 0; destination += chunk_bytes, source += chunk_bytes, bytes -= chunk_bytes) {
    chunk_bytes = get_chunk_bytes(bytes);
    const uint32_t packet[] = {WAVE64_DMA_COPY,
                               chunk_bytes - 1,
                               0,
                               (uint32_t)source,
                               (uint32_t)(source >> 32),
                               (uint32_t)destination,
                               (uint32_t)(destination >> 32)};
    if (!append_packet(queue, &index, packet, sizeof packet)) return WAVE64_QUEUE_FULL;
  }
  return publish_write_index(queue, index);
}

enum wave64_result wave64_dma_fill(struct wave64_queue* queue, uint64_t destination, uint32_t value, uint64_t bytes) {
  if (queue->type != WAVE64_QUEUE_TYPE_DMA || (destination | bytes) % 4 != 0) return WAVE64_BAD_ARGUMENT;
  uint64_t index = get_header(queue)->descriptor.write_index;
  for (uint32_t chunk_bytes = 0; bytes != 0; destination += chunk_bytes, bytes -= chunk_bytes) {
    chunk_bytes = get_chunk_bytes(bytes);
    const uint32_t packet[] = {WAVE64_DMA_FILL | WAVE64_DMA_FILL_DWORDS, (uint32_t)destination,
                               (uint32_t)(destination >> 32), value, chunk_bytes - 4};
    if (!append_packet(queue, &index, packet, sizeof packet)) return WAVE64_QUEUE_FULL;
  }
  return publish_write_index(queue, index);
}

static enum wave64_result submit_dma_packets(struct wave64_queue* queue, const uint32_t* packets, uint32_t bytes) {
  if (queue->type != WAVE64_QUEUE_TYPE_DMA) return WAVE64_BAD_ARGUMENT;
  uint64_t index = get_header(queue)->descriptor.write_index;
  return append_packet(queue, &index, packets, bytes) ? publish_write_index(queue, index) : WAVE64_QUEUE_FULL;
}

enum wave64_result wave64_dma_interrupt(struct wave64_queue* queue, uint32_t data) {
  const uint32_t packet[] = {WAVE64_DMA_TRAP, data & WAVE64_DMA_TRAP_CONTEXT};
  return submit_dma_packets(queue, packet, sizeof packet);
}

enum wave64_result wave64_dma_fence(struct wave64_queue* queue, uint64_t address, uint32_t value) {
  if (address % 4 != 0) return WAVE64_BAD_ARGUMENT;
  const uint32_t packet[] = {WAVE64_DMA_FENCE, (uint32_t)address, (uint32_t)(address >> 32), value};
  return submit_dma_packets(queue, packet, sizeof packet);
}

enum { POLL_DWORDS = 6 };

static void encode_poll(uint32_t* packet, uint64_t address, uint32_t mask, enum wave64_poll_comparison comparison,
                        uint32_t reference) {
  packet[0] = WAVE64_DMA_POLL | WAVE64_DMA_POLL_MEMORY | (uint32_t)comparison << WAVE64_DMA_POLL_COMPARISON_SHIFT;
  packet[1] = (uint32_t)address;
  packet[2] = (uint32_t)(address >> 32);
  packet[3] = reference;
  packet[4] = mask;
  packet[5] = WAVE64_DMA_POLL_UNLIMITED_RETRIES;
}

enum wave64_result wave64_dma_poll(struct wave64_queue* queue, uint64_t address, uint32_t mask,
                                   enum wave64_poll_comparison comparison, uint32_t reference) {
  if (address % 4 != 0 || comparison < WAVE64_POLL_LESS || comparison > WAVE64_POLL_GREATER) return WAVE64_BAD_ARGUMENT;
  uint32_t packet[POLL_DWORDS];
  encode_poll(packet, address, mask, comparison, reference);
  return submit_dma_packets(queue, packet, sizeof packet);
}

enum wave64_result wave64_dma_wait_signal(struct wave64_queue* queue, uint64_t signal) {
  if (!is_signal_address(signal)) return WAVE64_BAD_ARGUMENT;
  const uint64_t address = signal + offsetof(struct wave64_signal, value);
  // The high dword is polled first, because it stays 0 while the low one counts down.
  uint32_t packets[2 * POLL_DWORDS];
  encode_poll(packets, address + 4, UINT32_MAX, WAVE64_POLL_EQUAL, 0);
  encode_poll(packets + POLL_DWORDS, address, UINT32_MAX, WAVE64_POLL_EQUAL, 0);
  return submit_dma_packets(queue, packets, sizeof packets);
}

enum wave64_result wave64_dma_decrement_signal(struct wave64_queue* queue, uint64_t signal) {
  if (!is_signal_address(signal)) return WAVE64_BAD_ARGUMENT;
  const uint64_t address = signal + offsetof(struct wave64_signal, value);
  const uint32_t packet[8] = {WAVE64_DMA_ATOMIC | WAVE64_DMA_ATOMIC_ADD_64, (uint32_t)address,
                              (uint32_t)(address >> 32), UINT32_MAX, UINT32_MAX};
  return submit_dma_packets(queue, packet, sizeof packet);
}
