// The timing of a scalar unit: its instruction cache, and its requests to the scalar cache.
#pragma once

#include <wave64/models/compute_unit/scalar_unit.h>
#include <wave64/models/compute_unit/timed/timed_resources.h>

namespace wave64 {

class scalar_unit_timing {
public:
  lane_initiator_port to_cache;

  scalar_unit_timing(timed_resources& resources, scalar_unit& unit);

  // Instruction fetch. Code is stored decoded, so the instruction cache has tags only. It is direct-mapped, and a miss
  // has the latency of a scalar load that hits in the L2.

  /// For the decoder. It takes no simulated time.
  lane_status read_instructions(address_space_id space, u64 address, std::span<std::byte> bytes);
  /// Returns the cycle in which the code in [first, end) is available to a wave that requests it in `request_cycle`.
  cycle look_up_instructions(u64 first, u64 end, cycle request_cycle);
  void invalidate_instruction_cache() { lines_.clear(); }

  // Scalar loads and stores. Each is a request with one lane for each dword.

  /// For a load, `bytes` receives the current value of the destination, which must not change before `write_back`.
  static void build_request(pending_access& access, u64 address, std::span<std::byte> bytes, access_kind kind);
  static void write_back(const pending_access& access);

private:
  struct line {
    u64 line_index = ~u64{0};
    cycle ready_cycle = 0;
  };

  timed_context& context_;
  scalar_unit& unit_;
  std::vector<line> lines_;
};

}  // namespace wave64
