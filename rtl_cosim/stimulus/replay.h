// Replay files: a unit's stimulus from power-on. docs/replays.md describes the format.
#pragma once

#include <filesystem>

#include <wave64/rtl_cosim/stimulus/unit_test.h>

namespace wave64::cosim {

inline constexpr u64 max_replay_bytes = u64{256} << 20;

struct replay {
  atomic_unit_kind unit = atomic_unit_kind::lds;
  std::vector<episode> episodes;
  u64 power_up_seed = 1;

  std::size_t count_transactions() const;
};

/// The traffic of each unit that the file has. Throws an input_error with the JSON path of the invalid value.
std::vector<replay> read_replay(const std::filesystem::path& path);
std::string serialize_replay(const replay& traffic);

/// For a writer that streams: the start of a file, up to its next member, and an episode that names its unit.
std::string serialize_replay_header();
std::string serialize_episode(const episode& traffic, std::optional<atomic_unit_kind> unit);

/// Runs `traffic` as it is, on a design that was constructed with its `power_up_seed` and has not run yet.
unit_test_result run_replay(rtl_design& design, const replay& traffic, final_blocks at_end = final_blocks::run);

}  // namespace wave64::cosim
