#include <atomic>
#include <cstring>
#include <utility>

#include <fmt/core.h>

#include <wave64/platform/os/files.h>
#include <wave64/rtl_cosim/cosimulation.h>
#include <wave64/rtl_cosim/stimulus/kernel_history.h>
#include <wave64/rtl_cosim/stimulus/traffic_recorder.h>

namespace wave64::cosim {

struct cosimulation::impl {
  struct unit {
    std::unique_ptr<unit_bench> bench;
    operation_set operations = 0;  ///< Those that the RTL executes
    u64 address_mask = ~u64{0};
    kernel_history history;
  };

  rtl_run run;
  std::optional<rtl_design> design;
  std::optional<traffic_recorder> recorder;
  sc_core::sc_time clock_period;
  std::array<unit, all_unit_kinds.size()> units;
  working_memory model_memory;
  std::optional<std::string> failure;
  std::optional<atomic_unit_kind> failed_unit;
  u64 transactions = 0;
  u64 model_transactions = 0;
  bool has_run_final_blocks = false;

  impl(rtl_run options, rtl_mode mode) : run(std::move(options)) {
    if (!run.recording.empty()) recorder.emplace(run.recording);
    if (run.library.empty() && recorder) return;
    design.emplace(run);
    for (const atomic_unit_kind kind : all_unit_kinds) {
      rtl_model& model = design->model(kind);
      get_unit(kind).bench = make_no_backpressure_bench(kind, model, design->cycles(), mode);
      get_unit(kind).operations = design->get_operations(kind);
      get_unit(kind).address_mask = lowest_lanes(model.shape().address_bits);
    }
  }

  unit& get_unit(atomic_unit_kind kind) { return units[static_cast<std::size_t>(kind)]; }
  u64 get_cycle_count() const { return design ? design->cycles() : 0; }

  void set_failure(std::string message) {
    failure = std::move(message);
    if (run.report_failure) run.report_failure(*failure);
  }

  void run_final_blocks() {
    if (std::exchange(has_run_final_blocks, true) || !design) return;
    for (unit& entry : units) {
      if (failure) return;
      if (const auto final_failure = entry.bench->run_final_blocks()) set_failure(final_failure->message);
    }
  }
};

/// The RTL operates on a copy of the words that a transaction addresses, and its results are then committed to memory.
class cosimulation::bridge final : public atomic_unit {
public:
  bridge(const sc_core::sc_module_name& name, atomic_unit_kind kind, impl& owner)
      : atomic_unit(name), kind_(kind), owner_(owner) {}

private:
  /// One address of a transaction.
  struct memory_location {
    u64 address;
    u64 old_value;
    working_word* word;

    template <class Word>
    Word get_new_value() const {
      return static_cast<Word>(extract_subword(word->rtl, address, sizeof(Word)));
    }
  };

  void end_of_simulation() override { owner_.run_final_blocks(); }

  void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
    serve(payload, lanes_in(payload), delay);
  }
  void serve(::tlm::tlm_generic_payload& payload, lane_request& request, sc_core::sc_time& delay) override {
    lane_mask lanes = request.mask;
    const u64 cycles_before = owner_.get_cycle_count();
    while (lanes != 0 && !owner_.failure) {
      lanes = request.size == 8 ? apply_lane_subset<u64>(request, lanes, delay)
                                : apply_lane_subset<u32>(request, lanes, delay);
    }
    if (const u64 period = owner_.clock_period.value())
      delay += sc_core::sc_time::from_value((owner_.get_cycle_count() - cycles_before) * period);
    request.fail(lanes, lane_status::aborted);
    if (lanes == 0 && request.failed != request.mask)
      ++(has_operation(unit_.operations, request.atomic) ? owner_.transactions : owner_.model_transactions);
    end_request(payload, request);
  }

  /// Returns the remaining lanes.
  template <class Word>
  lane_mask apply_lane_subset(lane_request& request, lane_mask lanes, sc_core::sc_time& delay) {
    const u64 address = request.addresses[first_lane(lanes)];
    const dmi_region region = memory->get_dmi_region(request.address_space, address, access_kind::read_write, delay);
    // A host atomic needs a word that is aligned in the host's memory too.
    if (region.contains(address, sizeof(Word)) &&
        std::bit_cast<std::uintptr_t>(region.at(address)) % sizeof(Word) == 0) {
      return lanes & ~apply_via_dmi<Word>(request, lanes, region);
    }
    return lanes & ~apply_via_bus<Word>(request, lanes, address, delay);
  }

  /// Returns the completed lanes. Lanes whose word a host thread modified concurrently are excluded, and are retried.
  template <class Word>
  lane_mask apply_via_dmi(lane_request& request, lane_mask lanes, const dmi_region& region) {
    const auto get_atomic_ref = [&](u64 address) {
      return std::atomic_ref(*reinterpret_cast<Word*>(region.at(address)));
    };
    const auto load = [&](u64 address) { return get_atomic_ref(address).load(std::memory_order_acquire); };
    lane_mask completed_lanes = execute<Word>(request, lanes, region, load);
    if (completed_lanes == 0) return 0;

    for (const memory_location& entry : get_locations()) {
      auto expected = static_cast<Word>(entry.old_value);
      const auto desired = entry.get_new_value<Word>();
      if (kind_ == atomic_unit_kind::lds) {
        get_atomic_ref(entry.address).store(desired, std::memory_order_relaxed);
      } else if (!get_atomic_ref(entry.address).compare_exchange_strong(expected, desired)) [[unlikely]] {
        completed_lanes &= ~get_lanes_at_address(request, completed_lanes, entry.address);
      }
    }
    return completed_lanes;
  }

  static lane_mask get_lanes_at_address(const lane_request& request, lane_mask lanes, u64 address) {
    lane_mask matching_lanes = 0;
    for (const unsigned lane : lanes_of(lanes))
      matching_lanes |= request.addresses[lane] == address ? lane_bit(lane) : 0;
    return matching_lanes;
  }

  /// Applies the lanes at `address` between a locked read and its write, and returns them.
  template <class Word>
  lane_mask apply_via_bus(lane_request& request, lane_mask lanes, u64 address, sc_core::sc_time& delay) {
    const lane_mask matching_lanes = get_lanes_at_address(request, lanes, address);
    Word word = 0;
    const auto bytes = std::as_writable_bytes(std::span(&word, 1));
    lane_status status = memory->read(request.address_space, address, bytes, delay, access_kind::read_write);
    if (status == lane_status::ok) {
      const bool executed =
          execute<Word>(request, matching_lanes, {address, sizeof(Word)}, [&](u64) { return word; }) != 0;
      if (executed) word = locations_.front().get_new_value<Word>();
      // An unchanged word is also written back, which releases the lock.
      status = memory->write(request.address_space, address, bytes, delay, access_kind::read_write);
      if (!executed) return 0;
    }
    if (status != lane_status::ok) request.fail(matching_lanes, status);
    return matching_lanes;
  }

  /// Runs the `lanes` within `range` through the RTL, and returns them, or 0 on failure. It never yields, so no other
  /// SystemC thread accesses the members concurrently.
  template <class Word, class Load>
  lane_mask execute(lane_request& request, lane_mask lanes, const dmi_region& range, const Load& load) {
    if (owner_.failure) return 0;
    const bool is_in_rtl = has_operation(unit_.operations, request.atomic);
    working_memory& words = is_in_rtl ? unit_.bench->get_memory() : owner_.model_memory;
    words.clear(wave_size);
    const lane_mask gathered = gather<Word>(request, lanes, range, words);
    for (memory_location& entry : get_locations()) {
      entry.old_value = load(entry.address);
      entry.word->set_value(insert_subword(entry.word->rtl, entry.address, sizeof(Word), entry.old_value));
    }
    if (owner_.recorder) owner_.recorder->record(this, kind_, transaction_, words);
    if (!is_in_rtl) {
      execute_in_model(words);
    } else if (!execute_in_rtl(request)) {
      return 0;
    }
    const std::array<u64, wave_size>& return_values =
        is_in_rtl ? unit_.bench->get_results().return_values : model_return_values_;
    if (!request.returns) return gathered;
    for (const lane_op& entry : transaction_.lanes) {
      const u64 old = return_values[entry.lane];
      request.read_data[0][entry.lane] = static_cast<u32>(old);
      if constexpr (sizeof(Word) == 8) request.read_data[1][entry.lane] = static_cast<u32>(old >> 32);
    }
    return gathered;
  }

  void execute_in_model(working_memory& words) {
    for (const lane_op& lane : transaction_.lanes) {
      u64& word = words[lane.word_index].rtl;
      model_return_values_[lane.lane] = extract_subword(word, lane.address, transaction_.size);
      word = compute_new_word(transaction_, lane, word);
    }
  }

  bool execute_in_rtl(const lane_request& request) {
    unit_.history.add(transaction_, unit_.bench->get_memory());
    const std::optional<bench_failure> failure = unit_.bench->run({&transaction_, 1});
    if (!failure) return true;
    owner_.failed_unit = kind_;
    owner_.set_failure(fmt::format("{}\n  from:    PC {:#x}, wave {} of dispatch {}, through {}", failure->message,
                                   request.origin.pc, request.origin.wave, request.origin.dispatch, name()));
    return false;
  }

  template <class Word>
  lane_mask gather(const lane_request& request, lane_mask lanes, const dmi_region& range, working_memory& words) {
    const auto get_operand = [&](unsigned lane, unsigned dword_index) -> u64 {
      return sizeof(Word) == 8 ? request.write_data.qword(lane, dword_index) : request.write_data[dword_index][lane];
    };
    transaction_.op = request.atomic;
    transaction_.size = sizeof(Word);
    transaction_.returns = request.returns;
    transaction_.denormals = request.denormals;
    transaction_.lanes.resize(static_cast<std::size_t>(std::popcount(lanes)));
    lane_op* next = transaction_.lanes.data();
    u64 seen_low_dwords = 0, seen_high_dwords = 0;  // The words whose low and high dwords are in `locations_`
    // A unit with a narrow address port gets the lanes of one window at a time, so that no two words alias.
    const u64 address_mask = unit_.address_mask;
    const u64 upper_address_bits = request.addresses[first_lane(lanes)] & ~address_mask;
    lane_mask gathered = lanes;
    unsigned count = 0;
    for (const unsigned lane : lanes_of(lanes)) {
      const u64 address = request.addresses[lane];
      if (!range.contains(address, sizeof(Word)) || (address & ~address_mask) != upper_address_bits) {
        gathered &= ~lane_bit(lane);
        continue;
      }
      __builtin_prefetch(range.at(address), 1);
      const u32 index = words.add(align_to_word(address & address_mask));
      *next++ = {address & address_mask, get_operand(lane, 0), get_operand(lane, lane_request::second_operand), index,
                 static_cast<u8>(lane)};
      // Whether an address is new cannot be predicted, so there is no branch on it.
      locations_[count] = {address, 0, &words[index]};
      const u64 low = u64{get_dword_index(address) ^ 1} << index, high = u64{get_dword_index(address)} << index;
      count += ((seen_low_dwords & low) | (seen_high_dwords & high)) == 0 ? 1 : 0;
      seen_low_dwords |= low;
      seen_high_dwords |= high;
    }
    location_count_ = count;
    transaction_.lanes.resize(static_cast<std::size_t>(next - transaction_.lanes.data()));
    return gathered;
  }

  std::span<memory_location> get_locations() { return {locations_.data(), location_count_}; }

  atomic_unit_kind kind_;
  impl& owner_;
  impl::unit& unit_ = owner_.get_unit(kind_);
  transaction transaction_;
  std::array<u64, wave_size> model_return_values_{};
  std::array<memory_location, wave_size> locations_{};
  unsigned location_count_ = 0;
};

cosimulation::cosimulation(const rtl_run& run, rtl_mode mode) : impl_(std::make_unique<impl>(run, mode)) {}

cosimulation::~cosimulation() = default;

atomic_unit_factory cosimulation::factory(const sc_core::sc_time& clock_period) {
  impl_->clock_period = clock_period;
  return [this](const char* name, atomic_unit_kind kind) { return std::make_unique<bridge>(name, kind, *impl_); };
}

void cosimulation::run_final_blocks() { impl_->run_final_blocks(); }
const std::optional<std::string>& cosimulation::failure() const { return impl_->failure; }
u64 cosimulation::transactions() const { return impl_->transactions; }
u64 cosimulation::get_model_transaction_count() const { return impl_->model_transactions; }
rtl_design& cosimulation::design() { return impl_->design.value(); }

std::string cosimulation::create_failure_replay() {
  if (!impl_->failed_unit) return "";
  rtl_run run = impl_->run;
  run.waves.clear();
  const atomic_unit_kind kind = *impl_->failed_unit;
  return serialize_replay(shrink_failure(run, impl_->get_unit(kind).history.get_history(kind)).traffic);
}

u64 cosimulation::close_recording() {
  if (!impl_->recorder) return 0;
  if (!impl_->recorder->close()) throw_file_error("write", "the recording");
  return impl_->recorder->get_dropped_count();
}

}  // namespace wave64::cosim
