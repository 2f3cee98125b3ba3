// A simulation of the units in a library that `build_rtl_library` built.
#pragma once

#include <filesystem>
#include <memory>
#include <vector>

#include <wave64/rtl_cosim/cosimulation.h>
#include <wave64/rtl_cosim/coverage/coverage_database.h>
#include <wave64/rtl_cosim/operation_set.h>
#include <wave64/rtl_cosim/unit_kind.h>
#include <wave64/rtl_cosim/verilator/glue/unit_abi.h>

namespace wave64::cosim {

class rtl_design {
public:
  /// Throws an input_error if the library cannot be loaded, or cannot write the waveform.
  explicit rtl_design(const rtl_run& run);
  ~rtl_design() { close_waves(); }

  bool has(atomic_unit_kind kind) const { return get_unit(kind).factory != nullptr; }
  /// Throws an input_error unless it has the unit.
  void require(atomic_unit_kind kind) const;
  /// Creates the model on first use.
  rtl_model& model(atomic_unit_kind kind);

  /// Those that the run, the library and the unit's bus all allow.
  operation_set get_operations(atomic_unit_kind kind);

  const u64& cycles() const { return context_->cycles; }
  /// Both return false, with the cause in `errno`, if their file could not be written completely.
  bool close_waves();
  bool write_line_coverage(const std::filesystem::path& path);
  /// The line and toggle points of the models that exist. Empty if the library was built without them.
  coverage_database get_code_coverage();

private:
  struct unit {
    model_factory* factory = nullptr;
    std::unique_ptr<rtl_model> model;
  };
  const unit& get_unit(atomic_unit_kind kind) const { return units_.at(static_cast<std::size_t>(kind)); }

  std::filesystem::path library_;
  operation_set operations_;
  std::unique_ptr<rtl_context> context_;
  std::array<unit, all_unit_kinds.size()> units_;
};

}  // namespace wave64::cosim
