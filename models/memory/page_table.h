// gfx9's page tables, for C and C++: four levels of 512 entries over a 48-bit address space. Level 0 maps pages.
#pragma once

#include <stdint.h>

#define WAVE64_PAGE_BYTES UINT64_C(4096)
#define WAVE64_ADDRESS_LIMIT (UINT64_C(1) << 48)
#define WAVE64_TOP_LEVEL 3U
#define WAVE64_TABLE_ENTRIES 512U

#define WAVE64_ENTRY_VALID UINT64_C(1)
/// The address is on the system bus, not in the device's own memory. Only `pci_gpu` has such memory.
#define WAVE64_ENTRY_SYSTEM (UINT64_C(1) << 1)
#define WAVE64_ENTRY_EXECUTE (UINT64_C(1) << 4)
#define WAVE64_ENTRY_READ (UINT64_C(1) << 5)
#define WAVE64_ENTRY_WRITE (UINT64_C(1) << 6)
/// Fragment f declares that the aligned block of 2^f pages containing this one is contiguous and has its permissions.
#define WAVE64_ENTRY_FRAGMENT_SHIFT 7
#define WAVE64_ENTRY_FRAGMENT_MAX 31U
/// Above level 0: the entry maps its entire span instead of pointing to a table.
#define WAVE64_ENTRY_LARGE_PAGE (UINT64_C(1) << 54)
/// At level 0, below a directory entry with a block fragment size: the entry points to a table of 4 KiB pages.
#define WAVE64_ENTRY_TRANSLATE_FURTHER (UINT64_C(1) << 56)
/// In a directory entry at level 1: size f makes each entry of its table span 2^f pages.
#define WAVE64_ENTRY_BLOCK_FRAGMENT_SHIFT 59
/// Types 0 to 2 (non-coherent, read-write and coherent) are cached.
#define WAVE64_ENTRY_MEMORY_TYPE (UINT64_C(3) << 57)
#define WAVE64_ENTRY_UNCACHED WAVE64_ENTRY_MEMORY_TYPE
#define WAVE64_ENTRY_PAGE_ADDRESS UINT64_C(0x0000fffffffff000)
#define WAVE64_ENTRY_TABLE_ADDRESS UINT64_C(0x0000ffffffffffc0)

/// Converts an address that is sign-extended from bit 47 to the 48-bit address that indexes the tables, and returns any
/// other unchanged. `address` is valid if the result is below WAVE64_ADDRESS_LIMIT.
static inline uint64_t wave64_strip_sign_extension(uint64_t address) {
  return ~address < WAVE64_ADDRESS_LIMIT / 2 ? address & (WAVE64_ADDRESS_LIMIT - 1) : address;
}

/// Returns the number of bytes that one entry at `level` spans.
static inline uint64_t wave64_entry_span(unsigned level) { return WAVE64_PAGE_BYTES << 9 * level; }

static inline unsigned wave64_entry_index(uint64_t address, unsigned level) {
  return (unsigned)(address >> (12 + 9 * level)) % WAVE64_TABLE_ENTRIES;
}

/// Returns the size of the aligned range that a leaf entry describes, including its fragment.
static inline uint64_t wave64_entry_reach(uint64_t entry, unsigned level) {
  const uint64_t fragment = WAVE64_PAGE_BYTES << (entry >> WAVE64_ENTRY_FRAGMENT_SHIFT & WAVE64_ENTRY_FRAGMENT_MAX);
  return fragment > wave64_entry_span(level) ? fragment : wave64_entry_span(level);
}
