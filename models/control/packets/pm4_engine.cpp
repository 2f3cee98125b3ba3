#include <utility>

#include <wave64/models/control/packets/fences.h>
#include <wave64/models/control/packets/pm4_engine.h>
#include <wave64/models/control/packets/pm4_packet.h>

namespace wave64 {
namespace {

/// Linux pads each submission to 256 dwords.
constexpr u64 pm4_step_dwords = 1024;
constexpr u32 first_uconfig_register = 0xc000;

// The values of the source and destination selectors.
constexpr u64 register_operand = 0;
constexpr u64 immediate_operand = 5;
constexpr u64 clock_operand = 9;
constexpr bool is_memory_source(u64 selector) { return selector == 1 || selector == 2; }
constexpr bool is_memory_destination(u64 selector) { return is_memory_source(selector) || selector == 5; }

}  // namespace

void pm4_engine::reset() {
  indirect_.reset();
  current_header_.reset();
  is_polling_ = false;
}

step_result pm4_engine::run(command_buffer& primary) {
  for (u64 dword_count = 0; dword_count < pm4_step_dwords;) {
    if (indirect_ && indirect_->get_pending_bytes() == 0) indirect_.reset();
    command_buffer& buffer = indirect_ ? *indirect_ : primary;
    if (!is_polling_ && !fetch_packet(buffer)) return step_result::idle;
    if (!execute_packet(buffer)) {
      is_polling_ = true;
      return step_result::polling;
    }
    is_polling_ = false;
    const u32 length = pm4::get_dword_count(*std::exchange(current_header_, std::nullopt));
    buffer.offset += 4 * length;
    dword_count += length;
    if (next_indirect_) indirect_ = std::exchange(next_indirect_, std::nullopt);
  }
  return step_result::ready;
}

bool pm4_engine::fetch_packet(const command_buffer& buffer) {
  current_header_.reset();
  if (buffer.get_pending_bytes() == 0) return false;
  queue_memory memory = get_memory();
  const u32 header = memory.read<u32>(buffer.get_dword_address(0));
  current_header_ = header;
  if (!pm4::is_header(header)) stop_queue(WAVE64_STOP_BAD_PACKET);
  const u32 length = pm4::get_dword_count(header);
  if (4 * length > buffer.get_pending_bytes()) {
    if (!buffer.is_ring() || 4 * length > buffer.offset_mask) stop_queue(WAVE64_STOP_BAD_PACKET);
    current_header_.reset();
    return false;
  }

  const bool is_nop = static_cast<pm4::opcode>(pm4::get_opcode(header)) == pm4::opcode::nop;
  packet_.assign(is_nop ? 1 : length, header);
  for (std::size_t n = 1; n < packet_.size(); ++n) packet_[n] = memory.read<u32>(buffer.get_dword_address(n));
  queue_services& services = queue_.services_;
  services.clock.add_cycles(length);
  if (is_nop) return true;

  services.observers.notify(&gpu_observer::pm4_packet_started, queue_.now(), queue_.id_, buffer.get_dword_address(0),
                            std::span<const u32>(packet_));
  const packet_format* const format = pm4::find_format(packet_);
  if (length == 1) stop_queue(WAVE64_STOP_BAD_PACKET);
  if (format == nullptr || format->dword_count == 0) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  if (length < format->dword_count) stop_queue(WAVE64_STOP_BAD_PACKET);
  return true;
}

/// Returns false if the packet waits, and must be executed again.
bool pm4_engine::execute_packet(command_buffer& buffer) {
  using enum pm4::opcode;
  switch (static_cast<pm4::opcode>(pm4::get_opcode(packet_[0]))) {
  case nop: break;
  case cond_exec: skip_conditionally(buffer); break;
  case write_data: write_values(); break;
  case wait_reg_mem: return poll_value();
  case indirect_buffer: start_indirect_buffer(buffer, false); break;
  case run_list: start_indirect_buffer(buffer, true); break;
  case copy_data: copy_value(); break;
  case release_mem: release_memory(); break;
  case acquire_mem: acquire_memory(); break;
  case set_uconfig_reg:
    write_registers(first_uconfig_register + pm4::set_register::offset.get_dword(packet_),
                    std::span(packet_).subspan(pm4::set_register::first_value.dword_index));
    break;
  // The kernel's gfx ring sets up graphics state. Nothing reads that, since draw packets are rejected.
  case set_base:
  case clear_state:
  case context_control:
  case pfp_sync_me:
  case preamble_cntl:
  case set_context_reg:
  case switch_buffer:
  case frame_control: get_privileged_port(); break;
  case invalidate_tlbs:
  case set_resources:
  case map_process:
  case map_queues:
  case unmap_queues:
  case query_status: {
    queue_memory memory = get_memory();
    return get_privileged_port().execute_scheduler_packet(packet_, memory);
  }
  }
  return true;
}

void pm4_engine::start_indirect_buffer(const command_buffer& parent, bool is_run_list) {
  namespace fields = pm4::indirect_buffer;
  const bool is_chained = fields::is_chained(packet_) != 0;
  if (packet_.size() != 4 || (indirect_ && !is_chained)) stop_queue(WAVE64_STOP_BAD_PACKET);
  command_buffer buffer{.base = fields::address(packet_), .end = 4 * fields::dword_count(packet_)};
  if (is_run_list) {
    get_privileged_port();
    // An oversubscribed run list chains to itself. The scheduler rotates its queues without reading it again.
    if (indirect_) buffer.end = 0;
  } else {
    buffer.address_space = indirect_ ? parent.address_space : queue_.select_address_space(fields::vmid(packet_));
  }
  next_indirect_ = buffer;
}

void pm4_engine::skip_conditionally(command_buffer& buffer) {
  if (get_memory().load<u32>(pm4::cond_exec::address(packet_)) != 0) return;
  const u64 skipped_bytes = 4 * pm4::cond_exec::dword_count(packet_);
  if (4 * packet_.size() + skipped_bytes > buffer.get_pending_bytes()) stop_queue(WAVE64_STOP_BAD_PACKET);
  buffer.offset += skipped_bytes;
}

void pm4_engine::write_registers(u32 first_index, std::span<const u32> values, u32 index_step) {
  privileged_port& port = get_privileged_port();
  for (u32 index = first_index; const u32 value : values) {
    port.write_register(queue_.id_, index, value);
    index += index_step;
  }
}

void pm4_engine::write_values() {
  namespace fields = pm4::write_data;
  const std::span values = std::span(packet_).subspan(fields::first_value.dword_index);
  const u32 index_step = fields::keeps_address(packet_) != 0 ? 0 : 1;
  const u64 selector = fields::destination_select(packet_);
  if (selector == register_operand) return write_registers(fields::destination.get_dword(packet_), values, index_step);
  if (!is_memory_destination(selector)) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  queue_memory memory = get_memory();
  for (u64 address = fields::destination(packet_) & ~u64{3}; const u32 value : values) {
    memory.store(address, value);
    address += 4 * index_step;
  }
}

bool pm4_engine::poll_value() {
  namespace fields = pm4::wait_reg_mem;
  const u32 reference = fields::reference.get_dword(packet_);
  const bool is_memory = fields::is_memory(packet_) != 0;
  const bool writes_first = fields::operation(packet_) == 1;
  if (fields::operation(packet_) > (is_memory ? 0 : 1)) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  if (writes_first && !is_polling_) write_registers(fields::first_register.get_dword(packet_), {&reference, 1});
  const packet_field& polled_register = writes_first ? fields::second_register : fields::first_register;
  const u32 value = is_memory ? get_memory().load<u32>(fields::address(packet_))
                              : get_privileged_port().read_register(queue_.id_, polled_register.get_dword(packet_));
  return evaluate_poll_function(fields::function(packet_), value & fields::mask.get_dword(packet_), reference);
}

void pm4_engine::copy_value() {
  namespace fields = pm4::copy_data;
  const u32 dword_count = fields::is_qword(packet_) != 0 ? 2 : 1;
  const u64 source_selector = fields::source_select(packet_);
  const u64 source = fields::source(packet_);
  queue_memory memory = get_memory();
  const u64 constant = source_selector == clock_operand ? queue_.get_timestamp(queue_.now()) : source;
  std::array values{static_cast<u32>(constant), static_cast<u32>(constant >> 32)};
  for (u32 n = 0; n < dword_count; ++n) {
    if (source_selector == register_operand) {
      values.at(n) = get_privileged_port().read_register(queue_.id_, static_cast<u32>(source) + n);
    } else if (is_memory_source(source_selector)) {
      values.at(n) = memory.load<u32>(source + 4 * n);
    } else if (source_selector != immediate_operand && source_selector != clock_operand) {
      stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
    }
  }
  const std::span copied = std::span(values).first(dword_count);
  const u64 selector = fields::destination_select(packet_);
  if (selector == register_operand) return write_registers(fields::destination.get_dword(packet_), copied);
  if (!is_memory_destination(selector)) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  memory.write(fields::destination(packet_), std::as_bytes(copied));
}

void pm4_engine::release_memory() {
  namespace fields = pm4::release_mem;
  // This variant frees an AQL packet's slot, which aql_queue already does for every packet.
  constexpr u64 aql_event_index = 7;
  if (fields::event_index(packet_) == aql_event_index) return;
  const u64 interrupt_selector = fields::interrupt_select(packet_);
  const u64 data_selector = fields::data_select(packet_);
  if (packet_.size() < 7) stop_queue(WAVE64_STOP_BAD_PACKET);
  if (fields::destination_select(packet_) > 1 || interrupt_selector > 4 || data_selector > 3)
    stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);

  release_fence(queue_.services_, WAVE64_FENCE_SYSTEM);
  const u64 address = fields::address(packet_);
  if (data_selector == 1) get_memory().store(address, fields::data.get_dword(packet_));
  if (data_selector == 2) get_memory().store(address, fields::data(packet_));
  if (data_selector == 3) get_memory().store(address, queue_.get_timestamp(queue_.now()));
  // Selector 3 only waits for the write's confirmation.
  if (interrupt_selector != 0 && interrupt_selector != 3)
    queue_.post_event(WAVE64_EVENT_SIGNAL, fields::context_id.get_dword(packet_));
}

void pm4_engine::acquire_memory() {
  queue_services& services = queue_.services_;
  if (pm4::acquire_mem::invalidates_code(packet_) != 0) services.dispatcher.invalidate_instruction_cache();
  release_fence(services, WAVE64_FENCE_SYSTEM);
  acquire_fence(services, WAVE64_FENCE_SYSTEM);
}

}  // namespace wave64
