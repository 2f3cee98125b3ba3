#include <bit>

#include <wave64/models/amdgpu/queues/scheduler_packets.h>
#include <wave64/models/control/packets/pm4_packet.h>

namespace wave64::amdgpu {

bool scheduler_packets::execute(std::span<const u32> packet, queue_memory& memory) {
  switch (static_cast<pm4::opcode>(pm4::get_opcode(packet[0]))) {
  case pm4::opcode::invalidate_tlbs:
    for (memory_hub& hub : hubs.first(pm4::invalidate_tlbs::selects_all_hubs(packet) != 0 ? 2 : 1))
      hub.invalidate_pasid(static_cast<u16>(pm4::invalidate_tlbs::pasid(packet)));
    break;
  case pm4::opcode::set_resources:
    // The KIQ's packet lists the HQDs that it may load, and the model lets it load any.
    if (constexpr u64 hiq_type = 1; pm4::set_resources::queue_type(packet) == hiq_type) {
      scheduler.set_resources(pm4::set_resources::vmid_mask.get_dword(packet),
                              static_cast<unsigned>(std::popcount(pm4::set_resources::queue_mask(packet))));
    }
    break;
  case pm4::opcode::map_process:
    scheduler.begin_process({static_cast<u16>(pm4::map_process::pasid(packet)),
                             pm4::map_process::page_table(packet),
                             {to_trap_address(pm4::map_process::trap_handler(packet)),
                              to_trap_address(pm4::map_process::trap_memory(packet))}});
    break;
  case pm4::opcode::map_queues: map_queue(packet, memory); break;
  case pm4::opcode::unmap_queues: return unmap_queues(packet);
  case pm4::opcode::query_status:
    // Commands 1 and 2 write a fence. The others send an interrupt, which Linux never requests.
    if (pm4::query_status::command(packet) - 1 > 1) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
    memory.write(pm4::query_status::address(packet), std::as_bytes(packet.subspan(pm4::query_status::data.dword_index, 2)));
    break;
  default: stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  }
  return true;
}

void scheduler_packets::map_queue(std::span<const u32> packet, queue_memory& memory) {
  namespace fields = pm4::map_queues;
  // Without the extended selector, 0 is a compute queue, 1 the HIQ, and the SDMA engines follow.
  constexpr u64 first_sdma_selector = 2;
  const u64 selector = fields::engine_select(packet) + (fields::uses_extended_engines(packet) != 0 ? first_sdma_selector : 0);
  const bool is_sdma = selector >= first_sdma_selector;
  const u64 descriptor = fields::descriptor(packet);
  const u32 doorbell = fields::doorbell.get_dword(packet);

  if (const bool names_hqd = fields::queue_select(packet) == 0; names_hqd) {
    if (is_sdma) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
    if (fields::slot(packet) >= command_rings::hqd_count) stop_queue(WAVE64_STOP_BAD_PACKET);
    return rings.load_hqd(fields::slot.get_dword(packet), load_compute_descriptor(memory, descriptor), doorbell,
                          fields::write_pointer(packet));
  }
  ring_description ring = is_sdma ? load_sdma_descriptor(descriptor, selector - first_sdma_selector, memory)
                                  : decode_compute_ring(load_compute_descriptor(memory, descriptor));
  ring.set_doorbell(doorbell);
  ring.config.write_pointer = fields::write_pointer(packet);
  // Micro engine 3 does not exist, so the kernel's rings ignore this queue's interrupts.
  if (!is_sdma) ring.interrupt_ring_id = 3 << 2;
  if (!scheduler.add_queue(std::move(ring))) stop_queue(WAVE64_STOP_BAD_PACKET);
}

ring_description scheduler_packets::load_sdma_descriptor(u64 address, u64 engine_index, queue_memory& memory) const {
  const auto& engines = context.card.device.asic.sdma_engines;
  if (engine_index >= engines.size() || engines[engine_index].register_base == 0) stop_queue(WAVE64_STOP_BAD_PACKET);
  const auto dwords = memory.read<std::array<u32, sdma_ring::descriptor_dword_count>>(address);
  ring_description ring = decode_sdma_ring(std::span(dwords).first<sdma_ring::register_count>(), engines[engine_index]);
  ring.descriptor_address = address;
  ring.context_id = dwords[sdma_ring::descriptor_context_id];
  return ring;
}

bool scheduler_packets::unmap_queues(std::span<const u32> packet) {
  namespace fields = pm4::unmap_queues;
  constexpr u64 reset_action = 1;
  constexpr u64 select_by_doorbell = 0;
  constexpr u64 select_by_pasid = 1;
  if (fields::action(packet) > reset_action) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  const bool discards_waves = fields::action(packet) == reset_action;
  const u64 selector = fields::queue_select(packet);
  if (selector != select_by_doorbell) {
    const auto pasid = static_cast<u16>(fields::pasid(packet));
    return scheduler.remove_queues(selector == select_by_pasid ? std::optional(pasid) : std::nullopt, discards_waves);
  }

  bool is_complete = true;
  for (unsigned n = 0; n < fields::queue_count(packet); ++n) {
    const std::optional<unsigned> slot = slots.find_doorbell(fields::get_doorbell_field(n).get_dword(packet));
    if (!slot) continue;
    if (discards_waves) {
      slots.kill(*slot);
    } else {
      slots.preempt(*slot);
      is_complete = false;
    }
  }
  return is_complete;
}

}  // namespace wave64::amdgpu
