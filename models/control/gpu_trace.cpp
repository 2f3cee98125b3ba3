#include <cstring>
#include <ostream>

#include <fmt/core.h>

#include <wave64/models/control/aql.h>
#include <wave64/models/control/gpu_trace.h>
#include <wave64/models/control/packets/dma_packet.h>
#include <wave64/models/control/packets/pm4_packet.h>
#include <wave64/models/control/registers/register_map.h>

namespace wave64 {
namespace {

std::string format_dword_name(u32 offset) {
  const register_location location = *find_register(offset);
  return location.format_name() + (location.info->bits == 32 ? "" : location.byte_offset == 0 ? ".low" : ".high");
}

std::string format_hex_dwords(std::span<const u32> dwords) {
  std::string text;
  for (const u32 dword : dwords) text += fmt::format(" {:08x}", dword);
  return text;
}

std::string format_dispatch(const wave64_dispatch_packet& packet) {
  return fmt::format("dispatch kernel {:#x} grid {}x{}x{} work-group {}x{}x{} lds {} scratch {} arguments {:#x}",
                     packet.kernel_object, packet.grid[0], packet.grid[1], packet.grid[2], packet.workgroup[0],
                     packet.workgroup[1], packet.workgroup[2], packet.group_segment_size, packet.private_segment_size,
                     packet.kernarg_address);
}

std::string format_barrier(std::string text, const wave64_barrier_packet& packet) {
  for (const u64 signal : packet.signals) {
    if (signal != 0) text += fmt::format(" on {:#x}", signal);
  }
  return text;
}

std::string format_packet(const wave64_packet& packet) {
  if (pm4::is_header(packet.dwords[0])) return "pm4" + format_hex_dwords(packet.dwords);
  const std::string signal = fmt::format(" signal {:#x}", packet.dispatch.completion_signal);
  switch (packet.dwords[0] & 0xff) {
  case WAVE64_PACKET_DISPATCH: return format_dispatch(packet.dispatch) + signal;
  case WAVE64_PACKET_BARRIER_AND: return format_barrier("barrier-and", packet.barrier) + signal;
  case WAVE64_PACKET_BARRIER_OR: return format_barrier("barrier-or", packet.barrier) + signal;
  case WAVE64_PACKET_VENDOR: return "vendor" + format_hex_dwords(packet.dwords);
  default: return "unknown" + format_hex_dwords(packet.dwords);
  }
}

}  // namespace

void gpu_trace::write_line(const sc_core::sc_time& time, std::string_view text) {
  out_ << fmt::format("{:14.3f} ns  {}\n", time.to_seconds() * 1e9, text);
}

std::string gpu_trace::format_queue(unsigned queue) const { return fmt::format("queue {}", queue); }
std::string gpu_trace::format_register(u32 index) const { return fmt::format("{:#x}", index); }

std::string gpu_trace::format_fields(const packet_format& format, array_view<const u32> packet) const {
  std::string text;
  for (const packet_field& field : format.fields) {
    if (field.name.empty()) break;
    text += fmt::format(
        "{} {}={}", text.empty() ? ";" : "", field.name,
        field.is_register_index ? format_register(field.get_dword(packet)) : fmt::format("{:#x}", field(packet)));
  }
  return text;
}

void gpu_trace::register_read(const sc_core::sc_time& time, u32 offset, u32 value) {
  write_line(time, fmt::format("read  {} = {:#x}", format_dword_name(offset), value));
}

void gpu_trace::register_written(const sc_core::sc_time& time, u32 offset, u32 value) {
  write_line(time, fmt::format("write {} = {:#x}", format_dword_name(offset), value));
}

void gpu_trace::aql_packet_started(const sc_core::sc_time& time, unsigned queue, u64 index,
                                   array_view<const u32> packet) {
  wave64_packet copy{};
  std::memcpy(&copy, packet.data(), sizeof copy);
  write_line(time, fmt::format("{} packet {}: {}", format_queue(queue), index, format_packet(copy)));
}

void gpu_trace::dma_packet_started(const sc_core::sc_time& time, unsigned queue, u64 index,
                                   array_view<const u32> packet) {
  const packet_format& format = *find_dma_format(packet);
  write_line(time, fmt::format("{} byte {}: {}{}{}", format_queue(queue), index, format.name, format_hex_dwords(packet),
                               format_fields(format, packet)));
}

void gpu_trace::pm4_packet_started(const sc_core::sc_time& time, unsigned queue, u64 address,
                                   array_view<const u32> packet) {
  constexpr std::size_t max_dword_count = 24;
  const packet_format unknown{.name = "unknown"};
  const packet_format* const found = pm4::find_format(packet);
  const packet_format& format = found != nullptr ? *found : unknown;
  write_line(time, fmt::format("{} at {:#x}: {}{}{}{}", format_queue(queue), address, format.name,
                               format_hex_dwords(packet.first(std::min(packet.size(), max_dword_count))),
                               packet.size() > max_dword_count ? " ..." : "", format_fields(format, packet)));
}

void gpu_trace::dispatch_ended(const dispatch_record& record) {
  write_line(record.end, fmt::format("{} packet {}: done after {} waves, {} instructions", format_queue(record.queue),
                                     record.packet_index, record.counts.waves, record.counts.wave_instructions));
}

void gpu_trace::queue_stopped(const sc_core::sc_time& time, unsigned queue, const queue_stop& stop) {
  write_line(time, fmt::format("{} stopped: {}", format_queue(queue), describe(stop, target_)));
}

void gpu_trace::event_posted(const sc_core::sc_time& time, const gpu_event& event) {
  constexpr std::array<std::string_view, 4> sources{"none", "signal", "dma-trap", "wave"};
  write_line(time, fmt::format("{} event: {} {:#x}", format_queue(event.queue), sources.at(event.source), event.data));
}

void gpu_trace::interrupt_changed(const sc_core::sc_time& time, bool level) {
  write_line(time, level ? "interrupt high" : "interrupt low");
}

}  // namespace wave64
