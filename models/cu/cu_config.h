// The parameters of a compute unit.
#pragma once

#include <vector>

#include <wave64/models/isa/target.h>
#include <wave64/models/memory/atomic_unit.h>
#include <wave64/tlm/vector_path.h>

namespace wave64 {

class wave_observer;

inline constexpr unsigned simds_per_cu = 4;
inline constexpr unsigned max_workgroup_size = 1024;

struct cu_config {
  isa::target target = isa::target::gfx900;
  unsigned waves_per_simd = 10;
  unsigned lds_bytes = 64 * 1024;
  bool sram_ecc = false;  ///< D16 loads zero the half that they do not write
  vector_path host_vectors = get_best_vector_path();
  /// A value above 1 distributes the compute units over host threads. Runs are then not deterministic.
  unsigned host_threads = 1;
  atomic_unit_factory make_atomic_unit = make_model_atomic_unit;
  /// The observers must outlive the simulation, which must be loosely timed and on one host thread.
  std::vector<wave_observer*> observers{};
};

}  // namespace wave64
