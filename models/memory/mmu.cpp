#include <wave64/models/memory/mmu.h>

namespace wave64 {
namespace {

constexpr u64 get_required_permissions(access_kind kind) {
  switch (kind) {
  case access_kind::read: return WAVE64_ENTRY_READ;
  case access_kind::write: return WAVE64_ENTRY_WRITE;
  case access_kind::read_write: return WAVE64_ENTRY_READ | WAVE64_ENTRY_WRITE;
  case access_kind::fetch: break;
  }
  return WAVE64_ENTRY_EXECUTE;
}

constexpr unsigned page_shift = 12;
constexpr unsigned table_index_bits = 9;

/// `entry` maps the 2^`shift` bytes around `address`.
translation decode_range(const address_space_layout& layout, u64 entry, unsigned shift, u64 physical, u64 address) {
  const u64 offset = address - layout.first;
  const u64 page_bytes = u64{1} << shift;
  const u64 page_offset = offset & ~(page_bytes - 1);
  u64 size = std::max(page_bytes, wave64_entry_reach(entry, 0));
  // A fragment that would start below bus address 0 is invalid, so use only the page.
  if (page_offset % size > (entry & WAVE64_ENTRY_PAGE_ADDRESS)) size = page_bytes;
  const u64 first = layout.first + (offset & ~(size - 1));
  return {lane_status::ok, first, std::min(size, layout.last - first + 1), physical - page_offset % size};
}

}  // namespace

mmu::mmu(lane_adapter& port) : port_(port) { port.set_translator(*this); }

void mmu::set_layout(address_space_id space, address_space_layout layout) {
  spaces_.at(space).layout = std::move(layout);
  invalidate(u64{1} << space);
}

void mmu::invalidate(u64 space_mask) {
  for (const unsigned id : lanes_of(space_mask)) {
    spaces_[id].tlb.clear();
    ++spaces_[id].invalidation_count;
  }
  port_.invalidate_translations();
}

void mmu::reset() {
  for (context& space : spaces_) space.layout = {};
  invalidate(~u64{0});
  walk_count_ = 0;
}

/// `read_entry(physical_address, entry)` returns a `lane_status`. It may call `wait()`, so `layout` must be a copy.
template <class ReadEntry>
mmu::mapping mmu::find_mapping(const address_space_layout& layout, u64 address, ReadEntry read_entry) {
  for (const address_aperture& aperture : layout.apertures) {
    if (address < aperture.first || address > aperture.last) continue;
    return {{lane_status::ok, aperture.first, aperture.last - aperture.first + 1, aperture.physical},
            WAVE64_ENTRY_READ | WAVE64_ENTRY_WRITE | WAVE64_ENTRY_EXECUTE};
  }
  if (address < layout.first || address > layout.last) return {};
  const auto get_physical = [&](u64 entry, u64 address_mask) {
    return (entry & address_mask) + ((entry & WAVE64_ENTRY_SYSTEM) != 0 ? 0 : layout.local_memory_offset);
  };

  u64 entry = layout.root;
  u64 offset = address - layout.first;
  unsigned level = layout.directory_levels;
  unsigned shift = page_shift + (level == 0 ? 0 : layout.block_size + table_index_bits * level);
  while ((entry & WAVE64_ENTRY_VALID) != 0) {
    const u64 entry_address = get_physical(entry, WAVE64_ENTRY_TABLE_ADDRESS) + sizeof entry * (offset >> shift);
    if (const lane_status status = read_entry(entry_address, entry); status != lane_status::ok) return {{status}};
    offset &= (u64{1} << shift) - 1;
    const bool is_leaf = level == 0 ? shift == page_shift || (entry & WAVE64_ENTRY_TRANSLATE_FURTHER) == 0
                                    : (entry & WAVE64_ENTRY_LARGE_PAGE) != 0;
    if (is_leaf && (entry & WAVE64_ENTRY_VALID) != 0)
      return {decode_range(layout, entry, shift, get_physical(entry, WAVE64_ENTRY_PAGE_ADDRESS), address), entry};
    if (level == 0) {
      shift = page_shift;
    } else if (--level == 0) {
      shift = std::min(shift, page_shift + static_cast<unsigned>(entry >> WAVE64_ENTRY_BLOCK_FRAGMENT_SHIFT));
    } else {
      shift -= table_index_bits;
    }
  }
  return {};
}

std::optional<u64> mmu::translate_dbg(address_space_id space, u64 address) const {
  const u64 table_address = wave64_strip_sign_extension(address);
  const auto read_entry = [&](u64 entry_address, u64& entry) {
    burst_payload payload;
    const std::span bytes = std::as_writable_bytes(std::span(&entry, 1));
    payload.prepare({::tlm::TLM_READ_COMMAND, entry_address, bytes, {space, transaction_kind::page_table}},
                    port_.get_bus_config());
    if (port_.memory->transport_dbg(payload) != payload.get_data_length()) return lane_status::bus_error;
    payload.copy_read_data(bytes);
    return lane_status::ok;
  };
  const translation range = find_mapping(spaces_.at(space).layout, table_address, read_entry).range;
  if (range.status != lane_status::ok) return std::nullopt;
  return range.physical + (table_address - range.first);
}

translation mmu::translate(address_space_id space, u64 address, access_kind kind, sc_core::sc_time& delay) {
  const u64 table_address = wave64_strip_sign_extension(address);
  if (space >= address_space_count || table_address >= WAVE64_ADDRESS_LIMIT) return {};
  const mapping result = look_up(space, table_address, delay);
  const u64 required = get_required_permissions(kind);
  if (result.range.status == lane_status::ok && (result.entry & required) != required) return {lane_status::forbidden};
  translation range = result.range;
  range.first += address - table_address;
  range.uncached = (result.entry & WAVE64_ENTRY_MEMORY_TYPE) == WAVE64_ENTRY_UNCACHED;
  return range;
}

mmu::mapping mmu::look_up(address_space_id id, u64 address, sc_core::sc_time& delay) {
  context& space = spaces_[id];
  const auto it = space.tlb.lower_bound(address);
  if (it != space.tlb.end() && address - it->first < it->second.range.size) return it->second;

  // The memory may call wait(). Repeat the walk if the TLB was invalidated during it.
  mapping result;
  u64 invalidation_count = 0;
  do {
    invalidation_count = space.invalidation_count;
    ++walk_count_;
    result = find_mapping(address_space_layout(space.layout), address, [&](u64 entry_address, u64& entry) {
      return port_.read_page_table(id, entry_address, std::as_writable_bytes(std::span(&entry, 1)), delay);
    });
  } while (invalidation_count != space.invalidation_count);

  if (result.range.status == lane_status::ok) {
    if (space.tlb.size() >= tlb_capacity) space.tlb.clear();
    space.tlb[result.range.first] = result;
  }
  return result;
}

}  // namespace wave64
