#include <cstring>

#include <wave64/models/amdgpu/device.h>
#include <wave64/models/isa/device_lookup.h>
#include <wave64/tlm/blocking_target.h>

namespace wave64::amdgpu {
namespace {

/// A model parameter, not a hardware figure.
constexpr u64 host_access_cycles = 16;

/// The part of a payload that lies in one dword.
struct dword_access {
  u32 index = 0;
  bool is_write = false;
  u32 value = 0;
  u32 enabled_bits = 0;

  u32 merge_into(u32 old_value) const { return (old_value & ~enabled_bits) | (value & enabled_bits); }
};

/// Calls `access(dword_access)` for each dword of `payload` that has an enabled byte. It returns the value read.
template <class Access>
void access_dwords(::tlm::tlm_generic_payload& payload, u64 range_bytes, Access access) {
  const u64 address = payload.get_address();
  const unsigned length = payload.get_data_length();
  if (length == 0 || is_streaming(payload)) return payload.set_response_status(::tlm::TLM_BURST_ERROR_RESPONSE);
  if (address >= range_bytes || length > range_bytes - address)
    return payload.set_response_status(::tlm::TLM_ADDRESS_ERROR_RESPONSE);
  payload.set_response_status(::tlm::TLM_OK_RESPONSE);
  if (payload.get_command() == ::tlm::TLM_IGNORE_COMMAND) return;

  unsigned char* const data = payload.get_data_ptr();
  for (u64 dword_address = address & ~u64{3}; dword_address < address + length; dword_address += 4) {
    const auto for_each_byte = [&](auto visit) {
      for (unsigned byte = 0; byte < 4; ++byte) {
        const u64 offset = dword_address + byte - address;
        if (offset < length && is_byte_enabled(payload, static_cast<unsigned>(offset))) visit(data[offset], 8 * byte);
      }
    };
    dword_access dword{static_cast<u32>(dword_address / 4), payload.is_write()};
    for_each_byte([&](const unsigned char& byte, unsigned shift) {
      dword.value |= dword.is_write ? u32{byte} << shift : 0;
      dword.enabled_bits |= 0xffU << shift;
    });
    if (dword.enabled_bits == 0) continue;
    const u32 result = access(dword);
    if (!dword.is_write)
      for_each_byte([&](unsigned char& byte, unsigned shift) { byte = static_cast<u8>(result >> shift); });
  }
}

}  // namespace

device::device(block_context context, ::tlm::tlm_bw_transport_if<>& port_initiator)
    : memory(port_initiator, context.card.vram_bytes),
      context_(std::move(context)),
      hubs_{{{context_, graphics_hub_registers, graphics_hub_spaces, "GFXHUB."},
             {context_, context_.card.device.asic.multimedia_hub, multimedia_hub_spaces, "MMHUB."}}} {
  const asic_description& asic = context_.card.device.asic;
  for (unsigned engine = 0; engine < asic.sdma_engines.size() && asic.sdma_engines[engine].register_base != 0;
       ++engine) {
    sdma_rings_.emplace_back(context_, slots_, engine, std::nullopt);
    for (unsigned ring = 0; ring < asic.sdma_user_ring_count; ++ring)
      sdma_rings_.emplace_back(context_, slots_, engine, ring);
  }
  context_.services.listener = &slots_;
  context_.services.privileged = this;
  context_.services.timestamp_period_ns = 1000 / reference_clock_mhz;
}

void device::reset() {
  scheduler_.reset();
  slots_.reset();
  rings_.reset();
  interrupts_.reset();
  system_.reset();
  config_.reset();
  memory.set_bus_master(false);
  std::ranges::fill(doorbells_, 0);
  context_.registers.reset();
  context_.queues.reset();
  context_.services.dispatcher.reset();
  context_.translator.reset();
  context_.translator.set_layout(bus_address_space, {.apertures = {{0, vram_physical_base - 1, 0}}});
  for (memory_hub& hub : hubs_) hub.reset();
}

// Accesses by the host

void device::access_config(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  access_dwords(payload, config_space::byte_count, [&](const dword_access& dword) {
    if (dword.is_write) {
      context_.notify(&pci_observer::config_written, sc_core::sc_time_stamp() + delay, 4 * dword.index,
                      dword.merge_into(config_.read(dword.index)));
      config_.write(dword.index, dword.value, dword.enabled_bits);
    }
    return config_.read(dword.index);
  });
  memory.set_bus_master(config_.is_bus_master());
  delay += context_.services.clock.cycles_to_time(host_access_cycles);
}

void device::access_registers(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  access_dwords(payload, register_bar_bytes, [&](const dword_access& dword) {
    const bool is_partial_write = dword.is_write && dword.enabled_bits != ~0U;
    const u32 value = is_partial_write ? dword.merge_into(context_.registers.read(dword.index)) : dword.value;
    return access_register({.index = dword.index, .value = value, .is_write = dword.is_write},
                           sc_core::sc_time_stamp() + delay);
  });
  delay += context_.services.clock.cycles_to_time(host_access_cycles);
}

void device::access_doorbells(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) {
  // A doorbell has two dwords, and is rung once the payload has written all that it holds of them.
  std::optional<u32> written_index;
  access_dwords(payload, doorbell_bar_bytes, [&](const dword_access& dword) {
    if (!dword.is_write) return doorbells_[dword.index];
    const u32 index = dword.index & ~1U;
    if (written_index && *written_index != index) write_doorbell(*written_index, delay);
    written_index = index;
    return doorbells_[dword.index] = dword.merge_into(doorbells_[dword.index]);
  });
  if (written_index) write_doorbell(*written_index, delay);
  delay += context_.services.clock.cycles_to_time(host_access_cycles);
}

void device::write_doorbell(u32 index, const sc_core::sc_time& delay) {
  const u64 value = read_qword(doorbells_, index);
  context_.notify(&pci_observer::doorbell_written, sc_core::sc_time_stamp() + delay, index, value);
  if (const std::optional<unsigned> slot = slots_.find_doorbell(index)) slots_.set_write_index(*slot, value, delay);
  scheduler_.ring_doorbell(index);
  interrupts_.ring_doorbell(index, static_cast<u32>(value));
}

u32 device::access_register(amd_register_access access, const sc_core::sc_time& time) {
  if (!access.is_write) access.value = context_.registers.read(access.index);
  access.is_storage = context_.registers.find_definition(access.index) == nullptr;
  context_.notify(&pci_observer::register_accessed, time, access);
  if (access.is_write) context_.registers.write(access.index, access.value);
  return access.value;
}

// Accesses by packets

u32 device::read_register(unsigned queue, u32 index) {
  return access_register({.index = index, .queue = queue}, context_.services.clock.get_current_time());
}

void device::write_register(unsigned queue, u32 index, u32 value) {
  access_register({.index = index, .value = value, .is_write = true, .queue = queue},
                  context_.services.clock.get_current_time());
}

bool device::execute_scheduler_packet(std::span<const u32> packet, queue_memory& queue) {
  return scheduler_packets{context_, hubs_, slots_, rings_, scheduler_}.execute(packet, queue);
}

void device::send_msi(sc_core::sc_time& delay) {
  std::optional<msi_message> message = config_.get_msi_message();
  if (!message) return;
  context_.notify(&pci_observer::msi_sent, sc_core::sc_time_stamp() + delay, message->address, message->data);
  const auto payload = msi_payloads_.acquire();
  payload->prepare({::tlm::TLM_WRITE_COMMAND, message->address, std::as_writable_bytes(std::span(&message->data, 1))});
  msi_target->b_transport(*payload, delay);
}

}  // namespace wave64::amdgpu
