// The beats that a unit has been offered and has not responded to, and the checks of their commits and responses.
#pragma once

#include <wave64/rtl_cosim/testbench/bench_state.h>
#include <wave64/rtl_cosim/testbench/tag_allocator.h>

namespace wave64::cosim {

/// The lanes of a transaction that are transferred in one cycle. Masks are relative to the beat's first lane.
struct beat {
  const transaction* txn = nullptr;
  const lane_op* lanes = nullptr;
  lane_mask mask = 0;
  u64 initial_stall_count = 0;  ///< At the start of its transaction
  u64 request_cycle = 0;
  lane_mask uncommitted = 0;
  u32 index = 0;  ///< In the scoreboard
  bool is_in_flight = false;

  /// Calls `visit(slot, lane)` for each lane in `slots`.
  void for_each_lane(lane_mask slots, const auto& visit) const {
    const lane_op* lane = lanes;
    for (const unsigned slot : lanes_of(mask)) {
      if (has_lane(slots, slot)) visit(slot, *lane);
      ++lane;
    }
  }
};

/// What the responses have delivered.
struct bench_results {
  std::array<u64, wave_size> return_values{};  ///< The last one of each lane
  u64 transaction_count = 0;                   ///< Those that have had all their responses
  u64 lane_count = 0;                          ///< Of those transactions
};

template <class State>
class beat_tracker {
public:
  beat_tracker(State& bench, const unit_shape& shape, bench_results& results)
      : tags(shape.tag_bits),
        bench_(bench),
        results_(results),
        lane_count_(shape.lanes),
        has_commit_port_(shape.commit_port) {}

  tag_allocator tags;
  unsigned in_flight_count = 0;
  unsigned cycles_without_progress = 0;

  void start_episode(std::span<const transaction> traffic) {
    first_transaction_ = traffic.data();
    remaining_lanes_.clear();
    std::size_t lane_count = 0;
    for (const transaction& txn : traffic) lane_count += remaining_lanes_.emplace_back(txn.lanes.size());
    bench_.checker.clear(lane_count);
    cycles_without_progress = 0;
  }

  void reset() {
    beats_.fill({});
    tags.release_all();
    in_flight_count = 0;
  }

  /// Lanes count from their request, not its acceptance, since a unit may work on a beat before it accepts it.
  void add_request(u8 tag, const beat& request) {
    beat& added = beats_[tag] = request;
    added.index = bench_.checker.add_beat(*added.txn, tag);
    added.uncommitted = has_commit_port_ ? added.mask : 0;
    added.for_each_lane(all_lanes, [&](unsigned, const lane_op& lane) {
      working_word& word = bench_.memory[lane.word_index];
      const unsigned strobe = get_strobe(lane.address, added.txn->size);
      word.addressed_strobe |= strobe;
      word.add_outstanding(strobe, 1);
      if (has_commit_port_) ++word.uncommitted_count;
    });
    if (!has_commit_port_) apply_lanes(tag, all_lanes);
  }

  void accept(u8 tag) {
    beats_[tag].is_in_flight = true;
    bench_.checker.set_accept_cycle(beats_[tag].index, bench_.get_cycle());
    cycles_without_progress = 0;
    ++in_flight_count;
    if (bench_.has_coverage()) bench_.coverage->sample_in_flight_count(in_flight_count);
  }

  void check_in_flight(const char* signal_name, u32 tag) const {
    if (tag >= beats_.size() || !beats_[tag].is_in_flight)
      fail_rtl("unknown tag", "{} is {}, and no beat with that tag is in flight{}", signal_name, tag,
               format_oldest_beat());
  }

  void commit(u8 tag, lane_mask slots) {
    check_in_flight("commit_tag", tag);
    beat& committed = beats_[tag];
    if ((slots & ~committed.uncommitted) != 0) {
      fail_rtl("wrong commit_mask", "commit_mask is {:#b}; expected a subset of the uncommitted lanes {:#b}{}", slots,
               committed.uncommitted, format_beat(tag));
    }
    committed.uncommitted &= ~slots;
    committed.for_each_lane(slots,
                            [&](unsigned, const lane_op& lane) { --bench_.memory[lane.word_index].uncommitted_count; });
    if (!bench_.is_lockstep) return;
    apply_lanes(tag, slots);
    for (const unsigned slot : lanes_of(slots)) bench_.checker.check_order(get_log_entry(tag, slot));
    bench_.checker.check_deferred_writes();
  }

  /// `values` has an element for each slot.
  void check_returned_values(u8 tag, lane_mask slots, const u64* values) {
    const beat& responded = beats_[tag];
    const lane_mask expected_slots = responded.txn->returns ? responded.mask : 0;
    if (slots != expected_slots)
      fail_rtl("wrong rsp_mask", "rsp_mask is {:#b}; expected {:#b}{}", slots, expected_slots, format_beat(tag));
    if (responded.uncommitted != 0) {
      fail_rtl("missing commit", "it responded before it committed the lanes {:#b}{}", responded.uncommitted,
               format_beat(tag));
    }
    const lane_op* lane = responded.lanes;
    for (const unsigned slot : lanes_of(slots)) {
      results_.return_values[lane++->lane] = values[slot];
      if (bench_.is_lockstep) bench_.checker.check_return(get_log_entry(tag, slot), responded.txn->size, values[slot]);
    }
  }

  /// The beat's writes must be complete, and it may cause no further one.
  void check_written(u8 tag) {
    const beat& responded = beats_[tag];
    responded.for_each_lane(all_lanes, [&](unsigned slot, const lane_op& lane) {
      if (bench_.is_lockstep) bench_.checker.check_written(get_log_entry(tag, slot));
      bench_.memory[lane.word_index].add_outstanding(get_strobe(lane.address, responded.txn->size), -1);
    });
  }

  void retire(u8 tag) {
    beat& responded = beats_[tag];
    responded.is_in_flight = false;
    tags.release(tag);
    cycles_without_progress = 0;
    --in_flight_count;
    const transaction& txn = *responded.txn;
    std::size_t& remaining_lanes = remaining_lanes_[static_cast<std::size_t>(&txn - first_transaction_)];
    remaining_lanes -= static_cast<std::size_t>(std::popcount(responded.mask));
    if (remaining_lanes != 0) return;
    ++results_.transaction_count;
    results_.lane_count += txn.lanes.size();
    if (bench_.has_coverage())
      bench_.coverage->sample_transaction(txn, bench_.stall_count != responded.initial_stall_count);
  }

  /// The tag of the oldest beat in flight, or else that of the current request.
  u8 find_oldest_tag() const {
    u8 oldest = bench_.pins.req_tag;
    for (unsigned tag = 0; tag < beats_.size(); ++tag) {
      if (beats_[tag].is_in_flight && (!beats_[oldest].is_in_flight || beats_[tag].index < beats_[oldest].index))
        oldest = static_cast<u8>(tag);
    }
    return oldest;
  }

  const beat& get_beat(u8 tag) const { return beats_[tag]; }

  [[gnu::noinline]] std::string format_beat(u8 tag, std::string_view label = "for:") const {
    return fmt::format("\n  {:<9}{}", label, bench_.checker.format_lane(beats_[tag].index, *beats_[tag].lanes));
  }

private:
  [[gnu::noinline]] std::string format_oldest_beat() const {
    return in_flight_count == 0 ? "" : format_beat(find_oldest_tag(), "oldest:");
  }

  u32& get_log_entry(u8 tag, unsigned slot) { return entries_[tag * lane_count_ + slot]; }

  void apply_lanes(u8 tag, lane_mask slots) {
    if (!bench_.is_lockstep) return;
    const beat& applied = beats_[tag];
    u32* const entries = &get_log_entry(tag, 0);
    const auto apply_each_lane = [&]<class Word>(Word) {
      applied.for_each_lane(slots, [&](unsigned slot, const lane_op& lane) {
        entries[slot] = bench_.checker.template apply<Word>(*applied.txn, lane, applied.index);
      });
    };
    applied.txn->size == 8 ? apply_each_lane(u64{}) : apply_each_lane(u32{});
  }

  State& bench_;
  bench_results& results_;
  const unsigned lane_count_;
  const bool has_commit_port_;
  std::array<beat, max_tag_count> beats_{};
  std::vector<u32> entries_ = std::vector<u32>(max_tag_count * lane_count_);
  const transaction* first_transaction_ = nullptr;
  std::vector<std::size_t> remaining_lanes_;  ///< For each transaction, those without a response
};

}  // namespace wave64::cosim
