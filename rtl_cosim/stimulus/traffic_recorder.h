// Writes the atomics of kernels as a replay file without timing.
#pragma once

#include <fstream>
#include <unordered_map>

#include <wave64/rtl_cosim/stimulus/replay.h>

namespace wave64::cosim {

/// Consecutive transactions of one unit form an episode, so that they overlap when they are replayed. An episode ends
/// when something else has changed a word that it uses, so every lane sees the value that it saw under the kernel.
class traffic_recorder {
public:
  explicit traffic_recorder(const std::filesystem::path& path);

  /// `source` identifies the unit's instance. `initial_memory` is indexed by `lane_op::word_index`, and has the values
  /// of the addressed dwords before the transaction.
  void record(const void* source, atomic_unit_kind kind, const transaction& txn, const working_memory& initial_memory);
  /// Completes the file. Returns false, with the cause in `errno`, if it could not be written.
  bool close();
  /// The transactions that did not fit in `max_replay_bytes`.
  u64 get_dropped_count() const { return dropped_count_; }

private:
  struct tracked_word {
    u32 index = 0;
    unsigned known_strobe = 0;
    u64 value = 0;  ///< After the episode's transactions
  };
  struct open_episode {
    const void* source = nullptr;
    atomic_unit_kind kind{};
    episode traffic{};
    std::unordered_map<u64, tracked_word> words{};
  };

  static bool continues_episode(const open_episode& open, const transaction& txn, const working_memory& initial_memory);
  void write_episode(open_episode& open);

  std::ofstream file_;
  std::vector<open_episode> open_episodes_;  ///< In the order of their first use, so that the file is reproducible
  u64 byte_count_ = 0;
  u64 dropped_count_ = 0;
};

}  // namespace wave64::cosim
