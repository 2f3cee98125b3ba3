// Address translation and DMI requests.
#include <algorithm>

#include <wave64/tlm/lane_adapter.h>

namespace wave64 {

using sc_core::sc_time;

void lane_adapter::set_translator(address_translator& translator) {
  translator_ = &translator;
  invalidate_translations();
}

void lane_adapter::invalidate_translations() {
  tlb_.clear();
  if (listener_ != nullptr) listener_->on_translations_changed();
}

void lane_adapter::set_aborting(bool aborting) {
  aborting_ = aborting;
  if (aborting) bus_locks_->revoke_locks(this);
  tlb_.clear();
}

void lane_adapter::invalidate_direct_mem_ptr(sc_dt::uint64 first, sc_dt::uint64 last) {
  tlb_.clear();
  if (listener_ != nullptr) listener_->invalidate_direct_mem_ptr(first, last);
}

translation lane_adapter::translate(address_space_id space, u64 address, access_kind kind, sc_time& delay) {
  constexpr u64 flat_range = u64{1} << 48;
  const u64 flat_first = address & ~(flat_range - 1);
  translation range{lane_status::ok, flat_first, flat_range, flat_first};
  if (translator_ != nullptr && !aborting_) range = translator_->translate(space, address, kind, delay);
  return aborting_ ? translation{lane_status::aborted} : range;
}

[[gnu::noinline]] lane_adapter::tlb_lookup lane_adapter::handle_tlb_miss(address_space_id space, u64 address,
                                                                         access_kind kind, sc_time& delay) {
  if (dmi_only_) return {nullptr, lane_status::aborted};
  const translation range = translate(space, address, kind, delay);
  if (range.status != lane_status::ok) return {nullptr, range.status};
  return {&tlb_.insert(space, address, kind, request_dmi(space, range, address, kind)), lane_status::ok};
}

tlb_entry lane_adapter::request_dmi(address_space_id space, const translation& range, u64 address, access_kind kind) {
  const bool is_write = kind == access_kind::write || kind == access_kind::read_write;
  const u64 physical = range.physical + (address - range.first);
  const auto payload = payloads_.acquire();
  std::byte unused{};
  const auto command = is_write ? ::tlm::TLM_WRITE_COMMAND : ::tlm::TLM_READ_COMMAND;
  payload->prepare({command, physical, {&unused, 1}, get_requester(space, kind)}, {.requester_id = bus_.requester_id});
  ::tlm::tlm_dmi dmi;
  const auto host_floats = floats.leave_model();
  const bool granted = memory->get_direct_mem_ptr(*payload, dmi) && dmi.get_dmi_ptr() != nullptr &&
                       (!is_write || dmi.is_write_allowed()) && (kind == access_kind::write || dmi.is_read_allowed());
  const bool in_range = dmi.get_start_address() <= physical && physical <= dmi.get_end_address();
  const bool has_dmi = granted && in_range;

  u64 first = range.physical;
  u64 last = range.physical + (range.size - 1);
  const auto clamp_range = [&](u64 min_address, u64 max_address) {
    first = std::max(first, min_address);
    last = std::min(last, max_address);
  };
  if (in_range) clamp_range(dmi.get_start_address(), dmi.get_end_address());
  // Many targets deny DMI without narrowing the default range, which is the entire address space. One translation maps
  // to one device, so apply a denial to that translation only, or to one page if there is no translator.
  const bool is_range_trusted = has_dmi || (in_range && translator_ != nullptr);
  if (!is_range_trusted) clamp_range(physical & ~(bus_page_bytes - 1), physical | (bus_page_bytes - 1));

  tlb_entry entry{{range.first + (first - range.physical), last - first + 1, nullptr}, first, {}, 0};
  if (has_dmi) {
    entry.region.host = reinterpret_cast<std::byte*>(dmi.get_dmi_ptr()) + (first - dmi.get_start_address());
    entry.latency = is_write ? dmi.get_write_latency() : dmi.get_read_latency();
  }
  dmi_denied_ |= !has_dmi;
  return entry;
}

dmi_region lane_adapter::get_dmi_region(address_space_id space, u64 address, access_kind kind, sc_time& delay) {
  const tlb_entry* entry = look_up_tlb(space, address, kind, delay).entry;
  if (entry == nullptr || entry->region.host == nullptr) return {};
  delay += entry->latency;
  if (kind == access_kind::read_write && bus_locks_->has_exclusive_locks()) [[unlikely]] {
    return exclude_locked_words(entry->region, address);
  }
  return entry->region;
}

cached_dmi_region lane_adapter::get_cached_dmi_region(address_space_id space, u64 address, access_kind kind) {
  const tlb_entry* cached = tlb_.find(space, address, kind);
  if (cached == nullptr || cached->region.host == nullptr) return {};
  return {cached->region, &tlb_.get_generation(), tlb_.get_generation()};
}

}  // namespace wave64
