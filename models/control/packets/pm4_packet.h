// The layouts of gfx9's PM4 packets.
#pragma once

#include <wave64/models/control/packets/packet_format.h>

namespace wave64::pm4 {

constexpr bool is_header(u32 dword) { return dword >> 30 == 3; }
constexpr u32 get_opcode(u32 header) { return header >> 8 & 0xff; }
/// Includes the header. The largest count field denotes a packet without a body.
constexpr u32 get_dword_count(u32 header) { return (header >> 16 & 0x3fff) == 0x3fff ? 1 : (header >> 16 & 0x3fff) + 2; }

enum class opcode : u32 {
  nop = 0x10,
  set_base = 0x11,
  clear_state = 0x12,
  cond_exec = 0x22,
  context_control = 0x28,
  write_data = 0x37,
  wait_reg_mem = 0x3c,
  indirect_buffer = 0x3f,
  copy_data = 0x40,
  pfp_sync_me = 0x42,
  release_mem = 0x49,
  preamble_cntl = 0x4a,
  acquire_mem = 0x58,
  set_context_reg = 0x69,
  set_uconfig_reg = 0x79,
  switch_buffer = 0x8b,
  frame_control = 0x90,
  invalidate_tlbs = 0x98,
  set_resources = 0xa0,
  map_process = 0xa1,
  map_queues = 0xa2,
  unmap_queues = 0xa3,
  query_status = 0xa4,
  run_list = 0xa5,
};

namespace cond_exec {
inline constexpr auto address = make_address_field("address", 1);
inline constexpr auto dword_count = make_field("dwords", 4, 0, 14);
}  // namespace cond_exec

namespace write_data {
inline constexpr auto destination_select = make_field("dst_sel", 1, 8, 4);
inline constexpr auto keeps_address = make_field("one_address", 1, 16, 1);
inline constexpr auto destination = make_field("destination", 2, 0, 48);
inline constexpr auto first_value = make_field("value", 4);
}  // namespace write_data

namespace wait_reg_mem {
inline constexpr auto function = make_field("function", 1, 0, 3);
inline constexpr auto is_memory = make_field("memory", 1, 4, 1);
inline constexpr auto operation = make_field("operation", 1, 6, 2);
inline constexpr auto address = make_address_field("address", 2);
inline constexpr auto first_register = make_register_field("register", 2);
inline constexpr auto second_register = make_register_field("second_register", 3);
inline constexpr auto reference = make_field("reference", 4);
inline constexpr auto mask = make_field("mask", 5);
}  // namespace wait_reg_mem

/// RUN_LIST has the same layout, without a VMID.
namespace indirect_buffer {
inline constexpr auto address = make_address_field("address", 1);
inline constexpr auto dword_count = make_field("dwords", 3, 0, 20);
inline constexpr auto is_chained = make_field("chain", 3, 20, 1);
inline constexpr auto vmid = make_field("vmid", 3, 24, 4);
}  // namespace indirect_buffer

namespace copy_data {
inline constexpr auto source_select = make_field("src_sel", 1, 0, 4);
inline constexpr auto destination_select = make_field("dst_sel", 1, 8, 4);
inline constexpr auto is_qword = make_field("qword", 1, 16, 1);
inline constexpr auto source = make_field("source", 2, 0, 64);
inline constexpr auto destination = make_field("destination", 4, 0, 48);
}  // namespace copy_data

namespace release_mem {
inline constexpr auto event_index = make_field("event_index", 1, 8, 4);
inline constexpr auto destination_select = make_field("dst_sel", 2, 16, 2);
inline constexpr auto interrupt_select = make_field("int_sel", 2, 24, 3);
inline constexpr auto data_select = make_field("data_sel", 2, 29, 3);
inline constexpr auto address = make_address_field("address", 3);
inline constexpr auto data = make_field("data", 5, 0, 64);
inline constexpr auto context_id = make_field("context_id", 7);
}  // namespace release_mem

namespace acquire_mem {
inline constexpr auto invalidates_code = make_field("icache", 1, 29, 1);
}  // namespace acquire_mem

namespace set_register {
inline constexpr auto offset = make_field("offset", 1, 0, 16);
inline constexpr auto first_value = make_field("value", 2);
}  // namespace set_register

namespace invalidate_tlbs {
inline constexpr auto selects_all_hubs = make_field("all_hubs", 1, 4, 1);
inline constexpr auto pasid = make_field("pasid", 1, 5, 16);
}  // namespace invalidate_tlbs

namespace set_resources {
inline constexpr auto vmid_mask = make_field("vmid_mask", 1, 0, 16);
inline constexpr auto queue_type = make_field("queue_type", 1, 29, 3);
inline constexpr auto queue_mask = make_field("queue_mask", 2, 0, 64);
}  // namespace set_resources

namespace map_process {
inline constexpr auto pasid = make_field("pasid", 1, 0, 16);
inline constexpr auto page_table = make_field("page_table", 2, 0, 64);
// Both are addresses divided by 256.
inline constexpr auto trap_handler = make_field("tba", 6, 0, 40);
inline constexpr auto trap_memory = make_field("tma", 8, 0, 40);
}  // namespace map_process

namespace map_queues {
inline constexpr auto uses_extended_engines = make_field("extended_engine_sel", 1, 2, 2);
inline constexpr auto queue_select = make_field("queue_sel", 1, 4, 2);
/// The queue in bits 2:0, the pipe in bits 4:3, and the micro engine minus 1 above them.
inline constexpr auto slot = make_field("slot", 1, 13, 8);
inline constexpr auto engine_select = make_field("engine_sel", 1, 26, 3);
inline constexpr auto doorbell = make_field("doorbell", 2, 2, 26);
inline constexpr auto descriptor = make_address_field("mqd", 3);
inline constexpr auto write_pointer = make_address_field("wptr_address", 5);
}  // namespace map_queues

namespace unmap_queues {
inline constexpr auto action = make_field("action", 1, 0, 2);
inline constexpr auto queue_select = make_field("queue_sel", 1, 4, 2);
inline constexpr auto queue_count = make_field("queues", 1, 29, 3);
inline constexpr auto pasid = make_field("pasid", 2, 0, 16);
constexpr packet_field get_doorbell_field(unsigned n) { return make_field("doorbell", 2 + n, 2, 26); }
}  // namespace unmap_queues

namespace query_status {
inline constexpr auto command = make_field("command", 1, 30, 2);
inline constexpr auto address = make_address_field("address", 3);
inline constexpr auto data = make_field("data", 5, 0, 64);
}  // namespace query_status

/// Returns null if the opcode is unknown. The fields are those that apply to `packet`'s variant.
const packet_format* find_format(std::span<const u32> packet);

}  // namespace wave64::pm4
