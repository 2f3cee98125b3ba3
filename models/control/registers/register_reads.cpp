#include <charconv>

#include <wave64/models/control/registers/register_file.h>

namespace wave64 {
namespace {

constexpr u32 scc_operand = 253;
constexpr u32 first_vgpr_operand = 256;

// QUEUE_FAULT exposes the numeric values of these two enumerations.
static_assert(static_cast<u32>(lane_status::unmapped) == WAVE64_ERROR_UNMAPPED &&
              static_cast<u32>(lane_status::forbidden) == WAVE64_ERROR_FORBIDDEN &&
              static_cast<u32>(lane_status::misaligned) == WAVE64_ERROR_MISALIGNED &&
              static_cast<u32>(lane_status::bus_error) == WAVE64_ERROR_BUS);
static_assert(static_cast<u32>(access_kind::write) == WAVE64_ACCESS_WRITE &&
              static_cast<u32>(access_kind::read_write) == WAVE64_ACCESS_ATOMIC &&
              static_cast<u32>(access_kind::fetch) == WAVE64_ACCESS_FETCH);
static_assert(mmu::address_space_count >= WAVE64_ADDRESS_SPACES);

u32 get_target_number(isa::target target) {
  const std::string_view digits = isa::to_string(target).substr(std::string_view("gfx").size());
  u32 number = 0;
  std::from_chars(digits.begin(), digits.end(), number, 16);
  return number;
}

u32 read_operand(const wave_snapshot& wave, u32 selection) {
  const u32 number = WAVE64_GET(WAVE_OPERAND_NUMBER, selection);
  if (number < wave.scalars.size()) return wave.scalars[number];
  if (number == scc_operand) return wave.scc ? 1 : 0;
  const u32 vgpr = number - first_vgpr_operand;
  return vgpr < wave.vectors.size() ? wave.vectors[vgpr][WAVE64_GET(WAVE_OPERAND_LANE, selection)] : 0;
}

}  // namespace

u64 register_file::read(const register_location& location, const sc_core::sc_time& delay) const {
  return location.info->per_queue
             ? read_queue(static_cast<wave64_queue_register>(location.info->offset), location.queue)
             : read_common(static_cast<wave64_register>(location.info->offset), delay);
}

u64 register_file::read_common(wave64_register reg, const sc_core::sc_time& delay) const {
  switch (reg) {
  case WAVE64_REG_ID: return WAVE64_ID_VALUE;
  case WAVE64_REG_VERSION: return WAVE64_VERSION_VALUE;
  case WAVE64_REG_TARGET: return get_target_number(capabilities_.cu.target);
  case WAVE64_REG_CAPABILITIES:
    return WAVE64_PUT(CAPABILITIES_COMPUTE_UNITS, capabilities_.compute_units) |
           WAVE64_PUT(CAPABILITIES_WAVES_PER_SIMD, capabilities_.cu.waves_per_simd) |
           WAVE64_PUT(CAPABILITIES_QUEUES, get_queue_count()) |
           WAVE64_PUT(CAPABILITIES_ADDRESS_SPACES, WAVE64_ADDRESS_SPACES);
  case WAVE64_REG_LDS_BYTES: return capabilities_.cu.lds_bytes;
  case WAVE64_REG_FEATURES: return WAVE64_PUT(FEATURES_SRAM_ECC, capabilities_.cu.sram_ecc);
  case WAVE64_REG_CLOCK_MHZ: return (services_.clock.get_domain().get_frequency() + 500'000) / 1'000'000;
  case WAVE64_REG_TIMESTAMP: return to_timestamp(sc_core::sc_time_stamp() + delay);
  case WAVE64_REG_INTERRUPT_STATUS: return interrupts_.get_status();
  case WAVE64_REG_INTERRUPT_MASK: return interrupts_.get_mask();
  case WAVE64_REG_STOPPED_QUEUES: return queues_.get_stopped_queues();
  case WAVE64_REG_EVENT:
    return WAVE64_PUT(EVENT_SOURCE, interrupts_.get_oldest_event().source) |
           WAVE64_PUT(EVENT_QUEUE, interrupts_.get_oldest_event().queue);
  case WAVE64_REG_EVENT_DATA: return interrupts_.get_oldest_event().data;
  case WAVE64_REG_SPACE_SELECT: return selected_space_;
  case WAVE64_REG_SPACE_PAGE_TABLE: return mmu_.get_root(selected_space_);
  case WAVE64_REG_SPACE_TRAP_HANDLER: return services_.traps[selected_space_].handler;
  case WAVE64_REG_SPACE_TRAP_MEMORY: return services_.traps[selected_space_].memory;
  case WAVE64_REG_PAGE_WALKS: return mmu_.get_walk_count();
  case WAVE64_REG_WAVE_SELECT: return selected_wave_;
  case WAVE64_REG_WAVE_OPERAND: return selected_operand_;
  case WAVE64_REG_COMMAND:
  case WAVE64_REG_INTERRUPT_CLEAR:
  case WAVE64_REG_TLB_INVALIDATE: return 0;
  default: return read_wave(reg);
  }
}

const dispatch* register_file::get_stopped_dispatch(unsigned id) const {
  return id < get_queue_count() && queues_.get_state(id) == WAVE64_QUEUE_STOPPED
             ? queues_[id].queue->get_running_dispatch()
             : nullptr;
}

u64 register_file::read_wave(wave64_register reg) const {
  const dispatch* kernel = get_stopped_dispatch(WAVE64_GET(WAVE_SELECT_QUEUE, selected_wave_));
  const u32 index = WAVE64_GET(WAVE_SELECT_WAVE, selected_wave_);
  if (kernel == nullptr || index >= kernel->get_resident_wave_count()) return 0;
  const wave_snapshot wave = kernel->inspect_wave(index);
  switch (reg) {
  case WAVE64_REG_WAVE_NUMBER: return wave.location.wave;
  case WAVE64_REG_WAVE_PC: return wave.location.pc;
  case WAVE64_REG_WAVE_INSTRUCTION: return combine_dwords(wave.instruction[0], wave.instruction[1]);
  case WAVE64_REG_WAVE_GROUP_X: return wave.location.workgroup[0];
  case WAVE64_REG_WAVE_GROUP_Y: return wave.location.workgroup[1];
  case WAVE64_REG_WAVE_GROUP_Z: return wave.location.workgroup[2];
  case WAVE64_REG_WAVE_MODE: return wave.mode;
  default: return read_operand(wave, selected_operand_);
  }
}

u64 register_file::read_queue(wave64_queue_register reg, unsigned id) const {
  const command_processor::queue_slot& slot = queues_[id];
  const wave_fault& fault = slot.stop.fault;
  switch (reg) {
  case WAVE64_REG_QUEUE_CONTROL:
    return WAVE64_PUT(QUEUE_CONTROL_TYPE, slot.config.type) |
           WAVE64_PUT(QUEUE_CONTROL_ADDRESS_SPACE, slot.config.address_space);
  case WAVE64_REG_QUEUE_RING_BYTES: return slot.config.ring_bytes;
  case WAVE64_REG_QUEUE_RING: return slot.config.ring;
  case WAVE64_REG_QUEUE_READ_POINTER: return slot.config.read_pointer;
  case WAVE64_REG_QUEUE_WRITE_POINTER: return slot.config.write_pointer;
  case WAVE64_REG_QUEUE_STATUS:
    return WAVE64_PUT(QUEUE_STATUS_STATE, queues_.get_state(id)) | WAVE64_PUT(QUEUE_STATUS_CAUSE, slot.stop.cause);
  case WAVE64_REG_QUEUE_READ_INDEX: return slot.queue ? slot.queue->get_read_index() : 0;
  case WAVE64_REG_QUEUE_INSTRUCTION_LIMIT: return slot.instruction_limit;
  case WAVE64_REG_QUEUE_RESIDENT_WAVES:
    return get_stopped_dispatch(id) != nullptr ? get_stopped_dispatch(id)->get_resident_wave_count() : 0;
  case WAVE64_REG_QUEUE_FAULT:
    return WAVE64_PUT(QUEUE_FAULT_ERROR, fault.status) | WAVE64_PUT(QUEUE_FAULT_ACCESS, fault.access) |
           WAVE64_PUT(QUEUE_FAULT_LANE, fault.lane) | WAVE64_PUT(QUEUE_FAULT_WAVE, fault.location.wave);
  case WAVE64_REG_QUEUE_FAULT_ADDRESS: return fault.address;
  case WAVE64_REG_QUEUE_FAULT_PC: return fault.location.pc;
  case WAVE64_REG_QUEUE_FAULT_INSTRUCTION: return combine_dwords(fault.instruction[0], fault.instruction[1]);
  case WAVE64_REG_QUEUE_FAULT_GROUP_X: return fault.location.workgroup[0];
  case WAVE64_REG_QUEUE_FAULT_GROUP_Y: return fault.location.workgroup[1];
  case WAVE64_REG_QUEUE_FAULT_GROUP_Z: return fault.location.workgroup[2];
  case WAVE64_REG_QUEUE_PACKETS: return queues_.get_counters(id).packets;
  case WAVE64_REG_QUEUE_WORKGROUPS: return queues_.get_counters(id).workgroups;
  case WAVE64_REG_QUEUE_WAVES: return queues_.get_counters(id).execution.waves;
  case WAVE64_REG_QUEUE_INSTRUCTIONS: return queues_.get_counters(id).execution.wave_instructions;
  case WAVE64_REG_QUEUE_LANE_TRANSACTIONS: return queues_.get_counters(id).execution.lane_transactions;
  case WAVE64_REG_QUEUE_CYCLES: return queues_.get_counters(id).execution.cycles;
  case WAVE64_REG_QUEUE_DMA_BYTES: return queues_.get_counters(id).dma_bytes;
  case WAVE64_REG_QUEUE_DOORBELL:
  case WAVE64_REG_QUEUE_COMMAND: break;
  }
  return 0;
}

}  // namespace wave64
