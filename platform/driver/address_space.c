// Page tables. Entries use the largest possible fragments and pages, to minimize the GPU's translations.
#include <wave64/models/memory/page_table.h>
#include <wave64/platform/driver/driver.h>

/// The new mapping of [first, end). Without WAVE64_ENTRY_VALID in `flags`, the range is unmapped.
struct mapping_change {
  const struct wave64_host* host;
  uint64_t first;
  uint64_t end;
  uint64_t bus_address;
  uint64_t flags;
};

static volatile uint64_t* get_table(const struct wave64_host* host, uint64_t entry) {
  return host->page_pointer(host->context, entry & WAVE64_ENTRY_PAGE_ADDRESS);
}

static bool is_valid(uint64_t entry) { return (entry & WAVE64_ENTRY_VALID) != 0; }

static bool is_table(uint64_t entry, unsigned level) {
  return level > 0 && is_valid(entry) && (entry & WAVE64_ENTRY_LARGE_PAGE) == 0;
}

static uint64_t make_entry(const struct mapping_change* change, uint64_t address, unsigned level) {
  if (!is_valid(change->flags)) return 0;
  uint64_t fragment = 0;
  for (uint64_t size = 2 * WAVE64_PAGE_BYTES; fragment < WAVE64_ENTRY_FRAGMENT_MAX; size *= 2, ++fragment) {
    const uint64_t first = address & ~(size - 1);
    if (first < change->first || first + size > change->end) break;
  }
  return (change->bus_address + (address - change->first)) | change->flags | fragment << WAVE64_ENTRY_FRAGMENT_SHIFT |
         (level > 0 ? WAVE64_ENTRY_LARGE_PAGE : 0);
}

/// Replaces an invalid entry or a 2 MiB page with an equivalent table.
static bool expand_to_table(const struct wave64_host* host, volatile uint64_t* entry) {
  const uint64_t page = host->allocate_page(host->context);
  if (page == 0) return false;
  const uint64_t small_page = *entry & ~WAVE64_ENTRY_LARGE_PAGE;
  if (is_valid(small_page)) {
    volatile uint64_t* table = get_table(host, page);
    for (unsigned n = 0; n < WAVE64_TABLE_ENTRIES; ++n) table[n] = small_page + n * WAVE64_PAGE_BYTES;
  }
  __atomic_thread_fence(__ATOMIC_RELEASE);
  *entry = page | WAVE64_ENTRY_VALID;
  return true;
}

/// Allocates the tables for [first, end) below `parent`. With `commit`, also writes the leaf entries.
static bool update_tables(const struct mapping_change* change, uint64_t parent, unsigned level, uint64_t first,
                          uint64_t end, bool commit) {
  volatile uint64_t* table = get_table(change->host, parent);
  const uint64_t span = wave64_entry_span(level);
  const bool is_mapping = is_valid(change->flags);
  const bool large_pages_fit = level == 1 && ((change->bus_address - change->first) & (span - 1)) == 0;
  for (uint64_t address = first, next_address = 0; address < end; address = next_address) {
    next_address = (address | (span - 1)) < end ? (address | (span - 1)) + 1 : end;
    volatile uint64_t* entry = &table[wave64_entry_index(address, level)];
    if (!is_table(*entry, level)) {
      if (!is_mapping && !is_valid(*entry)) continue;
      if (level == 0 || (next_address - address == span && (large_pages_fit || !is_mapping))) {
        if (commit) *entry = make_entry(change, address, level);
        continue;
      }
      if (!expand_to_table(change->host, entry)) return false;
    }
    if (!update_tables(change, *entry, level - 1, address, next_address, commit)) return false;
  }
  return true;
}

static bool apply_change(const struct wave64_space* space, const struct mapping_change* change) {
  return update_tables(change, space->root, WAVE64_TOP_LEVEL, change->first, change->end, false) &&
         update_tables(change, space->root, WAVE64_TOP_LEVEL, change->first, change->end, true);
}

/// Splits the fragment that straddles `address`, if any, at that address.
static bool split_fragment(const struct wave64_space* space, uint64_t address) {
  const struct wave64_host* host = &space->device->host;
  if (address == WAVE64_ADDRESS_LIMIT) return true;
  unsigned level = WAVE64_TOP_LEVEL;
  uint64_t entry = get_table(host, space->root)[wave64_entry_index(address, level)];
  while (is_table(entry, level)) entry = get_table(host, entry)[wave64_entry_index(address, --level)];
  const uint64_t fragment_bytes = wave64_entry_reach(entry, level);
  const uint64_t fragment_offset = address & (fragment_bytes - 1);
  if (!is_valid(entry) || fragment_offset == 0) return true;

  const uint64_t bus_address = (entry & WAVE64_ENTRY_PAGE_ADDRESS) + (address & (wave64_entry_span(level) - 1));
  const uint64_t flags = entry & (WAVE64_ENTRY_VALID | WAVE64_ENTRY_READ | WAVE64_ENTRY_WRITE | WAVE64_ENTRY_EXECUTE |
                                  WAVE64_ENTRY_UNCACHED);
  const struct mapping_change lower_range = {host, address - fragment_offset, address, bus_address - fragment_offset,
                                             flags};
  const struct mapping_change upper_range = {host, address, address - fragment_offset + fragment_bytes, bus_address,
                                             flags};
  return apply_change(space, &lower_range) && apply_change(space, &upper_range);
}

static bool is_page_range(uint64_t first, uint64_t bytes) {
  return ((first | bytes) & (WAVE64_PAGE_BYTES - 1)) == 0 && first <= WAVE64_ADDRESS_LIMIT &&
         bytes <= WAVE64_ADDRESS_LIMIT - first;
}

static enum wave64_result change_range(const struct wave64_space* space, uint64_t address, uint64_t bus_address,
                                       uint64_t bytes, uint64_t flags) {
  address = wave64_strip_sign_extension(address);
  if (!is_page_range(address, bytes) || !is_page_range(bus_address, bytes)) return WAVE64_BAD_ARGUMENT;
  const struct mapping_change change = {&space->device->host, address, address + bytes, bus_address, flags};
  if (!split_fragment(space, change.first) || !split_fragment(space, change.end) || !apply_change(space, &change))
    return WAVE64_NO_MEMORY;
  wave64_write(space->device, WAVE64_REG_TLB_INVALIDATE, 1U << space->id);
  return WAVE64_OK;
}

enum wave64_result wave64_map(const struct wave64_space* space, uint64_t address, uint64_t bus_address, uint64_t bytes,
                              uint32_t permissions) {
  return change_range(space, address, bus_address, bytes,
                      WAVE64_ENTRY_VALID | ((permissions & WAVE64_MAP_READ) ? WAVE64_ENTRY_READ : 0) |
                          ((permissions & WAVE64_MAP_WRITE) ? WAVE64_ENTRY_WRITE : 0) |
                          ((permissions & WAVE64_MAP_EXECUTE) ? WAVE64_ENTRY_EXECUTE : 0) |
                          ((permissions & WAVE64_MAP_UNCACHED) ? WAVE64_ENTRY_UNCACHED : 0));
}

enum wave64_result wave64_unmap(const struct wave64_space* space, uint64_t address, uint64_t bytes) {
  return change_range(space, address, 0, bytes, 0);
}

enum wave64_result wave64_space_create(struct wave64_space* space, struct wave64_device* device, uint32_t id) {
  if (id >= WAVE64_ADDRESS_SPACES) return WAVE64_BAD_ARGUMENT;
  space->device = device;
  space->id = id;
  space->root = device->host.allocate_page(device->host.context);
  if (space->root == 0) return WAVE64_NO_MEMORY;
  wave64_space_attach(space);
  return WAVE64_OK;
}

static void free_tables(const struct wave64_host* host, uint64_t parent, unsigned level,
                        void (*free_page)(void*, uint64_t)) {
  volatile uint64_t* table = get_table(host, parent);
  for (unsigned n = 0; n < WAVE64_TABLE_ENTRIES; ++n) {
    if (is_table(table[n], level)) free_tables(host, table[n], level - 1, free_page);
  }
  free_page(host->context, parent & WAVE64_ENTRY_PAGE_ADDRESS);
}

void wave64_space_destroy(struct wave64_space* space, void (*free_page)(void* context, uint64_t bus_address)) {
  wave64_write(space->device, WAVE64_REG_SPACE_SELECT, space->id);
  wave64_write64(space->device, WAVE64_REG_SPACE_PAGE_TABLE, 0);
  free_tables(&space->device->host, space->root, WAVE64_TOP_LEVEL, free_page);
  space->root = 0;
}

void wave64_space_attach(const struct wave64_space* space) {
  wave64_write(space->device, WAVE64_REG_SPACE_SELECT, space->id);
  wave64_write64(space->device, WAVE64_REG_SPACE_PAGE_TABLE, space->root | WAVE64_ENTRY_VALID);
}

void wave64_space_set_trap_handler(const struct wave64_space* space, uint64_t handler, uint64_t memory) {
  wave64_write(space->device, WAVE64_REG_SPACE_SELECT, space->id);
  wave64_write64(space->device, WAVE64_REG_SPACE_TRAP_MEMORY, memory);
  wave64_write64(space->device, WAVE64_REG_SPACE_TRAP_HANDLER, handler);
}
