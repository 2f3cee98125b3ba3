// The cycle loop of a bench. `Requests` is the unit's request port, and `Memory` its memory port.
#pragma once

#include <cstring>
#include <filesystem>

#include <wave64/rtl_cosim/testbench/unit_bench.h>

namespace wave64::cosim {

template <class Requests, class Memory, bool NoBackpressure>
class port_bench final : public unit_bench {
public:
  port_bench(rtl_model& model, const u64& cycles, rtl_mode mode)
      : model_(model), bench_{.memory = memory_, .cycles = cycles, .is_lockstep = mode == rtl_mode::lockstep} {}

  [[gnu::flatten]] std::optional<bench_failure> run(std::span<const transaction> traffic, const bench_timing& timing,
                                                    functional_coverage* coverage) override {
    pending_ = traffic;
    lanes_sent_ = idle_cycles_ = 0;
    beats_.start_episode(traffic);
    try {
      if (!std::exchange(is_started_, true)) reset();
      if constexpr (!NoBackpressure) start_episode(timing, coverage);
      for (u32 cycle = 1; is_busy() && (NoBackpressure || cycle != timing.reset_cycle); ++cycle) step();
      if (!is_busy() && bench_.is_lockstep) bench_.checker.check_memory();
      if constexpr (!NoBackpressure) finish_episode();
    } catch (const std::runtime_error& error) {
      return describe_failure(
          error, fmt::format("in cycle {} (at {} ns in the waves)", bench_.get_cycle(), 10 * bench_.get_cycle()));
    }
    return std::nullopt;
  }

  std::optional<bench_failure> run_final_blocks() override {
    if (auto failure = is_started_ ? std::nullopt : run({}, {}, nullptr)) return failure;
    try {
      model_.run_final_blocks();
    } catch (const std::runtime_error& error) {
      return describe_failure(error, fmt::format("in a final block, after cycle {}", bench_.get_cycle()));
    }
    return std::nullopt;
  }

private:
  /// A report includes the events from this many cycles before the oldest outstanding request.
  static constexpr u64 context_cycles = 32;

  bool is_busy() const { return !pending_.empty() || beats_.in_flight_count != 0 || pins_.req_valid != 0; }

  void start_episode(const bench_timing& timing, functional_coverage* coverage) {
    bench_.timing = timing;
    bench_.random = random_generator(timing.seed);
    bench_.coverage = coverage;
    if (bench_.has_noise()) beats_.tags.set_next(bench_.random());
    requests_.start_episode(bench_);
    port_.start_episode(bench_);
    episode_start_count_ = results_.transaction_count;
    if (coverage != nullptr && !pending_.empty() &&
        align_to_word(pending_.front().lanes.front().address) == bench_.last_written_address)
      coverage->sample_external_write(episode_start_count_ == reset_count_);
  }

  void finish_episode() {
    if (bench_.has_coverage()) {
      bench_.coverage->sample_episode(results_.transaction_count - episode_start_count_,
                                      results_.transaction_count - reset_count_);
    }
    if (bench_.timing.reset_cycle == 0) return;
    reset_conditions conditions{.is_busy = beats_.in_flight_count != 0,
                                .has_stalled_response = requests_.has_stalled_response()};
    port_.add_reset_conditions(conditions);
    pins_.rst_n = 0;
    if (bench_.timing.drives_during_reset) drive_inputs();
    conditions.has_request = pins_.req_valid != 0;
    if (bench_.has_coverage()) bench_.coverage->sample_reset(conditions);
    bench_.events.add({event_kind::reset, "rst_n", bench_.cycles, 1});
    reset();
  }

  [[gnu::noinline]] void reset() {
    pins_.rst_n = 0;
    requests_.before_reset(pins_);
    model_.cycle(pins_);
    pins_.rst_n = 1;
    pins_.req_valid = 0;
    requests_.reset();
    port_.reset();
    beats_.reset();
    reset_count_ = results_.transaction_count;
  }

  void drive_inputs() {
    if (pins_.req_valid == 0) drive_request();
    requests_.before_edge(bench_);
    port_.before_edge(bench_);
  }

  void step() {
    if constexpr (!NoBackpressure) bench_.is_delaying = bench_.has_transfer = false;
    drive_inputs();
    model_.cycle(pins_);
    requests_.after_edge(bench_);
    if (pins_.req_valid != 0 && pins_.req_ready != 0) {
      beats_.accept(pins_.req_tag);
      pins_.req_valid = 0;
    }
    if (shape_.commit_port && pins_.commit_valid != 0) beats_.commit(pins_.commit_tag, pins_.commit_mask);
    port_.after_edge(bench_);
    requests_.deliver_responses(bench_, beats_);
    if (!NoBackpressure && bench_.is_delaying && !bench_.has_transfer) return;
    if (++beats_.cycles_without_progress == timeout_cycles) report_timeout();
  }

  void drive_request() {
    if (bench_.has_noise()) drive_noise();
    const tag_order order = NoBackpressure ? tag_order::sequential : bench_.timing.tags;
    if (pending_.empty() || !beats_.tags.has_free_tag(order)) return;
    const transaction& txn = pending_.front();
    if (!NoBackpressure && idle_cycles_++ < txn.idle_cycles) {
      bench_.is_delaying = true;
      return;
    }
    if (txn.idle_cycles != 0)
      bench_.events.add({event_kind::gap, "req_valid", bench_.cycles - txn.idle_cycles, txn.idle_cycles});
    if (bench_.has_coverage()) bench_.coverage->sample_gap(txn.idle_cycles);
    if (lanes_sent_ == 0) initial_stall_count_ = bench_.stall_count;

    const lane_op* const first = &txn.lanes[lanes_sent_];
    const lane_op* const end = txn.lanes.data() + txn.lanes.size();
    if (bench_.has_noise() && bench_.timing.has_lookalike_noise) drive_lookalike_noise(txn);
    const unsigned base_lane = first->lane & ~(shape_.lanes - 1);
    const lane_op* lane = first;
    lane_mask mask = 0;
    for (; lane != end && lane->lane - base_lane < shape_.lanes; ++lane) {
      const unsigned slot = lane->lane - base_lane;
      mask |= lane_bit(slot);
      drive_lane(slot, lane->address, lane->data, lane->second_operand);
    }
    lanes_sent_ = lane == end ? 0 : static_cast<unsigned>(lane - txn.lanes.data());
    if (lane == end) pending_ = pending_.subspan(1);
    idle_cycles_ = 0;

    pins_.req_valid = 1;
    pins_.req_tag = beats_.tags.allocate(order, bench_.random, NoBackpressure ? nullptr : bench_.coverage);
    pins_.req_op = static_cast<u8>(txn.op);
    pins_.req_wide = txn.size / 8;
    pins_.req_return = txn.returns ? 1 : 0;
    pins_.req_denormals = static_cast<u8>(txn.denormals);
    pins_.req_mask = mask;
    beats_.add_request(pins_.req_tag, {&txn, first, mask, initial_stall_count_, bench_.cycles});
  }

  void drive_lane(unsigned slot, u64 address, u64 data, u64 second) {
    const auto port_address = static_cast<typename Memory::address>(address);
    std::memcpy(&pins_.req_addr[slot * sizeof port_address / 4], &port_address, sizeof port_address);
    pins_.req_data[slot] = data;
    pins_.req_second[slot] = second;
  }

  /// For the signals that the unit must ignore.
  void drive_noise() {
    const u64 noise = bench_.random();
    for (unsigned slot = 0; slot < shape_.lanes; ++slot) drive_lane(slot, noise, ~noise, std::rotl(noise, 32));
    pins_.req_mask = noise >> (64 - shape_.lanes);
    pins_.req_tag = static_cast<u8>(noise);
    pins_.req_op = noise >> 8 & 31;
    if (!bench_.timing.has_lookalike_noise) return;
    pins_.req_wide = noise >> 13 & 1;
    pins_.req_return = noise >> 14 & 1;
    pins_.req_denormals = noise >> 15 & 3;
  }

  /// Random addresses in inactive lanes would never match in a comparator that lacks the mask.
  void drive_lookalike_noise(const transaction& txn) {
    for (unsigned slot = 0; slot < shape_.lanes; ++slot) {
      const lane_op& lane = txn.lanes[bench_.random.next_below(txn.lanes.size())];
      drive_lane(slot, lane.address, bench_.random(), lane.second_operand);
    }
  }

  [[noreturn, gnu::noinline]] void report_timeout() const {
    const u8 tag = beats_.find_oldest_tag();
    std::string waiting_signals;
    for (const channel port : all_channels) {
      if (has_channel(bench_.timing.waiting_channels, port))
        waiting_signals += fmt::format("\n  stall:   {0}_ready waits for {0}_valid", get_channel_name(port));
    }
    fail_rtl("hang", "it hangs: for {} cycles it has not {} the beat with tag {}{}{}", timeout_cycles,
             beats_.get_beat(tag).is_in_flight ? "responded to" : "accepted", tag, beats_.format_beat(tag),
             waiting_signals);
  }

  /// An error that is not an `rtl_failure` comes from the RTL itself, and starts with its file and line.
  [[gnu::noinline]] bench_failure describe_failure(const std::runtime_error& error, const std::string& time) const {
    const std::string text = error.what();
    const auto* const failure = dynamic_cast<const rtl_failure*>(&error);
    const bool has_request = beats_.in_flight_count != 0 || pins_.req_valid != 0;
    const u64 first_cycle = has_request ? beats_.get_beat(beats_.find_oldest_tag()).request_cycle : bench_.cycles;
    return {failure != nullptr
                ? failure->get_signature()
                : "stop at " + std::filesystem::path(text.substr(0, text.find(": "))).filename().string(),
            fmt::format("{} failed {}: {}{}", shape_.top_module, time, text,
                        bench_.events.format_since(first_cycle - std::min(first_cycle, context_cycles)))};
  }

  rtl_model& model_;
  const unit_shape shape_ = model_.shape();
  bench_state<NoBackpressure> bench_;
  unit_pins& pins_ = bench_.pins;
  Requests requests_{shape_};
  Memory port_{shape_};
  beat_tracker<bench_state<NoBackpressure>> beats_{bench_, shape_, results_};
  bool is_started_ = false;

  std::span<const transaction> pending_;
  unsigned lanes_sent_ = 0;  ///< Of the first pending transaction
  unsigned idle_cycles_ = 0;
  u64 initial_stall_count_ = 0;
  /// `results_.transaction_count` at the start of the episode, and at the last reset.
  u64 episode_start_count_ = 0, reset_count_ = 0;
};

}  // namespace wave64::cosim
