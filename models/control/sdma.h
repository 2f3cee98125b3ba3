// The SDMA packets that DMA queues execute, for C and C++. The opcode is the low byte of a packet's first dword, and
// the sub-opcode the next byte. docs/registers.md has the layouts.
#pragma once

enum wave64_dma_opcode {
  WAVE64_DMA_NOP = 0,
  WAVE64_DMA_COPY = 1,
  WAVE64_DMA_WRITE = 2,
  WAVE64_DMA_INDIRECT = 4,
  WAVE64_DMA_FENCE = 5,
  WAVE64_DMA_TRAP = 6,
  WAVE64_DMA_POLL = 8,
  WAVE64_DMA_ATOMIC = 10,
  WAVE64_DMA_FILL = 11,
  WAVE64_DMA_PAGE_ENTRIES = 12,
  WAVE64_DMA_WRITE_REGISTER = 14,
  WAVE64_DMA_TIMESTAMP = 13 | 2 << 8,
  WAVE64_DMA_COPY_RECTANGLE = 1 | 4 << 8,
};

/// The comparison of a poll packet: `(dword & mask) comparison reference`, unsigned.
enum wave64_poll_comparison {
  WAVE64_POLL_LESS = 1,
  WAVE64_POLL_LESS_OR_EQUAL = 2,
  WAVE64_POLL_EQUAL = 3,
  WAVE64_POLL_NOT_EQUAL = 4,
  WAVE64_POLL_GREATER_OR_EQUAL = 5,
  WAVE64_POLL_GREATER = 6,
};

#define WAVE64_DMA_POLL_COMPARISON_SHIFT 28
#define WAVE64_DMA_POLL_MEMORY (1U << 31)
/// In a poll packet's last dword.
#define WAVE64_DMA_POLL_UNLIMITED_RETRIES (0xfffU << 16)
#define WAVE64_DMA_ATOMIC_ADD_64 (47U << 25)
#define WAVE64_DMA_FILL_DWORDS (2U << 30)
#define WAVE64_DMA_TRAP_CONTEXT 0x0fffffffU
/// Maximum size of one copy or fill packet that is valid on every target.
#define WAVE64_DMA_MAX_BYTES (1U << 22)
