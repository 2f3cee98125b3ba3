// A bug that the checker found in a kernel.
#pragma once

#include <optional>
#include <string>

#include <wave64/models/compute_unit/launch.h>

namespace wave64 {

enum class finding_kind : u8 { out_of_bounds, missing_waitcnt, lds_race, uninitialised_read, missing_wait_state };

constexpr std::string_view to_string(finding_kind kind) {
  constexpr std::array<std::string_view, 5> names{"out of bounds", "missing s_waitcnt", "LDS race",
                                                  "uninitialised read", "missing wait state"};
  return names.at(static_cast<std::size_t>(kind));
}

struct instruction_location {
  u64 pc = 0;
  std::array<u32, 2> words{};  ///< For isa::disassemble

  bool operator==(const instruction_location& other) const { return pc == other.pc && words == other.words; }
  bool operator<(const instruction_location& other) const {
    return pc != other.pc ? pc < other.pc : words < other.words;
  }
};

struct finding {
  finding_kind kind = finding_kind::out_of_bounds;
  std::string what;   ///< The message, such as `v1 is read while its load is outstanding; ...`
  unsigned lane = 0;  ///< The lowest offending lane, or the first active lane for a wave-wide finding
  /// For a hazard, the earlier instruction.
  std::optional<instruction_location> cause{};

  instruction_location location{};
  u64 kernel_object = 0;  ///< The kernel descriptor's address
  std::array<u32, 3> workgroup{};
  u32 wave = 0;
};

}  // namespace wave64
