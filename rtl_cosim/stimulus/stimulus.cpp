#include <wave64/rtl_cosim/stimulus/edge_values.h>
#include <wave64/rtl_cosim/stimulus/stimulus.h>

namespace wave64::cosim {
namespace {

constexpr unsigned usual_episode_length = 24;
constexpr unsigned max_episode_length = 1000;
static_assert(max_episode_length * wave_size <= working_memory::max_words);

/// Tracks the memory contents that its traffic produces, so that operands can be chosen relative to the old value.
class episode_generator {
public:
  episode_generator(const traffic_constraints& constraints, u64 seed, working_memory& scratch,
                    const std::vector<u64>& previous_addresses)
      : constraints_(constraints), random_(seed), model_memory_(scratch), previous_addresses_(previous_addresses) {}

  episode generate(u64 max_transactions, bool may_reset) {
    result_.timing = draw_timing(random_, constraints_.timing);
    const bool has_reset = may_reset && random_.next_bool(constraints_.timing.reset_percent);
    const unsigned length = !has_reset && random_.next_bool(3) ? random_.next_log_uniform(max_episode_length)
                                                               : 1 + random_.next_below(usual_episode_length);
    result_.transactions.resize(std::min<u64>(length, max_transactions));
    model_memory_.clear(result_.transactions.size() * wave_size);
    // Kernels repeat one operation, often on one word, which independent draws would rarely do for long.
    const std::optional<atomic_op> fixed_op = random_.next_bool(10) ? std::optional(draw_operation()) : std::nullopt;
    has_hot_word_ = random_.next_bool(4);
    unsigned lane_count = 0;
    for (transaction& txn : result_.transactions) {
      fill_transaction(txn, fixed_op ? *fixed_op : draw_operation());
      lane_count += static_cast<unsigned>(txn.lanes.size());
    }
    draw_gaps(random_, constraints_.timing, result_.transactions);
    if (has_reset) {
      result_.timing.reset_cycle = 1 + random_.next_below(8 + lane_count * (random_.next_bool(70) ? 1 : 4));
      result_.timing.drives_during_reset = random_.next_bool(70);
    }
    return std::move(result_);
  }

private:
  /// The float operations have the most corner cases, so they have a higher weight.
  atomic_op draw_operation() {
    const operation_set floats = constraints_.operations & float_operations;
    operation_set choices = floats != 0 && random_.next_bool(35) ? floats : constraints_.operations;
    for (unsigned skipped = random_.next_below(static_cast<unsigned>(std::popcount(choices))); skipped != 0; --skipped)
      choices &= choices - 1;
    return static_cast<atomic_op>(std::countr_zero(choices));
  }

  lane_mask generate_mask() {
    lane_mask lanes = lane_bit(random_.next_below(wave_size));
    const unsigned kind = random_.next_below(20);
    if (kind == 0) return all_lanes;
    if (kind == 1) return lanes | random_();
    if (kind < 7) return lanes;
    if (kind < 15) return lowest_lanes(2 + random_.next_below(7)) << first_lane(lanes);
    for (unsigned extra_lanes = 1 + random_.next_below(6); extra_lanes != 0; --extra_lanes)
      lanes |= lane_bit(random_.next_below(wave_size));
    return lanes;
  }

  /// Returns a reused address, an adjacent one, one that differs in a single bit, an edge value, or a random one.
  u64 generate_address(unsigned reuse_percent) {
    const std::size_t used_count = result_.memory.size();
    // A word that the unit has just used gets a new value, which shows a cache that outlives its beats.
    if (used_count == 0 && !previous_addresses_.empty() && random_.next_bool(50))
      return previous_addresses_[random_.next_below(random_.next_bool(50) ? 1 : previous_addresses_.size())];
    if (used_count == 0 || random_.next_bool(2)) return generate_edge_value(random_, atomic_op::add, 8);
    if (has_hot_word_) reuse_percent = 100;
    const std::size_t recent_count = std::min<std::size_t>(used_count, random_.next_bool(85) ? 4 : 64);
    const u64 recent = result_.memory[used_count - 1 - random_.next_below(recent_count)].address;
    const u64 dword_offset = 4 * random_.next_below(2);
    if (random_.next_bool(reuse_percent)) return recent + dword_offset;
    switch (random_.next_below(4)) {
    case 0: return recent + 8 + dword_offset;
    case 1: return random_();
    default: return (recent ^ u64{8} << random_.next_below(address_bits_ - 3)) + dword_offset;
    }
  }

  void fill_transaction(transaction& txn, atomic_op op) {
    txn.op = op;
    txn.size = is_packed(txn.op) || random_.next_bool(50) ? 4 : 8;
    txn.returns = random_.next_bool(60);
    txn.denormals = static_cast<denormal_mode>(random_.next_below(4));
    const bool single_address = random_.next_bool(15);
    const unsigned reuse_percent = random_.next_bool(50) ? 0 : 50;
    u64 lane_address = generate_address(50);
    for (const unsigned lane : lanes_of(generate_mask())) {
      txn.lanes.push_back(generate_lane(txn, lane, lane_address & lowest_lanes(address_bits_) & ~u64{txn.size - 1U}));
      if (!single_address) lane_address = generate_address(reuse_percent);
    }
  }

  lane_op generate_lane(const transaction& txn, unsigned lane, u64 lane_address) {
    const u32 index = model_memory_.add(align_to_word(lane_address));
    u64& word = model_memory_[index].model;
    if (index == result_.memory.size()) {
      const u64 initial_value = generate_edge_value(random_, txn.op, txn.size);
      word = insert_subword(random_(), lane_address, txn.size, initial_value);
      result_.memory.push_back({align_to_word(lane_address), word});
    }
    const u64 old = extract_subword(word, lane_address, txn.size);
    // The unit must ignore the upper half of a narrow operand.
    const u64 noise = txn.size == 8 ? 0 : random_() << 32;
    const u64 data = generate_edge_value_near(random_, txn.op, txn.size, old) | noise;
    const u64 second = generate_edge_value_near(random_, txn.op, txn.size, old) | noise << 1;
    const lane_op result{lane_address, data, second, index, static_cast<u8>(lane)};
    word = compute_new_word(txn, result, word);
    return result;
  }

  const traffic_constraints& constraints_;
  const unsigned address_bits_ = constraints_.address_bits;
  random_generator random_;
  working_memory& model_memory_;
  const std::vector<u64>& previous_addresses_;
  bool has_hot_word_ = false;
  episode result_;
};

}  // namespace

episode stimulus_generator::generate_episode(u64 max_transactions, bool may_reset) {
  episode result =
      episode_generator(constraints_, seeds_(), scratch_, last_addresses_).generate(max_transactions, may_reset);
  // A reset interrupts any transaction, so any word may be the last that the unit used.
  last_addresses_ = {result.transactions.back().lanes.back().address};
  const std::size_t word_count =
      result.timing.reset_cycle != 0 ? result.memory.size() : std::min<std::size_t>(result.memory.size(), 8);
  for (const memory_word& word : std::span(result.memory).last(word_count)) last_addresses_.push_back(word.address);
  return result;
}

}  // namespace wave64::cosim
