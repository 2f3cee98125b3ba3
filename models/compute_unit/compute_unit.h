// A compute unit: four SIMD units, a scalar unit, the LDS and the global memory pipeline. In approximately timed mode,
// each of these modules owns a timing model, which is declared in timed/<module>_timing.h.
#pragma once

#include <array>
#include <memory>
#include <vector>

#include <systemc>

#include <wave64/models/compute_unit/global_memory_pipeline.h>
#include <wave64/models/compute_unit/lds.h>
#include <wave64/models/compute_unit/simd_unit.h>
#include <wave64/models/compute_unit/workgroup.h>

namespace wave64 {

enum class workgroup_state : u8 {
  runnable,
  ended,
  faulted,  ///< The current wave has faulted
  halted,   ///< The current wave has halted, and each other wave has halted, has ended or is at the barrier
};

class compute_unit : public sc_core::sc_module {
public:
  scalar_unit scalars;
  lds local_data_share;
  global_memory_pipeline pipeline;
  const std::unique_ptr<compute_unit_timing> timing;  ///< Null in loosely timed mode

  /// `timed` is null in loosely timed mode.
  compute_unit(const sc_core::sc_module_name& name, const cu_config& config, unsigned unit_index,
               timed_resources* timed);
  ~compute_unit() override;

  simd_unit& get_simd(unsigned simd_index) { return *simds_[simd_index]; }

  /// The number of work-groups with `requirements` that fit into an empty compute unit.
  static u64 get_capacity(const cu_config& config, const workgroup_requirements& requirements);

  /// Allocates wave slots, registers and LDS, or returns null. Each wave's `identity` is `common_identity` plus its LDS
  /// base and hardware ID. The caller initialises the registers.
  workgroup* admit(const workgroup_requirements& requirements, const isa::wave_identity& common_identity);
  void retire(workgroup& group);
  /// Releases the resources of `group`, whose waves must have no access in flight.
  saved_workgroup save(workgroup& group);
  /// Admits `saved` and takes its contents, or returns null.
  workgroup* restore(saved_workgroup& saved);

  bool is_empty() const { return resident_group_count_ == 0; }
  /// Exchanges the indices that HW_ID reports for two empty compute units.
  void swap_index(compute_unit& other) { std::swap(unit_index_, other.unit_index_); }

  // Loosely timed mode

  /// Runs the waves of `group` round-robin, for about `instruction_budget` instructions or until they all wait.
  workgroup_state run(workgroup& group, u64 instruction_budget, run_context& context);
  void prefetch_instruction(workgroup& group, run_context& context);

private:
  std::unique_ptr<workgroup>& find_owner(const workgroup& group);

  const cu_config& config_;
  unsigned unit_index_;
  unsigned resident_group_count_ = 0;
  std::array<std::unique_ptr<simd_unit>, simds_per_cu> simds_;
  std::vector<std::unique_ptr<workgroup>> groups_;
  std::vector<workgroup*> free_list_;
};

}  // namespace wave64
