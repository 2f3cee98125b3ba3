// Runs a wave for observers. It keeps the order of an unobserved run, so that observing changes no result.
#pragma once

#include <wave64/models/compute_unit/run_context.h>
#include <wave64/models/cu/wave_observer.h>

namespace wave64 {

/// The current wave of `group`, and its observers.
struct observed_run {
  std::span<wave_observer* const> observers;
  const workgroup& group;

  /// As `isa::code_cache::run`.
  void run(isa::wave& w, u64 slice_end, u64 limit, run_context& context) const;
};

}  // namespace wave64
