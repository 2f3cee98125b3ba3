#include <cstring>
#include <ostream>

#include <wave64/platform/soc/memory_map.h>
#include <wave64/platform/soc/peripherals.h>

namespace wave64 {
namespace {

enum uart_register : u64 { uart_data = 0, uart_line_control = 3, uart_line_status = 5, uart_register_count = 8 };
constexpr u32 divisor_latch_bit = 0x80;
constexpr u32 transmitter_empty_bits = 0x60;

constexpr u32 gpu_source_bit = 1U << WAVE64_SOC_GPU_SOURCE;

sc_core::sc_time get_timer_period() { return {WAVE64_SOC_TIMER_TICK_NS, sc_core::SC_NS}; }

constexpr u64 plic_context_count = 15872;
constexpr u64 plic_enable_bytes = 0x80;
constexpr u64 plic_context_bytes = 0x1000;

/// True for the word at `context_0_offset` in any context's block.
bool is_plic_context_word(u64 offset, u64 context_0_offset) {
  return offset >= context_0_offset && (offset - context_0_offset) % plic_context_bytes == 0;
}

bool is_plic_config_word(u64 offset) {
  const bool is_enable_word = offset - WAVE64_SOC_PLIC_ENABLE < plic_context_count * plic_enable_bytes;
  return offset % 4 == 0 && (offset < WAVE64_SOC_PLIC_PENDING || is_enable_word ||
                             is_plic_context_word(offset, WAVE64_SOC_PLIC_THRESHOLD));
}

bool is_plic_pending_word(u64 offset) {
  return offset % 4 == 0 && offset - WAVE64_SOC_PLIC_PENDING < plic_enable_bytes;
}

/// The `msip` and `mtimecmp` of all harts precede `mtime`.
bool is_hart_word(u64 offset) { return offset % 4 == 0 && offset < WAVE64_SOC_TIMER_TIME; }

}  // namespace

peripheral::peripheral(const sc_core::sc_module_name& name) : sc_module(name) {
  socket.bind(static_cast<blocking_target&>(*this));
}

void peripheral::b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& /*delay*/) {
  const unsigned length = payload.get_data_length();
  if (length > sizeof(u32) || is_streaming(payload))
    return payload.set_response_status(::tlm::TLM_BURST_ERROR_RESPONSE);
  if (payload.get_byte_enable_ptr() != nullptr)
    return payload.set_response_status(::tlm::TLM_BYTE_ENABLE_ERROR_RESPONSE);
  bool is_mapped = true;
  if (payload.is_write()) {
    u32 value = 0;
    std::memcpy(&value, payload.get_data_ptr(), length);
    is_mapped = write(payload.get_address(), value);
  } else if (payload.is_read()) {
    const std::optional<u32> value = read(payload.get_address());
    is_mapped = value.has_value();
    if (is_mapped) std::memcpy(payload.get_data_ptr(), &*value, length);
  }
  payload.set_response_status(is_mapped ? ::tlm::TLM_OK_RESPONSE : ::tlm::TLM_ADDRESS_ERROR_RESPONSE);
}

// UART

std::optional<u32> uart::read(u64 offset) {
  if (offset >= uart_register_count) return std::nullopt;
  if (offset == uart_line_status) return transmitter_empty_bits;
  return offset == uart_line_control ? line_control_ : 0;
}

bool uart::write(u64 offset, u32 value) {
  if (offset == uart_line_control) line_control_ = value & 0xff;
  if (offset == uart_data && (line_control_ & divisor_latch_bit) == 0) out_.put(static_cast<char>(value)).flush();
  return offset < uart_register_count;
}

// Timer

machine_timer::machine_timer(const sc_core::sc_module_name& name) : peripheral(name) {
  SC_METHOD(update);
  sensitive << update_event_;
}

u64 machine_timer::to_ticks(const sc_core::sc_time& time) { return time.value() / get_timer_period().value(); }

std::optional<u32> machine_timer::read(u64 offset) {
  if (offset == WAVE64_SOC_TIMER_SOFTWARE_INTERRUPT) return is_software_interrupt_pending_;
  const u64 word = offset & ~u64{4};
  if (word != WAVE64_SOC_TIMER_COMPARE && word != WAVE64_SOC_TIMER_TIME)
    return is_hart_word(offset) ? std::optional<u32>(0) : std::nullopt;
  return static_cast<u32>((word == WAVE64_SOC_TIMER_TIME ? to_ticks(sc_core::sc_time_stamp()) : compare_) >>
                          8 * (offset - word));
}

bool machine_timer::write(u64 offset, u32 value) {
  if (offset == WAVE64_SOC_TIMER_SOFTWARE_INTERRUPT) {
    is_software_interrupt_pending_ = (value & 1) != 0;
  } else if ((offset & ~u64{4}) == WAVE64_SOC_TIMER_COMPARE) {
    const u64 shift = 8 * (offset - WAVE64_SOC_TIMER_COMPARE);
    compare_ = (compare_ & ~(u64{0xffffffff} << shift)) | u64{value} << shift;
  }
  update_event_.notify(sc_core::SC_ZERO_TIME);
  return is_hart_word(offset);
}

void machine_timer::update() {
  const bool reached = to_ticks(sc_core::sc_time_stamp()) >= compare_;
  expired.write(reached);
  software_interrupt.write(is_software_interrupt_pending_);
  if (!reached && compare_ < to_ticks(sc_core::sc_max_time())) {
    update_event_.notify(sc_core::sc_time::from_value(compare_ * get_timer_period().value()) -
                         sc_core::sc_time_stamp());
  }
}

// Interrupt controller

interrupt_controller::interrupt_controller(const sc_core::sc_module_name& name) : peripheral(name) {
  SC_METHOD(update);
  sensitive << source << changed_;
}

u32 interrupt_controller::get_config_word(u64 offset) const {
  const auto found = config_words_.find(offset);
  return found != config_words_.end() ? found->second : 0;
}

u32 interrupt_controller::get_gpu_priority() const {
  return get_config_word(WAVE64_SOC_PLIC_PRIORITY + 4 * WAVE64_SOC_GPU_SOURCE);
}

bool interrupt_controller::can_be_claimed() const {
  return pending_ && (get_config_word(WAVE64_SOC_PLIC_ENABLE) & gpu_source_bit) != 0 && get_gpu_priority() != 0;
}

std::optional<u32> interrupt_controller::read(u64 offset) {
  if (is_plic_config_word(offset)) return get_config_word(offset);
  if (is_plic_pending_word(offset)) return offset == WAVE64_SOC_PLIC_PENDING && pending_ ? gpu_source_bit : 0;
  if (!is_plic_context_word(offset, WAVE64_SOC_PLIC_CLAIM)) return std::nullopt;
  if (offset != WAVE64_SOC_PLIC_CLAIM || !can_be_claimed()) return 0;
  pending_ = false;
  claimed_ = true;
  changed_.notify(sc_core::SC_ZERO_TIME);
  return WAVE64_SOC_GPU_SOURCE;
}

bool interrupt_controller::write(u64 offset, u32 value) {
  // Source 0 does not exist, so its priority stays 0.
  if (is_plic_config_word(offset) && offset != WAVE64_SOC_PLIC_PRIORITY) config_words_[offset] = value;
  if (offset == WAVE64_SOC_PLIC_CLAIM && value == WAVE64_SOC_GPU_SOURCE) claimed_ = false;
  changed_.notify(sc_core::SC_ZERO_TIME);
  return is_plic_config_word(offset) || is_plic_pending_word(offset) ||
         is_plic_context_word(offset, WAVE64_SOC_PLIC_CLAIM);
}

void interrupt_controller::update() {
  pending_ = pending_ || (source.read() && !claimed_);
  request.write(can_be_claimed() && get_gpu_priority() > get_config_word(WAVE64_SOC_PLIC_THRESHOLD));
}

// Exit

bool exit_device::write(u64 /*offset*/, u32 value) {
  const u32 code = value & 0xffff;
  if (code != 0x5555 && code != 0x3333) return false;
  status_ = code == 0x5555 ? 0 : static_cast<int>(value >> 16);
  sc_core::sc_pause();
  return true;
}

}  // namespace wave64
