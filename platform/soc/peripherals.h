// The peripherals of wave64-soc.
#pragma once

#include <iosfwd>
#include <map>
#include <optional>

#include <systemc>
#include <tlm>

#include <wave64/tlm/blocking_target.h>
#include <wave64/tlm/lane_types.h>

namespace wave64 {

/// A device whose registers accept non-burst accesses of up to 4 bytes.
class peripheral : public sc_core::sc_module, protected blocking_target {
public:
  ::tlm::tlm_target_socket<> socket{"socket"};

protected:
  explicit peripheral(const sc_core::sc_module_name& name);

  /// std::nullopt and false cause an address error response.
  virtual std::optional<u32> read(u64 offset) = 0;
  virtual bool write(u64 offset, u32 value) = 0;

private:
  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override;
};

/// Transmits immediately and has no receiver. The line settings are accepted and have no effect.
class uart : public peripheral {
public:
  uart(const sc_core::sc_module_name& name, std::ostream& out) : peripheral(name), out_(out) {}

private:
  std::optional<u32> read(u64 offset) override;
  bool write(u64 offset, u32 value) override;

  std::ostream& out_;
  u32 line_control_ = 0;
};

/// A CLINT for one hart: `msip`, `mtime` and `mtimecmp`. The registers of other harts read 0 and ignore writes.
class machine_timer : public peripheral {
public:
  sc_core::sc_out<bool> expired{"expired"};
  sc_core::sc_out<bool> software_interrupt{"software_interrupt"};

  explicit machine_timer(const sc_core::sc_module_name& name);
  static u64 to_ticks(const sc_core::sc_time& time);

private:
  using SC_CURRENT_USER_MODULE = machine_timer;

  std::optional<u32> read(u64 offset) override;
  bool write(u64 offset, u32 value) override;
  void update();

  u64 compare_ = ~u64{0};
  bool is_software_interrupt_pending_ = false;
  sc_core::sc_event update_event_;
};

/// A PLIC with the address map of the specification. Only the GPU's level-triggered source and context 0 are connected:
/// the other priority, enable and threshold words are plain storage.
class interrupt_controller : public peripheral {
public:
  sc_core::sc_in<bool> source{"source"};
  sc_core::sc_out<bool> request{"request"};

  explicit interrupt_controller(const sc_core::sc_module_name& name);

private:
  using SC_CURRENT_USER_MODULE = interrupt_controller;

  std::optional<u32> read(u64 offset) override;
  bool write(u64 offset, u32 value) override;
  u32 get_config_word(u64 offset) const;
  u32 get_gpu_priority() const;
  bool can_be_claimed() const;
  void update();

  std::map<u64, u32> config_words_;  ///< By offset. The others are 0
  bool pending_ = false;
  bool claimed_ = false;
  sc_core::sc_event changed_;
};

/// Lets firmware end the simulation with an exit status.
class exit_device : public peripheral {
public:
  explicit exit_device(const sc_core::sc_module_name& name) : peripheral(name) {}
  std::optional<int> get_status() const { return status_; }

private:
  std::optional<u32> read(u64 /*offset*/) override { return 0; }
  bool write(u64 offset, u32 value) override;

  std::optional<int> status_;
};

}  // namespace wave64
