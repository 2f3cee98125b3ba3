#include <wave64/models/execution/hardware_registers.h>

namespace wave64::isa {
namespace {

enum register_id : u32 {
  mode = 1,
  status,
  trap_status,
  hardware_id,
  gpr_allocation,
  lds_allocation,
  instruction_buffer_status,
  memory_bases = 15,
  trap_base_low,
  trap_base_high,
  trap_memory_low,
  trap_memory_high,
  die_id,
};

constexpr u32 status_halt = 1U << 13;

bool has_register(target t, u32 id) {
  if (id == memory_bases) return has_feature(t, feature::aperture_registers);
  if (id == die_id) return has_feature(t, feature::die_id_register);
  return id < trap_base_low || !has_feature(t, feature::trap_address_sgprs);
}

u32 read_status(const wave& w) {
  constexpr u32 valid = 1U << 16;
  return u32{w.scc} | u32{w.in_trap_handler} << 5 | u32{w.identity.trap_handler != 0} << 6 | u32{w.exec() == 0} << 9 |
         u32{w.vcc() == 0} << 10 | (w.halt_pending ? status_halt : 0) | valid;
}

}  // namespace

std::optional<u32> read_hardware_register(const wave& w, target t, u32 id) {
  const wave_identity& identity = w.identity;
  const segment_layout& segments = identity.segments;
  if (!has_register(t, id)) return std::nullopt;
  switch (id) {
  case mode: return w.mode.bits;
  case status: return read_status(w);
  case trap_status: return w.trap_status;
  case hardware_id: return identity.hardware_id;
  case gpr_allocation:
    return has_feature(t, feature::unified_vector_registers) ? (identity.vector_registers / 8 - 1) << 6
                                                             : (identity.vector_registers / 4 - 1) << 8;
  case lds_allocation: return segments.group_base / 256 | segments.group_size / 256 << 12;
  case instruction_buffer_status: return 0;  // No access is ever outstanding
  case die_id: return identity.die_id;
  case memory_bases: return (segments.group_aperture & 0xffff0000) | segments.scratch_aperture >> 16;
  case trap_base_low: return static_cast<u32>(identity.trap_handler >> 8);
  case trap_base_high: return static_cast<u32>(identity.trap_handler >> 40);
  case trap_memory_low: return static_cast<u32>(identity.trap_memory >> 8);
  case trap_memory_high: return static_cast<u32>(identity.trap_memory >> 40);
  default: return std::nullopt;
  }
}

bool write_hardware_register(wave& w, u32 id, u32 value) {
  if (id == mode && (value & wave_mode::trap_enables) != 0 && w.identity.trap_handler != 0) return false;
  if (id == mode) w.mode.bits = value;
  if (id == trap_status) w.trap_status = value;
  if (id == status && w.in_trap_handler) {
    w.scc = (value & 1) != 0;
    w.halt_pending = (value & status_halt) != 0;
  }
  return true;
}

}  // namespace wave64::isa
