// Writes the --timeline file.
#pragma once

#include <filesystem>
#include <fstream>
#include <set>

#include <wave64/models/control/gpu_observer.h>

namespace wave64 {

/// Chrome's trace-event JSON, which Perfetto opens. Loosely timed, it has the queues only.
class timeline : public gpu_observer, public timing_observer {
public:
  /// Perfetto's viewer holds about this many. Later waves and transactions are omitted, with a message.
  static constexpr u64 max_events = 2'000'000;

  explicit timeline(const std::filesystem::path& path);

  void dispatch_ended(const dispatch_record& record) override;
  void dma_packet_started(const sc_core::sc_time& time, unsigned queue, u64 index,
                          array_view<const u32> packet) override;
  void wave_ended(const wave_span& lifetime) override;
  void transaction_ended(const wave_span& span, std::string_view mnemonic, lane_mask lanes) override;

  /// Completes the JSON document, which later events extend. False if it could not be written.
  bool flush();

private:
  bool check_capacity();
  void write_event(const std::string& fields);
  void register_track(unsigned process, unsigned thread);

  std::ofstream file_;
  u64 event_count_ = 0;
  bool is_full_ = false;
  std::set<std::pair<unsigned, unsigned>> tracks_;
};

}  // namespace wave64
