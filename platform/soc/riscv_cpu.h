// One RISC-V hart in machine mode, at one instruction per nanosecond. Unicorn executes the instructions; this class
// implements interrupts, traps, time and `wfi`.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include <systemc>
#include <tlm_utils/simple_initiator_socket.h>

#include <wave64/platform/soc/firmware.h>

struct uc_struct;

namespace wave64 {

class riscv_cpu : public sc_core::sc_module {
public:
  /// Carries accesses to all addresses below the RAM.
  tlm_utils::simple_initiator_socket<riscv_cpu> devices{"devices"};
  sc_core::sc_in<bool> external_interrupt{"external_interrupt"};
  sc_core::sc_in<bool> timer_interrupt{"timer_interrupt"};
  sc_core::sc_in<bool> software_interrupt{"software_interrupt"};

  riscv_cpu(const sc_core::sc_module_name& name, std::span<std::byte> ram, firmware_entry entry);

  u64 get_pc() const { return pc_; }
  u64 get_return_address() const;
  /// The integer registers and the trap CSRs, in indented lines that each start with a newline.
  std::string format_registers() const;
  u64 get_instruction_count() const { return instruction_count_; }
  /// Describes the unhandled exception that stopped the hart, if any.
  const std::optional<std::string>& get_fatal_error() const { return fatal_error_; }

private:
  using SC_CURRENT_USER_MODULE = riscv_cpu;
  struct exception {
    u64 cause;
    u64 value;
  };

  /// `mcycle` or `minstret`.
  struct counter {
    u64 offset = 0;  ///< From the instruction count, or the whole value while inhibited
    bool is_inhibited = false;

    u64 get_value(u64 instruction_count) const { return is_inhibited ? offset : offset + instruction_count; }
    void set_value(u64 value, u64 instruction_count) { offset = is_inhibited ? value : value - instruction_count; }
  };

  void run();
  void synchronize_time();
  void run_slice();
  void handle_code_hook(u64 address);
  bool try_emulate_instruction();
  u64 access_device(::tlm::tlm_command command, u64 address, unsigned size, u64 value);
  void take_exception(const exception& raised);
  void enter_handler(u64 cause, u64 value, bool interrupt);

  u64 get_pending_interrupts() const;
  u64 get_deliverable_interrupts() const;
  std::optional<u64> read_emulated_csr(u32 csr) const;
  void write_emulated_csr(u32 csr, u64 value);
  bool is_emulated_csr_access(u32 instruction) const;
  void access_emulated_csr(u32 instruction);
  u32 fetch_instruction(u64 address) const;
  u64 read_register(int register_id) const;
  void write_register(int register_id, u64 value);

  std::span<std::byte> ram_;
  bool is_64_bit_;
  std::unique_ptr<uc_struct, void (*)(uc_struct*)> engine_;
  u64 pc_;
  u64 instruction_count_ = 0;
  u64 synchronized_instruction_count_ = 0;
  u64 slice_end_ = 0;
  counter cycles_;
  counter retired_instructions_;
  sc_core::sc_time delay_;
  std::optional<exception> exception_;
  std::optional<std::string> fatal_error_;
};

}  // namespace wave64
