#include <wave64/models/amdgpu/queues/queue_descriptor.h>
#include <wave64/models/amdgpu/register_space.h>
#include <wave64/models/isa/device_lookup.h>

namespace wave64::amdgpu {
namespace {

constexpr u64 to_ring_address(u64 register_value) { return (register_value << 8) % WAVE64_ADDRESS_LIMIT; }

}  // namespace

ring_description decode_compute_ring(std::span<const u32, hqd::register_count> registers) {
  const bool is_aql = get_bits(registers[hqd::aql_control], 0, 1) != 0;
  ring_description ring;
  ring.config = {
      .type = is_aql ? u32{WAVE64_QUEUE_TYPE_AQL} : pm4_queue_type,
      .address_space = static_cast<address_space_id>(graphics_hub_spaces + get_bits(registers[hqd::vmid], 0, 4)),
      .ring_bytes = to_ring_bytes(get_bits(registers[hqd::ring_control], 0, 6) + 3),
      .ring = to_ring_address(read_qword(registers, hqd::ring)),
      .read_pointer = read_qword(registers, hqd::read_pointer),
      .write_pointer = read_qword(registers, hqd::write_pointer),
      .amd = queue_config::amd_state{.read_index = registers[hqd::read_index],
                                     .write_index = read_qword(registers, hqd::write_index),
                                     .is_privileged = get_bits(registers[hqd::ring_control], 30, 1) != 0}};
  if (get_bits(registers[hqd::doorbell_control], 30, 1) != 0)
    ring.set_doorbell(get_bits(registers[hqd::doorbell_control], 2, 26));
  ring.descriptor_address = read_qword(registers, hqd::descriptor_address);
  ring.context_id = registers[hqd::context_id];
  return ring;
}

ring_description decode_sdma_ring(std::span<const u32, sdma_ring::register_count> registers,
                                  const sdma_engine_description& engine) {
  const u32 control = registers[sdma_ring::ring_control];
  ring_description ring;
  ring.config = {.type = WAVE64_QUEUE_TYPE_DMA,
                 .address_space = static_cast<address_space_id>(multimedia_hub_spaces + get_bits(control, 24, 4)),
                 .ring_bytes = to_ring_bytes(get_bits(control, 1, 6) + 2),
                 .ring = to_ring_address(read_qword(registers, sdma_ring::ring)),
                 .read_pointer = combine_dwords(registers[sdma_ring::read_pointer_low] & ~3U,
                                                registers[sdma_ring::read_pointer_high]),
                 .amd = queue_config::amd_state{.read_index = read_qword(registers, sdma_ring::read_index),
                                                .write_index = read_qword(registers, sdma_ring::write_index)}};
  ring.sdma_engine = &engine;
  // Linux's handler of SDMA traps leaves those of this ring ID to KFD.
  ring.interrupt_ring_id = 2;
  return ring;
}

std::array<u32, hqd::register_count> load_compute_descriptor(queue_memory& memory, u64 address) {
  auto registers = memory.read<std::array<u32, hqd::register_count>>(address + hqd::descriptor_offset);
  write_qword(registers, hqd::descriptor_address, address);
  return registers;
}

void store_descriptor(queue_memory& memory, const ring_description& ring) {
  const bool is_sdma = ring.sdma_engine != nullptr;
  const auto store = [&](unsigned dword_index, auto value) {
    memory.write(*ring.descriptor_address + (is_sdma ? 0 : hqd::descriptor_offset) + 4 * dword_index,
                 std::as_bytes(std::span(&value, 1)));
  };
  const u64 read_index = ring.config.amd->read_index;
  if (is_sdma) {
    store(sdma_ring::read_index, read_index);
  } else {
    store(hqd::read_index, static_cast<u32>(read_index));
  }
  store(is_sdma ? sdma_ring::descriptor_context_id : hqd::context_id, ring.context_id);
}

}  // namespace wave64::amdgpu
