#include <fmt/core.h>

#include <wave64/models/control/registers/register_file.h>

namespace wave64 {
namespace {

/// These are latched when the queue is enabled.
bool requires_disabled_queue(u32 reg) {
  return reg >= WAVE64_REG_QUEUE_RING_BYTES && reg <= WAVE64_REG_QUEUE_WRITE_POINTER;
}

}  // namespace

void register_file::warn(const std::string& text) const {
  SC_REPORT_WARNING("wave64/registers", fmt::format("{}: {}", owner_.name(), text).c_str());
}

void register_file::reset() {
  queues_.reset();
  mmu_.reset();
  interrupts_.reset();
  services_.dispatcher.reset();
  selected_space_ = 0;
  selected_wave_ = 0;
  selected_operand_ = 0;
}

bool register_file::is_writable_storage(const register_location& location, u64 value) const {
  const u32 reg = location.info->offset;
  if (reset_asserted_ || location.info->access != register_access::read_write) return false;
  if (!location.info->per_queue) return reg != WAVE64_REG_SPACE_SELECT || value < WAVE64_ADDRESS_SPACES;
  return reg != WAVE64_REG_QUEUE_CONTROL && !(queues_[location.queue].queue && requires_disabled_queue(reg));
}

void register_file::write(const register_location& location, u64 value, const sc_core::sc_time& delay) {
  if (reset_asserted_)
    return warn(fmt::format("write to {} ignored: the reset signal is high", location.format_name()));
  if (location.info->per_queue) return write_queue(location, value, delay);
  write_common(static_cast<wave64_register>(location.info->offset), value);
}

void register_file::write_common(wave64_register reg, u64 value) {
  const auto dword = static_cast<u32>(value);
  switch (reg) {
  case WAVE64_REG_COMMAND:
    if (WAVE64_GET(COMMAND_RESET, dword) != 0) reset();
    if (WAVE64_GET(COMMAND_INVALIDATE_CODE, dword) != 0) services_.dispatcher.invalidate_instruction_cache();
    if (WAVE64_GET(COMMAND_POP_EVENT, dword) != 0) interrupts_.pop_event();
    break;
  case WAVE64_REG_INTERRUPT_MASK: interrupts_.set_mask(dword); break;
  case WAVE64_REG_INTERRUPT_CLEAR: interrupts_.clear(dword); break;
  case WAVE64_REG_SPACE_SELECT:
    if (dword >= WAVE64_ADDRESS_SPACES) {
      return warn(fmt::format("write to SPACE_SELECT ignored: the value is {}; expected less than {}", dword,
                              u32{WAVE64_ADDRESS_SPACES}));
    }
    selected_space_ = static_cast<address_space_id>(dword);
    break;
  case WAVE64_REG_SPACE_PAGE_TABLE: mmu_.set_root(selected_space_, value); break;
  case WAVE64_REG_SPACE_TRAP_HANDLER: services_.traps[selected_space_].handler = value; break;
  case WAVE64_REG_SPACE_TRAP_MEMORY: services_.traps[selected_space_].memory = value; break;
  case WAVE64_REG_TLB_INVALIDATE: mmu_.invalidate(dword % (1U << WAVE64_ADDRESS_SPACES)); break;
  case WAVE64_REG_WAVE_SELECT: selected_wave_ = dword; break;
  case WAVE64_REG_WAVE_OPERAND: selected_operand_ = dword; break;
  default: break;  // Read-only: register_port has rejected the write
  }
}

void register_file::write_queue(const register_location& location, u64 value, const sc_core::sc_time& delay) {
  const u32 reg = location.info->offset;
  command_processor::queue_slot& slot = queues_[location.queue];
  const bool needs_enabled = reg == WAVE64_REG_QUEUE_DOORBELL || reg == WAVE64_REG_QUEUE_COMMAND;
  if (slot.queue ? requires_disabled_queue(reg) : needs_enabled) {
    return warn(fmt::format("write to {} ignored: the queue is {}", location.format_name(),
                            slot.queue ? "enabled" : "disabled"));
  }
  switch (reg) {
  case WAVE64_REG_QUEUE_CONTROL: write_queue_control(location.queue, value); break;
  case WAVE64_REG_QUEUE_RING_BYTES: slot.config.ring_bytes = static_cast<u32>(value); break;
  case WAVE64_REG_QUEUE_RING: slot.config.ring = value; break;
  case WAVE64_REG_QUEUE_READ_POINTER: slot.config.read_pointer = value; break;
  case WAVE64_REG_QUEUE_WRITE_POINTER: slot.config.write_pointer = value; break;
  case WAVE64_REG_QUEUE_DOORBELL: queues_.ring_doorbell(location.queue, delay); break;
  case WAVE64_REG_QUEUE_COMMAND: write_queue_command(location.queue, value, delay); break;
  case WAVE64_REG_QUEUE_INSTRUCTION_LIMIT: slot.instruction_limit = value; break;
  default: break;  // Read-only
  }
}

void register_file::write_queue_control(unsigned id, u64 value) {
  command_processor::queue_slot& slot = queues_[id];
  const u32 type = WAVE64_GET(QUEUE_CONTROL_TYPE, value);
  if (slot.queue && type != WAVE64_QUEUE_TYPE_DISABLED) {
    return warn(fmt::format("write to QUEUE_CONTROL[{}] ignored: the queue is already enabled", id));
  }
  slot.config.type = type;
  slot.config.address_space = static_cast<address_space_id>(WAVE64_GET(QUEUE_CONTROL_ADDRESS_SPACE, value));
  if (type == WAVE64_QUEUE_TYPE_DISABLED) return queues_.disable(id);
  queues_.enable(id);
}

void register_file::write_queue_command(unsigned id, u64 value, const sc_core::sc_time& delay) {
  const bool is_kill = WAVE64_GET(QUEUE_COMMAND_KILL, value) != 0;
  if (is_kill || WAVE64_GET(QUEUE_COMMAND_RESUME, value) != 0) {
    if (queues_.get_state(id) != WAVE64_QUEUE_STOPPED) {
      warn(fmt::format("{} in QUEUE_COMMAND[{}] ignored: the queue is not stopped", is_kill ? "KILL" : "RESUME", id));
    } else if (is_kill) {
      queues_.kill(id, delay);
    } else {
      queues_.resume(id, delay);
    }
  }
  if (WAVE64_GET(QUEUE_COMMAND_HALT, value) != 0) queues_.halt(id, delay);
}

}  // namespace wave64
