// Reports each instruction, with the registers and memory that it wrote.
#pragma once

#include <vector>

#include <wave64/models/cu/wave_observer.h>

namespace wave64 {

struct scalar_write {
  /// Operand numbers: SGPRs from 0, VCC at 106, M0 at 124, EXEC at 126, SCC at 253. MODE has no operand number.
  static constexpr u16 mode = 256;

  u16 number = 0;
  u32 value = 0;
};

struct vector_write {
  u16 number = 0;
  bool accumulator = false;
  lane_mask lanes = 0;
  const lane_dwords* values = nullptr;
};

struct memory_write {
  segment space = segment::global;  ///< Never flat
  unsigned lane = 0;                ///< 0 for a scalar instruction
  u64 address = 0;
  unsigned size = 0;
  std::array<u32, 4> dwords{};  ///< The memory contents after the access, also for an atomic
};

/// A destination is listed even if it kept its value, so the lists do not depend on stale register contents.
struct executed_instruction {
  u64 pc = 0;
  const isa::instruction* decoded = nullptr;
  std::vector<scalar_write> scalars;  ///< In ascending order, as are the other lists
  std::vector<vector_write> vectors;
  std::vector<memory_write> memory;
};

/// Derive from it, and register it in `cu_config::observers`.
class instruction_observer : public wave_observer {
public:
  /// Called before each time slice of a wave. Waves that no observer selects run at nearly full speed.
  virtual bool wants(const observed_wave& /*wave*/) { return true; }
  virtual void executed(const observed_wave& wave, const executed_instruction& instruction) = 0;

private:
  wave_detail resumed(const observed_wave& wave) final;
  void lanes_accessed(const observed_wave& wave, const isa::decoded_instruction& instruction,
                      const lane_request& request) final;
  void scalars_accessed(const observed_wave& wave, const isa::decoded_instruction& instruction, u64 address,
                        array_view<const std::byte> bytes, access_kind kind) final;
  void ran(const observed_wave& wave, isa::decoded_instruction_list instructions) final;

  void find_scalar_writes(const isa::wave& w, array_view<const isa::operand> destinations);
  void find_vector_writes(const observed_wave& wave, array_view<const isa::operand> destinations, lane_mask exec);

  executed_instruction current_;
  // The wave's registers before the instruction
  std::array<u32, isa::scalar_id::zero> scalars_{};
  std::vector<lane_dwords> vectors_;
  isa::wave_mode mode_;
};

}  // namespace wave64
