#include <fmt/core.h>

#include <wave64/models/isa/disassembler/printer.h>

namespace wave64::isa {
namespace {

std::string format_wait_count(const printer& p) {
  const bool has_extended_vmcnt = p.has_feature(feature::extended_vmcnt);
  struct counter {
    const char* name;
    int value, max_value;
  };
  const std::array<counter, 3> counters{
      {{"vmcnt", p.get_field(3, 0) | (has_extended_vmcnt ? p.get_field(15, 14) << 4 : 0), has_extended_vmcnt ? 63 : 15},
       {"expcnt", p.get_field(6, 4), 7},
       {"lgkmcnt", p.get_field(11, 8), 15}}};
  std::string all_counters, active_counters;
  for (const auto& [name, value, max_value] : counters) {
    const std::string counter_text = fmt::format(" {}({})", name, value);
    all_counters += counter_text;
    if (value != max_value) active_counters += counter_text;
  }
  return (active_counters.empty() ? all_counters : active_counters).substr(1);
}

/// A symbolic name that LLVM defines on some targets.
struct symbol {
  std::string_view name;
  opcodes codes;
};

std::string_view find_symbol_name(std::span<const symbol> symbols, target t, int code) {
  for (const auto& [name, codes] : symbols) {
    if (codes.supports_target(t) && codes.get_opcode(t) == code) return name;
  }
  return {};
}

std::string format_message(const printer& p) {
  constexpr int geometry = 2, geometry_done = 3, system = 15;
  constexpr std::array<symbol, 11> messages{{{"INTERRUPT", {1}},
                                             {"GS", {geometry}},
                                             {"GS_DONE", {geometry_done}},
                                             {"SAVEWAVE", gfx8(4)},
                                             {"STALL_WAVE_GEN", gfx9(5)},
                                             {"HALT_WAVES", gfx9(6)},
                                             {"ORDERED_PS_DONE", gfx9(7)},
                                             {"EARLY_PRIM_DEALLOC", gfx9(8)},
                                             {"GS_ALLOC_REQ", gfx9(9)},
                                             {"GET_DOORBELL", gfx9(10)},
                                             {"SYSMSG", {system}}}};
  constexpr std::array<symbol, 4> geometry_operations{{{"NOP", {0}}, {"CUT", {1}}, {"EMIT", {2}}, {"EMIT_CUT", {3}}}};
  constexpr std::array<symbol, 4> system_operations{{{"ECC_ERR_INTERRUPT", {1}},
                                                     {"REG_RD", {2}},
                                                     {"HOST_TRAP_ACK", opcodes{3}.without(feature::gfx9_instructions)},
                                                     {"TTRACE_PC", {4}}}};
  const int id = p.get_field(3, 0), operation = p.get_field(6, 4), stream = p.get_field(9, 8);
  const std::string_view name = find_symbol_name(messages, p.out.machine, id);
  const std::string_view operation_name =
      find_symbol_name(id == system ? system_operations : geometry_operations, p.out.machine, operation);

  if (id == geometry || id == geometry_done) {
    if (operation != 0 && !operation_name.empty())
      return fmt::format("sendmsg(MSG_{}, GS_OP_{}, {})", name, operation_name, stream);
    if (id == geometry_done && operation == 0 && stream == 0) return "sendmsg(MSG_GS_DONE, GS_OP_NOP)";
  } else if (id == system) {
    if (!operation_name.empty() && stream == 0) return fmt::format("sendmsg(MSG_SYSMSG, SYSMSG_OP_{})", operation_name);
  } else if (!name.empty() && operation == 0 && stream == 0) {
    return fmt::format("sendmsg(MSG_{})", name);
  }
  if (p.test_bit(7) || p.get_field(15, 10) != 0) return std::to_string(p.out.immediate);
  return fmt::format("sendmsg({}, {}, {})", id, operation, stream);
}

std::string format_hardware_register(const printer& p) {
  constexpr std::array<symbol, 17> registers{{{"MODE", {1}},
                                              {"STATUS", {2}},
                                              {"TRAPSTS", {3}},
                                              {"HW_ID", {4}},
                                              {"GPR_ALLOC", {5}},
                                              {"LDS_ALLOC", {6}},
                                              {"IB_STS", {7}},
                                              {"SH_MEM_BASES", gfx9(15)},
                                              {"TBA_LO", gfx9(16)},
                                              {"TBA_HI", gfx9(17)},
                                              {"TMA_LO", gfx9(18)},
                                              {"TMA_HI", gfx9(19)},
                                              {"XCC_ID", gfx940(20)},
                                              {"SQ_PERF_SNAPSHOT_DATA", gfx940(21)},
                                              {"SQ_PERF_SNAPSHOT_DATA1", gfx940(22)},
                                              {"SQ_PERF_SNAPSHOT_PC_LO", gfx940(23)},
                                              {"SQ_PERF_SNAPSHOT_PC_HI", gfx940(24)}}};
  const int id = p.get_field(5, 0), first_bit = p.get_field(10, 6), width = p.get_field(15, 11) + 1;
  const std::string_view name = find_symbol_name(registers, p.out.machine, id);
  return fmt::format("hwreg({}{})", name.empty() ? std::to_string(id) : fmt::format("HW_REG_{}", name),
                     first_bit == 0 && width == 32 ? "" : fmt::format(", {}, {}", first_bit, width));
}

std::string format_index_mode(unsigned mode) {
  if (mode > 15) return fmt::format("{:#x}", mode);
  std::string indexed_operands;
  for (const char* name : {"SRC0", "SRC1", "SRC2", "DST"}) {
    if ((mode & 1) != 0) (indexed_operands += indexed_operands.empty() ? "" : ",") += name;
    mode >>= 1;
  }
  return fmt::format("gpr_idx({})", indexed_operands);
}

void print_sopp(printer& p) {
  const operation_kind operation = p.get_definition().operation;
  if (p.get_definition().has(has_branch_offset)) {
    p.append_operand(std::to_string(p.out.immediate));
  } else if (operation == operation_kind::wait_for_counters) {
    p.append_operand(format_wait_count(p));
  } else if (operation == operation_kind::send_message || operation == operation_kind::send_message_and_halt) {
    p.append_operand(format_message(p));
  } else if (operation == operation_kind::set_gpr_index_mode) {
    p.append_operand(format_index_mode(p.out.immediate));
  } else if (p.get_definition().has(has_optional_immediate)) {
    if (p.out.immediate != 0) p.append_operand(std::to_string(p.out.immediate));
  } else if (p.out.sources[0].kind == operand_kind::constant) {
    p.append_operand(p.out.sources[0]);
  }
}

void print_sopk(printer& p) {
  const operation_kind operation = p.get_definition().operation;
  const bool sets_register = operation == operation_kind::set_register;
  if (sets_register) p.append_operand(format_hardware_register(p));
  p.append_operand(p.out.result);
  p.append_operand(p.out.sources[1]);
  if (operation == operation_kind::get_register) {
    p.append_operand(format_hardware_register(p));
  } else if (p.get_definition().has(has_branch_offset)) {
    p.append_operand(std::to_string(p.out.immediate));
  } else if (!sets_register) {
    p.append_operand(fmt::format("{:#x}", p.out.immediate));
  }
}

}  // namespace

void print_scalar_alu(printer& p) {
  switch (p.get_definition().format) {
  case encoding::sopp: return print_sopp(p);
  case encoding::sopk: return print_sopk(p);
  default:
    p.append_operand(p.out.result);
    for (const operand& source : p.out.sources) p.append_operand(source);
    if (p.get_definition().format == encoding::sopc && !p.out.sources[1])
      p.append_operand(format_index_mode(p.out.immediate));
  }
}

}  // namespace wave64::isa
