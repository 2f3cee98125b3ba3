// The initial state of a wave, according to LLVM's AMDHSA ABI.
#pragma once

#include <optional>
#include <vector>

#include <wave64/models/compute_unit/launch.h>
#include <wave64/models/cu/cu_config.h>
#include <wave64/models/execution/ir/micro_op_builder.h>

namespace wave64 {

/// The compute unit resources that one work-group occupies.
struct workgroup_requirements {
  unsigned wave_count = 0;
  unsigned vector_registers = 0;  ///< For each wave
  u64 lds_bytes = 0;
};

workgroup_requirements get_requirements(const kernel_launch& launch, isa::target t);
isa::code_cache_options get_code_options(const kernel_descriptor& descriptor, const cu_config& config);

/// False if the descriptor's fields are inconsistent, or request a feature that the model does not implement.
bool is_runnable(const kernel_launch& launch, isa::target t);

/// A wave's scratch offset must fit into one SGPR.
inline constexpr u64 max_scratch_size = u64{1} << 32;

using workgroup_id = std::array<u32, 3>;

class kernel_abi {
public:
  /// The lanes of one wave of a work-group.
  struct work_items {
    std::array<lane_dwords, 3> ids{};
    lane_mask active = 0;
  };

  kernel_abi(const kernel_launch& launch, isa::target t);

  /// Reads the kernel arguments that are preloaded into SGPRs. Returns the fault if that fails.
  std::optional<wave_fault> preload_arguments(linear_memory_if& memory, sc_core::sc_time& delay);

  /// One entry for each wave. Work-groups at the grid's edges are smaller.
  const std::vector<work_items>& get_wave_layout(const workgroup_id& group);

  /// `w.identity` must already hold the LDS base and the hardware ID.
  void initialize_wave(isa::wave& w, const workgroup_id& group, const std::vector<work_items>& waves,
                       unsigned wave_index, u64 scratch_offset) const;

private:
  void add_user_registers();
  std::vector<work_items> compute_wave_layout(const std::array<u32, 3>& size) const;

  const kernel_launch& launch_;
  isa::target target_;
  isa::wave_mode mode_;
  u64 entry_;
  unsigned id_register_count_;
  unsigned first_preloaded_ = 0;
  std::array<u32, 16> user_registers_;
  /// Bit n of the index is set if the work-group is partial in dimension n.
  std::array<std::vector<work_items>, 8> layouts_;
};

}  // namespace wave64
