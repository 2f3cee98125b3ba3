#include <wave64/models/control/packets/pm4_packet.h>

namespace wave64::pm4 {
namespace {

constexpr packet_format describe(opcode code, std::string_view name, unsigned dword_count,
                                 const decltype(packet_format::fields)& fields = {}) {
  return {static_cast<u32>(code), name, dword_count, fields};
}

constexpr std::array formats{
    describe(opcode::nop, "NOP", 1),
    describe(opcode::set_base, "SET_BASE", 2),
    describe(opcode::clear_state, "CLEAR_STATE", 2),
    describe(opcode::dispatch_direct, "DISPATCH_DIRECT", 5,
             {dispatch_direct::counts[0], dispatch_direct::counts[1], dispatch_direct::counts[2],
              dispatch_direct::counts_work_items}),
    describe(opcode::cond_exec, "COND_EXEC", 5, {cond_exec::address, cond_exec::dword_count}),
    describe(opcode::context_control, "CONTEXT_CONTROL", 2),
    describe(opcode::write_data, "WRITE_DATA", 5,
             {write_data::destination_select, write_data::destination, write_data::first_value}),
    describe(opcode::wait_reg_mem, "WAIT_REG_MEM", 7,
             {wait_reg_mem::function, wait_reg_mem::address, wait_reg_mem::reference, wait_reg_mem::mask}),
    describe(
        opcode::indirect_buffer, "INDIRECT_BUFFER", 4,
        {indirect_buffer::address, indirect_buffer::dword_count, indirect_buffer::vmid, indirect_buffer::is_chained}),
    describe(opcode::copy_data, "COPY_DATA", 6,
             {copy_data::source_select, copy_data::source, copy_data::destination_select, copy_data::destination,
              copy_data::is_qword}),
    describe(opcode::pfp_sync_me, "PFP_SYNC_ME", 2),
    describe(opcode::event_write, "EVENT_WRITE", 2, {make_field("event_type", 1, 0, 6)}),
    describe(opcode::release_mem, "RELEASE_MEM", 2,
             {release_mem::data_select, release_mem::address, release_mem::data, release_mem::interrupt_select,
              release_mem::context_id}),
    describe(opcode::preamble_cntl, "PREAMBLE_CNTL", 2),
    describe(opcode::acquire_mem, "ACQUIRE_MEM", 2, {acquire_mem::invalidates_code}),
    describe(opcode::set_context_reg, "SET_CONTEXT_REG", 3, {set_register::offset, set_register::first_value}),
    describe(opcode::set_sh_reg, "SET_SH_REG", 3, {set_register::offset, set_register::first_value}),
    describe(opcode::set_uconfig_reg, "SET_UCONFIG_REG", 3, {set_register::offset, set_register::first_value}),
    describe(opcode::switch_buffer, "SWITCH_BUFFER", 2),
    describe(opcode::frame_control, "FRAME_CONTROL", 2),
    describe(opcode::invalidate_tlbs, "INVALIDATE_TLBS", 2,
             {invalidate_tlbs::pasid, invalidate_tlbs::selects_all_hubs}),
    describe(opcode::set_resources, "SET_RESOURCES", 8,
             {set_resources::queue_type, set_resources::vmid_mask, set_resources::queue_mask}),
    describe(opcode::map_process, "MAP_PROCESS", 16,
             {map_process::pasid, map_process::page_table, map_process::trap_handler, map_process::trap_memory}),
    describe(opcode::map_queues, "MAP_QUEUES", 7,
             {map_queues::queue_select, map_queues::engine_select, map_queues::slot, map_queues::doorbell,
              map_queues::descriptor, map_queues::write_pointer}),
    describe(opcode::unmap_queues, "UNMAP_QUEUES", 6,
             {unmap_queues::action, unmap_queues::queue_select, make_field("operand", 2)}),
    describe(opcode::query_status, "QUERY_STATUS", 7,
             {query_status::command, query_status::address, query_status::data}),
    describe(opcode::run_list, "RUN_LIST", 4,
             {indirect_buffer::address, indirect_buffer::dword_count, indirect_buffer::is_chained}),

    // These only have names, for the message that rejects them.
    packet_format{0x16, "DISPATCH_INDIRECT"},
    packet_format{0x1e, "ATOMIC_MEM"},
    packet_format{0x27, "DRAW_INDEX_2"},
    packet_format{0x2d, "DRAW_INDEX_AUTO"},
    packet_format{0x33, "INDIRECT_BUFFER_CONST"},
    packet_format{0x50, "DMA_DATA"},
    packet_format{0x68, "SET_CONFIG_REG"},
};

constexpr packet_format register_write_format =
    describe(opcode::write_data, "WRITE_DATA", 5, {make_register_field("register", 2), write_data::first_value});
constexpr packet_format register_wait_format =
    describe(opcode::wait_reg_mem, "WAIT_REG_MEM", 7,
             {wait_reg_mem::function, wait_reg_mem::first_register, wait_reg_mem::reference, wait_reg_mem::mask});
constexpr packet_format write_then_wait_format =
    describe(opcode::wait_reg_mem, "WAIT_REG_MEM", 7,
             {wait_reg_mem::function, make_register_field("write", 2), make_register_field("register", 3),
              wait_reg_mem::reference, wait_reg_mem::mask});

}  // namespace

const packet_format* find_format(std::span<const u32> packet) {
  const auto code = static_cast<opcode>(get_opcode(packet[0]));
  if (code == opcode::write_data && write_data::destination_select(packet) == 0) return &register_write_format;
  if (code == opcode::wait_reg_mem && wait_reg_mem::is_memory(packet) == 0)
    return wait_reg_mem::operation(packet) == 0 ? &register_wait_format : &write_then_wait_format;
  return find_packet_format(formats, static_cast<u32>(code));
}

}  // namespace wave64::pm4
