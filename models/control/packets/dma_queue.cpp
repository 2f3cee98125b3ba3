#include <algorithm>
#include <utility>

#include <wave64/models/control/packets/dma_queue.h>

namespace wave64 {
namespace {

/// Bytes transferred per step: small enough to stay in the host's L1 cache between the read and the write.
constexpr u64 dma_step_bytes = 16 * 1024;
/// In approximately timed mode a step waits for its reads and then for its writes, so it must be long enough to hide
/// twice the memory's latency.
constexpr u64 timed_dma_step_bytes = 64 * 1024;
/// A model parameter, not a hardware figure.
constexpr u64 dma_bytes_per_cycle = 32;

constexpr u32 dma_add_64 = 47;
constexpr u32 dma_poll_forever = 0xfff;
constexpr dma_packet hdp_flush_packet{WAVE64_DMA_POLL, 0, 0x80000000};

constexpr u64 get_engine_cycles(u64 byte_count) { return (byte_count + dma_bytes_per_cycle - 1) / dma_bytes_per_cycle; }

/// Includes the dwords that follow the fixed part of the packet.
u64 get_packet_bytes(const dma_packet& packet, const packet_format& format) {
  const u64 extra_dwords = format.opcode == WAVE64_DMA_NOP     ? sdma::nop_dword_count(packet)
                           : format.opcode == WAVE64_DMA_WRITE ? sdma::write_last_dword(packet) + 1
                                                               : 0;
  return 4 * (format.dword_count + extra_dwords);
}

}  // namespace

step_result dma_queue::step(u64 /*instruction_limit*/) {
  switch (phase_) {
  case phase::open: open(); break;
  case phase::fetch: return fetch();
  case phase::execute: return execute();
  case phase::retire: retire(); break;
  }
  phase_ = phase::fetch;
  return step_result::ready;
}

void dma_queue::open() {
  check_ring();
  if (config_.amd) return;
  read_index_ = is_legacy() ? memory_.load<u32>(config_.read_pointer) : memory_.load<u64>(config_.read_pointer);
}

command_buffer dma_queue::load_ring() {
  check_ring();
  const u64 pending_bytes = is_legacy() ? (memory_.load<u32>(config_.write_pointer) - read_index_) % config_.ring_bytes
                                        : load_write_index() - read_index_;
  if (pending_bytes > config_.ring_bytes || (pending_bytes | read_index_) % 4 != 0) stop_queue(WAVE64_STOP_BAD_RING);
  return {config_.ring, read_index_, read_index_ + pending_bytes, config_.ring_bytes - 1};
}

step_result dma_queue::fetch() {
  packet_bytes_ = 0;
  has_header_ = starts_indirect_ = false;
  if (indirect_ && indirect_->get_pending_bytes() == 0) indirect_.reset();
  packet_buffer_ = indirect_ ? *indirect_ : load_ring();
  const u64 pending_bytes = packet_buffer_.get_pending_bytes();
  if (pending_bytes == 0) return step_result::idle;

  queue_memory memory = get_memory();
  packet_ = {memory.read<u32>(packet_buffer_.get_dword_address(0))};
  has_header_ = true;
  // An invalid header gives no packet length, so dropping the packet drops all pending bytes.
  packet_bytes_ = pending_bytes;
  const packet_format* const format = find_dma_format(packet_);
  // Before gfx9, the count field of a write is encoded differently.
  if (format == nullptr || (is_legacy() && format->opcode == WAVE64_DMA_WRITE))
    stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  for (unsigned n = 1; n < std::min<u64>(format->dword_count, pending_bytes / 4); ++n)
    packet_[n] = memory.read<u32>(packet_buffer_.get_dword_address(n));
  const u64 bytes = get_packet_bytes(packet_, *format);
  if (bytes > (indirect_ ? pending_bytes : config_.ring_bytes)) stop_queue(WAVE64_STOP_BAD_PACKET);
  packet_bytes_ = bytes > pending_bytes ? 0 : bytes;
  if (packet_bytes_ == 0) return step_result::idle;

  services_.observers.notify(&gpu_observer::dma_packet_started, now(), id_, read_index_,
                             std::span(packet_).first(format->dword_count));
  services_.clock.add_cycles(packet_cycles);
  // Synchronizes with host threads. The DMA engine bypasses the GPU caches; the driver must maintain them.
  std::atomic_thread_fence(std::memory_order_acquire);
  progress_ = 0;
  phase_ = phase::execute;
  return step_result::needs_sync;
}

step_result dma_queue::execute() {
  queue_memory memory = get_memory();
  bool is_complete = true;
  switch (packet_[0] & 0xffff) {
  case WAVE64_DMA_NOP: break;
  case WAVE64_DMA_FENCE: memory.store(get_operand_address(), sdma::fence_value.get_dword(packet_)); break;
  case WAVE64_DMA_TIMESTAMP: memory.store(get_operand_address(), get_timestamp(now())); break;
  case WAVE64_DMA_TRAP: post_event(WAVE64_EVENT_DMA_TRAP, sdma::trap_context.get_dword(packet_)); break;
  case WAVE64_DMA_ATOMIC:
    if (packet_[0] >> 16 != dma_add_64 << 9) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
    memory.add(get_operand_address(), sdma::atomic_operand(packet_));
    break;
  case WAVE64_DMA_INDIRECT:
    if (indirect_) stop_queue(WAVE64_STOP_BAD_PACKET);
    starts_indirect_ = true;
    break;
  case WAVE64_DMA_WRITE_REGISTER:
    get_privileged_port().write_register(id_, sdma::write_register::index.get_dword(packet_),
                                         sdma::write_register::value.get_dword(packet_));
    break;
  case WAVE64_DMA_POLL:
    if (!advance_poll()) return step_result::polling;
    break;
  case WAVE64_DMA_WRITE: is_complete = advance_inline_write(); break;
  case WAVE64_DMA_PAGE_ENTRIES: is_complete = advance_page_entries(); break;
  default: is_complete = advance_transfer();
  }
  if (!is_complete) return step_result::ready;
  std::atomic_thread_fence(std::memory_order_release);
  ++counters_.packets;
  phase_ = phase::retire;
  return step_result::needs_sync;
}

/// Writes the next elements of an array at the packet's address. Returns true after the last.
template <class T, class GetElement>
bool dma_queue::advance_write(u64 element_count, GetElement get_element) {
  std::array<T, dma_step_bytes / sizeof(T)> buffer;
  const std::span elements = std::span(buffer).first(std::min<u64>(buffer.size(), element_count - progress_));
  for (u64 index = progress_; T & element : elements) element = get_element(index++);
  get_memory().write(get_operand_address() + progress_ * sizeof(T), std::as_bytes(elements));
  account_transfer(elements.size_bytes());
  progress_ += elements.size();
  return progress_ == element_count;
}

bool dma_queue::advance_inline_write() {
  const unsigned first_dword = sdma::write_last_dword.dword_index + 1;
  return advance_write<u32>(sdma::write_last_dword(packet_) + 1, [&](u64 index) {
    return get_memory().read<u32>(packet_buffer_.get_dword_address(first_dword + index));
  });
}

bool dma_queue::advance_page_entries() {
  namespace fields = sdma::page_entries;
  return advance_write<u64>(fields::last_entry(packet_) + 1, [&](u64 index) {
    return (fields::first_value(packet_) + index * fields::increment(packet_)) | fields::flags(packet_);
  });
}

void dma_queue::account_transfer(u64 byte_count) {
  services_.clock.add_cycles(get_engine_cycles(byte_count));
  counters_.dma_bytes += byte_count;
}

bool dma_queue::advance_transfer() {
  const auto transfer = decode_dma_transfer(packet_, is_legacy());
  if (!transfer) stop_queue(WAVE64_STOP_UNSUPPORTED_PACKET);
  if (transfer->get_byte_count() == 0) return true;

  dma_port* const timed_port = services_.timed_dma;
  std::array<u32, timed_dma_step_bytes / 4> buffer;
  const u64 step_bytes = timed_port != nullptr ? timed_dma_step_bytes : dma_step_bytes;
  const u64 size = std::min(step_bytes, transfer->row_bytes - progress_ % transfer->row_bytes);
  const auto bytes = std::as_writable_bytes(std::span(buffer)).first(size);
  if (progress_ == 0) start_cycle_ = services_.clock.get_current_cycle();
  if (transfer->fill) {
    std::fill_n(buffer.begin(), (size + 3) / 4, *transfer->fill);
  } else {
    get_memory().transfer(timed_port, lane_command::load, transfer->get_address(transfer->source, progress_), bytes);
  }
  get_memory().transfer(timed_port, lane_command::store, transfer->get_address(transfer->destination, progress_),
                        bytes);
  progress_ += size;
  if (timed_port == nullptr) {
    account_transfer(size);
  } else {
    // The engine works while it waits for memory, so the slower of the two sets the time.
    const u64 end_cycle = start_cycle_ + get_engine_cycles(progress_);
    services_.clock.add_cycles(end_cycle - std::min(end_cycle, services_.clock.get_current_cycle()));
    counters_.dma_bytes += size;
  }
  return progress_ == transfer->get_byte_count();
}

bool dma_queue::advance_poll() {
  // The model has no write buffer between the host and memory, so there is nothing to flush.
  if (packet_ == hdp_flush_packet) return true;
  namespace fields = sdma::poll;
  const u32 reference = fields::reference.get_dword(packet_);
  u32 value = 0;
  if (fields::is_memory(packet_) != 0) {
    value = get_memory().load<u32>(get_operand_address());
  } else {
    privileged_port& port = get_privileged_port();
    if (fields::writes_first(packet_) != 0 && progress_ == 0)
      port.write_register(id_, fields::written_register.get_dword(packet_), reference);
    value = port.read_register(id_, fields::polled_register.get_dword(packet_));
  }
  if (evaluate_poll_function(fields::function(packet_), value & fields::mask.get_dword(packet_), reference))
    return true;
  const u64 retry_count = fields::retry_count(packet_);
  return progress_++ == retry_count && retry_count != dma_poll_forever;
}

void dma_queue::retire() {
  if (indirect_) {
    indirect_->offset += std::exchange(packet_bytes_, 0);
    return;
  }
  u64 next = read_index_ + packet_bytes_;
  if (is_legacy()) {
    next %= config_.ring_bytes;
    memory_.store(config_.read_pointer, static_cast<u32>(next));
  } else {
    memory_.store(config_.read_pointer, next);
  }
  read_index_ = next;
  packet_bytes_ = 0;
  if (!starts_indirect_) return;
  indirect_ = {.base = get_operand_address() & ~u64{3},
               .end = 4 * sdma::indirect::dword_count(packet_),
               .address_space = select_address_space(sdma::indirect::vmid(packet_))};
}

/// A driver may restart the ring from its read index, so that must follow a packet whose effects are complete.
bool dma_queue::preempt() {
  if (phase_ == phase::retire) step(0);
  return true;
}

void dma_queue::on_stop(queue_stop& stop) {
  if (has_header_) stop.dma_header = packet_[0];
}

void dma_queue::drop_packet() {
  if (packet_bytes_ != 0) phase_ = phase::retire;
}

}  // namespace wave64
