// A wave without a compute unit, which executes one instruction at a time.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <wave64/models/execution/code_cache.h>
#include <wave64/rtl_cosim/dpi/wave_model.h>

namespace wave64::cosim {

class stepped_wave final : isa::wave_host {
public:
  static constexpr unsigned max_request_dwords = 16;

  struct memory_request {
    lane_request lanes;
    bool is_scalar = false;
    /// By dword and lane: what is written, and what the bench supplies.
    std::array<lane_dwords, max_request_dwords> write_data{}, read_data{};
  };

  explicit stepped_wave(isa::target machine);

  void write_code(u64 address, u32 word);
  u64 get_pc() const { return wave_->pc; }
  void set_pc(u64 pc);
  /// Empty, or false, if the target has no such register.
  std::optional<u32> get_register(unsigned number, unsigned lane) const;
  bool set_register(unsigned number, unsigned lane, u32 value);

  wave64_step_status step();

  bool needs_data = false;
  // The results of the last step.
  std::string text;
  std::vector<unsigned> written_registers;
  std::optional<memory_request> request;

private:
  std::optional<isa::slot> find_slot(unsigned number, unsigned lane) const;
  std::vector<u32> fetch_instruction() const;
  wave64_step_status execute();
  void collect_written_registers(const isa::instruction& decoded);
  /// Returns false if the instruction must stop, since it waits for data or has made a request already.
  bool accept_request(const memory_request& issued, bool reads);

  void access_lanes() override;
  lane_status access_scalars(u64 address, array_view<std::byte> bytes, access_kind kind) override;
  u64 get_time(isa::wave& requester, bool /*real_time*/) override { return requester.cycles; }
  void raise_interrupt(u32 /*m0*/) override {}
  void invalidate_instruction_cache() override {}

  isa::code_cache_options options_;
  std::shared_ptr<isa::code_cache> cache_;
  std::map<u64, u32> code_;
  isa::wave_ptr wave_ = isa::make_wave();
  isa::wave_ptr before_step_ = isa::make_wave();
  lane_request lane_request_;
  unsigned request_count_ = 0;  ///< In this step
};

}  // namespace wave64::cosim
