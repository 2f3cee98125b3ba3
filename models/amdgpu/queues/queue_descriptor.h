// The registers that define a ring. A memory queue descriptor (MQD) holds a copy of them.
#pragma once

#include <string>

#include <wave64/models/amdgpu/card.h>
#include <wave64/models/control/packets/packet_queue.h>
#include <wave64/models/isa/device_lookup.h>

namespace wave64::amdgpu {

/// Indices into the registers of one hardware queue descriptor (HQD), from CP_MQD_BASE_ADDR.
namespace hqd {
inline constexpr unsigned descriptor_address = 0;
inline constexpr unsigned active = 2;
inline constexpr unsigned vmid = 3;
inline constexpr unsigned ring = 8;
inline constexpr unsigned read_index = 10;
inline constexpr unsigned read_pointer = 11;
inline constexpr unsigned write_pointer = 13;
inline constexpr unsigned doorbell_control = 15;
inline constexpr unsigned ring_control = 17;
inline constexpr unsigned dequeue_request = 24;
inline constexpr unsigned context_id = 28;  ///< CP_HQD_ATOMIC0_PREOP_LO, which only the hardware writes
inline constexpr unsigned aql_control = 53;
inline constexpr unsigned write_index = 54;
inline constexpr unsigned register_count = 56;
inline constexpr u64 descriptor_offset = 512;  ///< Of these registers in an MQD, in bytes
}  // namespace hqd

/// Indices into the registers of one SDMA ring, from SDMA0_GFX_RB_CNTL. Its MQD starts with the same registers.
namespace sdma_ring {
inline constexpr unsigned ring_control = 0;
inline constexpr unsigned ring = 1;
inline constexpr unsigned read_index = 3;
inline constexpr unsigned write_index = 5;
inline constexpr unsigned read_pointer_high = 8;
inline constexpr unsigned read_pointer_low = 9;
inline constexpr unsigned register_count = 10;
inline constexpr unsigned descriptor_context_id = 32;  ///< In the MQD: the first word of saved mid-packet state
inline constexpr unsigned descriptor_dword_count = 33;
}  // namespace sdma_ring

struct ring_description {
  std::string name;
  queue_config config;
  std::optional<u32> doorbell{};            ///< A dword index into the doorbell BAR
  std::optional<u64> descriptor_address{};  ///< The MQD in VMID 0, which receives the ring's state at a preemption
  u32 context_id = 0;                       ///< Identifies the state that the last preemption saved. 0 for a new ring
  const sdma_engine_description* sdma_engine = nullptr;  ///< Null for the command processor's rings
  u8 interrupt_ring_id = 0;

  void set_doorbell(u32 index) {
    doorbell = index;
    // The index in the process's page of 1,024 doorbells, which have 64 bits each.
    config.amd->doorbell_id = index / 2 % 1024;
  }
};

/// `size_exponent` is the logarithm of a size in bytes. One that is too large gives a size that the queue rejects.
constexpr u32 to_ring_bytes(u32 size_exponent) { return size_exponent < 32 ? 1U << size_exponent : 0; }

inline u64 read_qword(std::span<const u32> registers, unsigned index) {
  return combine_dwords(registers[index], registers[index + 1]);
}
inline void write_qword(std::span<u32> registers, unsigned index, u64 value) {
  registers[index] = static_cast<u32>(value);
  registers[index + 1] = static_cast<u32>(value >> 32);
}

ring_description decode_compute_ring(std::span<const u32, hqd::register_count> registers);
ring_description decode_sdma_ring(std::span<const u32, sdma_ring::register_count> registers,
                                  const sdma_engine_description& engine);

/// Both access the MQD in VMID 0, and throw `queue_stop` if that fails.
std::array<u32, hqd::register_count> load_compute_descriptor(queue_memory& memory, u64 address);
void store_descriptor(queue_memory& memory, const ring_description& ring);

}  // namespace wave64::amdgpu
