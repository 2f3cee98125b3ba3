#include <fmt/core.h>

#include <wave64/models/control/packets/dma_packet.h>
#include <wave64/models/control/packets/pm4_packet.h>
#include <wave64/models/control/queue_report.h>
#include <wave64/models/isa/disassembler.h>
#include <wave64/models/memory/page_table.h>

namespace wave64 {
namespace {

std::string_view find_value_description(std::string_view requested_group, u32 requested_value) {
#define WAVE64_VALUE(group, name, value, description) \
  if (requested_value == (value) && requested_group == #group) return description;
#include <wave64/models/control/registers.def>
  return "unknown";
}

std::string format_packet_name(const queue_stop& stop) {
  const u32 header = stop.pm4_header.value_or(stop.dma_header.value_or(0));
  if (stop.pm4_header && !pm4::is_header(header)) return fmt::format("{:#010x} is not a PM4 header of type 3", header);
  const packet_format* const format = stop.pm4_header ? pm4::find_format({&header, 1}) : find_dma_format({&header, 1});
  const std::string opcode = stop.pm4_header
                                 ? fmt::format("PM4 opcode {:#x}", pm4::get_opcode(header))
                                 : fmt::format("SDMA opcode {:#x}, sub-opcode {:#x}", header & 0xff, header >> 8 & 0xff);
  return format != nullptr ? fmt::format("{} ({})", opcode, format->name) : opcode;
}

}  // namespace

bool is_aperture_violation(const wave_fault& fault) {
  return fault.status == lane_status::misaligned ||
         (fault.status == lane_status::unmapped && wave64_strip_sign_extension(fault.address) >= WAVE64_ADDRESS_LIMIT);
}

std::string_view describe_stop_cause(u32 cause) { return find_value_description("STOP", cause); }

std::string describe(const queue_stop& stop, isa::target target) {
  const wave_fault& fault = stop.fault;
  std::string text(describe_stop_cause(stop.cause));
  const bool is_packet_error = stop.cause == WAVE64_STOP_BAD_PACKET || stop.cause == WAVE64_STOP_UNSUPPORTED_PACKET;
  if (is_packet_error && (stop.pm4_header || stop.dma_header)) text += ": " + format_packet_name(stop);
  if (fault.status != lane_status::ok) {
    text += fmt::format(": {} at address {:#x}", find_value_description("ACCESS", static_cast<u32>(fault.access)),
                        fault.address);
    if (stop.has_wave && fault.access != access_kind::fetch) text += fmt::format(" by lane {}", fault.lane);
    const bool aborted = fault.status == lane_status::aborted;
    text += fmt::format(
        " ({})", aborted ? "the unit has stopped" : find_value_description("ERROR", static_cast<u32>(fault.status)));
  }
  if (stop.has_wave) {
    text += fmt::format("; PC {:#x}", fault.location.pc);
    const bool fetched = fault.status == lane_status::ok || fault.access != access_kind::fetch;
    if (fetched) text += fmt::format(", instruction `{}`", isa::disassemble(target, fault.instruction).text);
    const auto [x, y, z] = fault.location.workgroup;
    text += fmt::format(", wave {} of work-group ({}, {}, {})", fault.location.wave, x, y, z);
  }
  return text;
}

}  // namespace wave64
