// Transfers contiguous byte ranges, through DMI or as base-protocol transactions.
#include <algorithm>
#include <cstring>
#include <utility>

#include <wave64/tlm/lane_adapter.h>

namespace wave64 {

using sc_core::sc_time;

::tlm::tlm_sync_enum lane_adapter::nb_transport_bw(::tlm::tlm_generic_payload& payload, ::tlm::tlm_phase& phase,
                                                   sc_time& delay) {
  if (listener_ != nullptr) return listener_->nb_transport_bw(payload, phase, delay);
  SC_REPORT_WARNING("wave64/lane_adapter", "nb_transport_bw for a transaction that was sent by b_transport");
  return ::tlm::TLM_COMPLETED;
}

lane_status lane_adapter::read(address_space_id space, u64 address, array_view<std::byte> bytes, sc_time& delay,
                               access_kind kind) {
  const bus_access access{::tlm::TLM_READ_COMMAND,    address, bytes,
                          get_requester(space, kind), nullptr, kind == access_kind::read_write};
  return access.locked ? begin_atomic(access, delay) : move_bytes(access, kind, delay);
}

lane_status lane_adapter::write(address_space_id space, u64 address, array_view<const std::byte> bytes, sc_time& delay,
                                access_kind kind) {
  // A write only reads `bus_access::bytes`.
  const array_view<std::byte> data(const_cast<std::byte*>(bytes.data()), bytes.size());
  const bus_access access{::tlm::TLM_WRITE_COMMAND, address, data, {space}, nullptr, kind == access_kind::read_write};
  return access.locked ? end_atomic(access, delay) : move_bytes(access, kind, delay);
}

lane_status lane_adapter::read_page_table(address_space_id space, u64 physical, array_view<std::byte> bytes,
                                          sc_time& delay) {
  return transport({::tlm::TLM_READ_COMMAND, physical, bytes, {space, transaction_kind::page_table}}, delay);
}

lane_status lane_adapter::move_bytes(const bus_access& access, access_kind kind, sc_time& delay) {
  for (u64 offset = 0, size = 0; offset < access.bytes.size(); offset += size) {
    const u64 address = access.address + offset;
    const auto [found, status] = look_up_tlb(access.requester.address_space, address, kind, delay);
    if (found == nullptr) return status;
    size = std::min(access.bytes.size() - offset, found->region.size - (address - found->region.first));
    std::byte* const bytes = &access.bytes[offset];
    if (found->region.host != nullptr) {
      std::byte* const host = found->region.at(address);
      const bool is_read = access.command == ::tlm::TLM_READ_COMMAND;
      std::memmove(is_read ? bytes : host, is_read ? host : bytes, size);
      delay += found->latency;
      continue;
    }
    const u64 physical = found->to_physical(address);
    size = std::min(size, bus_page_bytes - physical % bus_page_bytes);
    bus_access slice = access.get_slice(offset, size);
    slice.address = physical;
    if (const lane_status result = transport(slice, delay); result != lane_status::ok) return result;
  }
  return lane_status::ok;
}

lane_status lane_adapter::transport(const bus_access& access, sc_time& delay) {
  if (aborting_ || dmi_only_) return lane_status::aborted;
  const auto host_floats = floats.leave_model();
  const bool is_plain_write = access.command == ::tlm::TLM_WRITE_COMMAND && !access.locked;
  const auto lock = is_plain_write ? lock_for_write(access.address, access.bytes.size()) : bus_lock_table::lock();
  if (access.enables == nullptr) return transport_run(access, delay);
  // A target may reject byte enables, or a burst whose disabled bytes are outside its address range.
  const lane_status status = transport_burst(access, delay);
  return status == lane_status::bus_error ? transport_enabled_runs(access, delay) : status;
}

lane_status lane_adapter::transport_enabled_runs(const bus_access& access, sc_time& delay) {
  const std::byte* const end = access.enables + access.bytes.size();
  for (const std::byte* run = access.enables; (run = std::find(run, end, std::byte{TLM_BYTE_ENABLED})) != end;) {
    const std::byte* const run_end = std::find(run, end, std::byte{TLM_BYTE_DISABLED});
    const auto offset = static_cast<std::size_t>(run - access.enables);
    const lane_status status = transport_run(access.get_slice(offset, static_cast<u64>(run_end - run)), delay);
    if (status != lane_status::ok) return status;
    run = run_end;
  }
  return lane_status::ok;
}

[[gnu::flatten]] lane_status lane_adapter::transport_run(const bus_access& run, sc_time& delay) {
  for (u64 offset = 0, size = 0; offset < run.bytes.size(); offset += size) {
    size = get_first_burst_size(run.address + offset, run.bytes.size() - offset, bus_);
    const lane_status status = transport_burst(run.get_slice(offset, size), delay);
    if (status != lane_status::ok) return status;
  }
  return lane_status::ok;
}

lane_status lane_adapter::transport_burst(const bus_access& access, sc_time& delay) {
  if (aborting_) return lane_status::aborted;
  const auto payload = payloads_.acquire();
  payload->prepare(access, bus_);
  memory->b_transport(*payload, delay);
  return complete_burst(*payload, access.bytes);
}

lane_status lane_adapter::complete_burst(const burst_payload& payload, array_view<std::byte> bytes) {
  // The DMI hint indicates that a target which denied DMI may now grant it.
  if (payload.is_dmi_allowed() && std::exchange(dmi_denied_, false)) tlb_.clear();
  if (aborting_) return lane_status::aborted;
  if (!payload.is_response_ok()) return lane_status::bus_error;
  if (payload.is_read()) payload.copy_read_data(bytes);
  return lane_status::ok;
}

}  // namespace wave64
