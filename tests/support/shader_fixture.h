#pragma once

#include <wave64/models/dispatch/shader_core.h>
#include <wave64/tests/support/assemble.h>
#include <wave64/tests/support/test_memory.h>

namespace wave64::test {

/// A shader core on a flat memory, with no command processor or MMU. Kernels get the address of `data` in s[0:1]
/// and their work-group's x in s2.
class shader_fixture : public sc_core::sc_module {
public:
  static constexpr u64 code_address = 0x1000, data_address = 0x10000, scratch_address = 0x80000, end_address = 0x100000;

  test_memory memory{"memory", end_address};
  shader_core core;
  kernel_launch launch;
  sc_core::sc_time delay;

  shader_fixture(const sc_core::sc_module_name& name, const cu_config& config, unsigned compute_unit_count = 1)
      : sc_module(name), core("core", config, compute_unit_count, clock_domain(1000)), target_(config.target) {
    core.port.memory.bind(memory.socket);
    constexpr u32 keep_denormals = 15U << 16, dx10_clamp = 1U << 21, ieee = 1U << 23;
    launch.descriptor.rsrc1 = 15 | keep_denormals | dx10_clamp | ieee;  // 64 VGPRs, and as many AccVGPRs
    launch.descriptor.rsrc2 = 2 << 1 | 1 << 7;
    launch.descriptor.rsrc3 = 15;
    launch.descriptor.code_properties = 1 << 3;
    launch.descriptor.entry_offset = code_address;
    launch.kernarg_address = data_address;
    launch.scratch_address = scratch_address;
    launch.scratch_size = end_address - scratch_address;
    launch.grid[0] = launch.workgroup[0] = wave_size;
  }

  void load_code(const std::vector<u32>& words) {
    std::memcpy(&memory.bytes.at(code_address), words.data(), 4 * words.size());
    core.get_dispatcher().invalidate_instruction_cache();
  }

  void start(const std::string& assembly) {
    load_code(assemble(target_, assembly));
    start();
  }
  void start() {
    active_dispatch.reset();
    active_dispatch = core.get_dispatcher().start(launch);
  }

  /// Runs slices until the dispatch stops, or has executed `max_instructions` instructions in total.
  dispatch_state run(u64 max_instructions = 10'000'000) {
    dispatch_state state = dispatch_state::running;
    do {
      state = active_dispatch->run_slice(delay, max_instructions - active_dispatch->get_counts().wave_instructions);
    } while (state == dispatch_state::running && active_dispatch->get_counts().wave_instructions < max_instructions);
    return state;
  }

  u32 read_result(u64 index) const { return memory.get<u32>(data_address + 4 * index); }

  std::unique_ptr<dispatch> active_dispatch;

private:
  isa::target target_;
};

}  // namespace wave64::test
