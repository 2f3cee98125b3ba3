#include <array>
#include <cstring>
#include <stdexcept>
#include <utility>

#include <fmt/core.h>
#include <unicorn/unicorn.h>

#include <wave64/platform/bus_access.h>
#include <wave64/platform/soc/memory_map.h>
#include <wave64/platform/soc/peripherals.h>
#include <wave64/platform/soc/riscv_cpu.h>

namespace wave64 {
namespace {

constexpr u64 slice_instructions = 1000;

// From RISC-V's privileged specification.
constexpr u32 wfi_instruction = 0x10500073;
constexpr u64 mstatus_mie = 1 << 3, mstatus_mpie = 1 << 7, mstatus_machine_mpp = 3 << 11;
constexpr u64 software_cause = 3, timer_cause = 7, external_cause = 11;
enum exception_cause : u64 {
  fetch_fault = 1,
  illegal_instruction = 2,
  breakpoint = 3,
  load_fault = 5,
  store_fault = 7,
  user_ecall = 8,
  machine_ecall = 11
};
enum csr_number : u32 {
  mcountinhibit = 0x320,
  mip = 0x344,
  mcycle = 0xb00,
  minstret = 0xb02,
  cycle = 0xc00,
  time = 0xc01,
  instret = 0xc02
};
/// Added to a counter's number for its upper half on RV32.
constexpr u32 csr_high_half = 0x80;
constexpr u64 inhibit_cycle = 1, inhibit_instret = 4;
enum csr_operation : u32 { no_csr_operation, csr_write, csr_set, csr_clear };

csr_operation get_csr_operation(u32 instruction) {
  return (instruction & 0x7f) == 0x73 ? static_cast<csr_operation>(instruction >> 12 & 3) : no_csr_operation;
}

/// Setting or clearing with x0, or with the immediate 0, only reads.
bool writes_csr(u32 instruction) {
  return get_csr_operation(instruction) == csr_write || (instruction >> 15 & 31) != 0;
}

u64 select_interrupt_cause(u64 interrupts) {
  if ((interrupts >> external_cause & 1) != 0) return external_cause;
  return (interrupts >> software_cause & 1) != 0 ? software_cause : timer_cause;
}

void check_unicorn_status(uc_err error) {
  if (error != UC_ERR_OK) throw std::runtime_error(fmt::format("Unicorn: {}", uc_strerror(error)));
}

uc_engine* open_unicorn(bool is_64_bit) {
  uc_engine* engine = nullptr;
  check_unicorn_status(uc_open(UC_ARCH_RISCV, is_64_bit ? UC_MODE_RISCV64 : UC_MODE_RISCV32, &engine));
  return engine;
}

std::string describe_exception(u64 cause, u64 value) {
  switch (cause) {
  case fetch_fault: return fmt::format("a jump to {:#x}, which is outside the RAM,", value);
  case illegal_instruction: return "an illegal instruction";
  case breakpoint: return "a breakpoint";
  case load_fault: return fmt::format("a failed load from {:#x}", value);
  case store_fault: return fmt::format("a failed store to {:#x}", value);
  default: return fmt::format("exception {}", cause);
  }
}

}  // namespace

riscv_cpu::riscv_cpu(const sc_core::sc_module_name& name, std::span<std::byte> ram, firmware_entry entry)
    : sc_module(name),
      ram_(ram),
      is_64_bit_(entry.is_64_bit),
      engine_(open_unicorn(is_64_bit_), [](uc_engine* engine) { uc_close(engine); }),
      pc_(entry.address) {
  const uc_cb_mmio_read_t on_read = [](uc_engine*, u64 address, unsigned size, void* self) {
    return static_cast<riscv_cpu*>(self)->access_device(::tlm::TLM_READ_COMMAND, address, size, 0);
  };
  const uc_cb_mmio_write_t on_write = [](uc_engine*, u64 address, unsigned size, u64 value, void* self) {
    static_cast<riscv_cpu*>(self)->access_device(::tlm::TLM_WRITE_COMMAND, address, size, value);
  };
  const uc_cb_hookcode_t on_instruction = [](uc_engine*, u64 address, u32, void* self) {
    static_cast<riscv_cpu*>(self)->handle_code_hook(address);
  };
  const uc_cb_hookintr_t on_exception = [](uc_engine* engine, u32 cause, void* self) {
    static_cast<riscv_cpu*>(self)->exception_ = {cause == user_ecall ? u64{machine_ecall} : cause, 0};
    uc_emu_stop(engine);
  };
  const uc_cb_eventmem_t on_invalid_access = [](uc_engine*, uc_mem_type type, u64 address, int, i64, void* self) {
    const bool is_fetch = type == UC_MEM_FETCH_UNMAPPED || type == UC_MEM_FETCH_PROT;
    const u64 cause = is_fetch ? fetch_fault : type == UC_MEM_WRITE_UNMAPPED ? store_fault : load_fault;
    static_cast<riscv_cpu*>(self)->exception_ = {cause, address};
    return false;
  };
  check_unicorn_status(uc_mem_map_ptr(engine_.get(), WAVE64_SOC_RAM, ram.size(), UC_PROT_ALL, ram.data()));
  check_unicorn_status(uc_mmio_map(engine_.get(), 0, WAVE64_SOC_RAM, on_read, this, on_write, this));
  const auto add_hook = [&](int type, auto* callback) {
    uc_hook handle = 0;
    check_unicorn_status(
        uc_hook_add(engine_.get(), &handle, type, reinterpret_cast<void*>(callback), this, u64{1}, u64{0}));
  };
  add_hook(UC_HOOK_CODE, on_instruction);
  add_hook(UC_HOOK_INTR, on_exception);
  add_hook(UC_HOOK_MEM_INVALID, on_invalid_access);
  SC_THREAD(run);
  set_stack_size(1 << 20);
}

u64 riscv_cpu::read_register(int register_id) const {
  u64 value = 0;
  uc_reg_read(engine_.get(), register_id, &value);
  return value;
}

void riscv_cpu::write_register(int register_id, u64 value) { uc_reg_write(engine_.get(), register_id, &value); }

u32 riscv_cpu::fetch_instruction(u64 address) const {
  u32 word = 0;
  if (address - WAVE64_SOC_RAM <= ram_.size() - sizeof word)
    std::memcpy(&word, &ram_[address - WAVE64_SOC_RAM], sizeof word);
  return word;
}

u64 riscv_cpu::get_pending_interrupts() const {
  return (external_interrupt.read() ? u64{1} << external_cause : 0) |
         (timer_interrupt.read() ? u64{1} << timer_cause : 0) |
         (software_interrupt.read() ? u64{1} << software_cause : 0);
}

u64 riscv_cpu::get_deliverable_interrupts() const {
  const u64 lines = get_pending_interrupts();
  return lines != 0 && (read_register(UC_RISCV_REG_MSTATUS) & mstatus_mie) != 0
             ? lines & read_register(UC_RISCV_REG_MIE)
             : 0;
}

/// The CSRs that Unicorn lacks, or would compute from the host's clock or without the interrupt lines.
std::optional<u64> riscv_cpu::read_emulated_csr(u32 csr) const {
  if (csr == mip) return get_pending_interrupts();
  if (csr == mcountinhibit)
    return (cycles_.is_inhibited ? inhibit_cycle : 0) | (retired_instructions_.is_inhibited ? inhibit_instret : 0);
  const unsigned shift = !is_64_bit_ && (csr & csr_high_half) != 0 ? 32 : 0;
  switch (shift != 0 ? csr & ~csr_high_half : csr) {
  case time: return machine_timer::to_ticks(sc_core::sc_time_stamp()) >> shift;
  case cycle:
  case mcycle: return cycles_.get_value(instruction_count_) >> shift;
  case instret:
  case minstret: return retired_instructions_.get_value(instruction_count_) >> shift;
  default: return std::nullopt;
  }
}

/// The machine-level bits of `mip` are read-only.
void riscv_cpu::write_emulated_csr(u32 csr, u64 value) {
  if (csr == mcountinhibit) {
    for (const auto& [selected, bit] :
         {std::pair(&cycles_, inhibit_cycle), {&retired_instructions_, inhibit_instret}}) {
      const u64 count = selected->get_value(instruction_count_);
      selected->is_inhibited = (value & bit) != 0;
      selected->set_value(count, instruction_count_);
    }
  } else if (csr != mip) {
    counter& selected = (csr & ~csr_high_half) == mcycle ? cycles_ : retired_instructions_;
    const unsigned shift = (csr & csr_high_half) != 0 ? 32 : 0;
    const u64 mask = is_64_bit_ ? ~u64{0} : u64{0xffffffff} << shift;
    selected.set_value((selected.get_value(instruction_count_) & ~mask) | (value << shift & mask), instruction_count_);
  }
}

/// A write to a read-only CSR is left to Unicorn, which raises the exception.
bool riscv_cpu::is_emulated_csr_access(u32 instruction) const {
  const u32 csr = instruction >> 20;
  const bool is_read_only = csr >> 10 == 3;
  return get_csr_operation(instruction) != no_csr_operation && !(is_read_only && writes_csr(instruction)) &&
         read_emulated_csr(csr).has_value();
}

void riscv_cpu::access_emulated_csr(u32 instruction) {
  const u32 csr = instruction >> 20;
  const u32 source = instruction >> 15 & 31;
  const bool is_immediate = (instruction >> 14 & 1) != 0 || source == 0;
  const u64 operand = is_immediate ? source : read_register(UC_RISCV_REG_X0 + static_cast<int>(source));
  const u64 old_value = *read_emulated_csr(csr);
  // A written counter has the new value at the next instruction.
  ++instruction_count_;
  if (writes_csr(instruction)) {
    const csr_operation operation = get_csr_operation(instruction);
    write_emulated_csr(csr, operation == csr_write ? operand
                            : operation == csr_set ? old_value | operand
                                                   : old_value & ~operand);
  }
  if (const u32 destination = instruction >> 7 & 31)
    write_register(UC_RISCV_REG_X0 + static_cast<int>(destination), old_value);
}

u64 riscv_cpu::get_return_address() const { return read_register(UC_RISCV_REG_RA); }

std::string riscv_cpu::format_registers() const {
  constexpr std::array names{"ra", "sp", "gp", "tp",  "t0",  "t1", "t2", "s0", "s1", "a0", "a1",
                             "a2", "a3", "a4", "a5",  "a6",  "a7", "s2", "s3", "s4", "s5", "s6",
                             "s7", "s8", "s9", "s10", "s11", "t3", "t4", "t5", "t6"};
  std::string text;
  unsigned count = 0;
  const auto append = [&](std::string_view name, u64 value) {
    text += fmt::format("{}{:>8} {:0{}x}", count++ % 4 == 0 ? "\n " : " ", name, value, is_64_bit_ ? 16 : 8);
  };
  append("pc", pc_);
  for (int index = UC_RISCV_REG_X1; const char* name : names) append(name, read_register(index++));
  for (const auto& [name, id] : {std::pair("mstatus", UC_RISCV_REG_MSTATUS),
                                 {"mie", UC_RISCV_REG_MIE},
                                 {"mtvec", UC_RISCV_REG_MTVEC},
                                 {"mepc", UC_RISCV_REG_MEPC},
                                 {"mcause", UC_RISCV_REG_MCAUSE},
                                 {"mtval", UC_RISCV_REG_MTVAL}}) {
    append(name, read_register(id));
  }
  append("mip", get_pending_interrupts());
  return text;
}

void riscv_cpu::run() {
  while (!fatal_error_) {
    if (const u64 interrupts = get_deliverable_interrupts()) {
      enter_handler(select_interrupt_cause(interrupts), 0, true);
    }
    if (!try_emulate_instruction()) run_slice();
    synchronize_time();
  }
  sc_core::sc_pause();
}

/// Advances at least one cycle, so that a handler that faults immediately cannot stall the simulation.
void riscv_cpu::synchronize_time() {
  const u64 cycles =
      std::max<u64>(instruction_count_ - std::exchange(synchronized_instruction_count_, instruction_count_), 1);
  wait(std::exchange(delay_, {}) + sc_core::sc_time(static_cast<double>(cycles), sc_core::SC_NS));
}

bool riscv_cpu::try_emulate_instruction() {
  const u32 instruction = fetch_instruction(pc_);
  if (is_emulated_csr_access(instruction)) {
    access_emulated_csr(instruction);
  } else if (instruction == wfi_instruction) {
    while ((get_pending_interrupts() & read_register(UC_RISCV_REG_MIE)) == 0) {
      wait(external_interrupt.posedge_event() | timer_interrupt.posedge_event() | software_interrupt.posedge_event());
    }
    ++instruction_count_;
  } else {
    return false;
  }
  pc_ += sizeof instruction;
  return true;
}

/// Leaves `pc_` at the next instruction, or at the one that raised an exception.
void riscv_cpu::run_slice() {
  slice_end_ = instruction_count_ + slice_instructions;
  constexpr u64 unreachable_address = 1;
  const uc_err error = uc_emu_start(engine_.get(), pc_, unreachable_address, 0, 0);
  if (error != UC_ERR_OK && !exception_) {
    const bool is_ebreak = fetch_instruction(pc_) == 0x00100073 || (fetch_instruction(pc_) & 0xffff) == 0x9002;
    exception_ = {is_ebreak ? breakpoint : illegal_instruction, 0};
  }
  if (exception_) take_exception(*std::exchange(exception_, std::nullopt));
}

void riscv_cpu::handle_code_hook(u64 address) {
  if (!exception_) pc_ = address;
  const u32 instruction = fetch_instruction(address);
  if (exception_ || instruction_count_ >= slice_end_ || instruction == wfi_instruction ||
      is_emulated_csr_access(instruction) || get_deliverable_interrupts() != 0) {
    uc_emu_stop(engine_.get());
  } else {
    ++instruction_count_;
  }
}

u64 riscv_cpu::access_device(::tlm::tlm_command command, u64 address, unsigned size, u64 value) {
  ::tlm::tlm_generic_payload payload;
  initialize_payload(payload, command, address, &value, size);
  synchronize_time();
  devices->b_transport(payload, delay_);
  if (!payload.is_response_ok() && !exception_) exception_ = {payload.is_read() ? load_fault : store_fault, address};
  // End the slice, so that the next instruction observes this access's effect on the interrupt lines.
  slice_end_ = 0;
  return value;
}

void riscv_cpu::take_exception(const exception& raised) {
  const u64 handler = read_register(UC_RISCV_REG_MTVEC) & ~u64{3};
  if (handler - WAVE64_SOC_RAM >= ram_.size() || handler == pc_) {
    fatal_error_ = fmt::format("{} at PC {:#x} has no handler", describe_exception(raised.cause, raised.value), pc_);
    return;
  }
  if (raised.cause == fetch_fault) pc_ = raised.value;
  enter_handler(raised.cause, raised.value, false);
}

void riscv_cpu::enter_handler(u64 cause, u64 value, bool interrupt) {
  const u64 status = read_register(UC_RISCV_REG_MSTATUS);
  write_register(UC_RISCV_REG_MSTATUS, (status & ~(mstatus_mie | mstatus_mpie)) |
                                           ((status & mstatus_mie) != 0 ? mstatus_mpie : 0) | mstatus_machine_mpp);
  write_register(UC_RISCV_REG_MEPC, pc_);
  write_register(UC_RISCV_REG_MCAUSE, cause | (interrupt ? u64{1} << (is_64_bit_ ? 63 : 31) : 0));
  write_register(UC_RISCV_REG_MTVAL, value);
  const u64 vector = read_register(UC_RISCV_REG_MTVEC);
  pc_ = (vector & ~u64{3}) + (interrupt && (vector & 1) != 0 ? 4 * cause : 0);
}

}  // namespace wave64
