#include <algorithm>
#include <optional>

#include <wave64/models/execution/passes/dependences.h>
#include <wave64/models/execution/passes/join_sums.h>

namespace wave64::isa {
namespace {

/// The index of the low add whose carry the micro-op at `high` reads and then overwrites.
std::optional<std::size_t> find_low_sum(const basic_block& code, std::size_t high, vector_path path) {
  const source& carry = code.micro_ops[high].sources[2];
  const slot mask = code.micro_ops[high].secondary;
  if (carry.uniform && carry.offset != mask) return {};
  for (std::size_t n = high; n-- > 0;) {
    if (!is_in_run(code, n)) break;
    const def_use_info* const def_use = code.def_uses[n];
    const bool produces_carry =
        carry.uniform ? writes_slots(code, n, {mask, 2}) : def_use->mask != mask_destination::none;
    if (!produces_carry) continue;
    if (def_use != sums.low.get_def_use(path) || code.micro_ops[n].secondary != mask) break;
    return n;
  }
  return {};
}

/// Whether the add at `half` can be reordered with the micro-op at `other`.
bool can_reorder(const basic_block& code, std::size_t half, std::size_t other) {
  const micro_op& op = code.micro_ops[half];
  const def_use_info& def_use = *code.def_uses[half];
  const auto is_written = [&](slot_range range) { return writes_slots(code, other, range); };
  const auto is_used = [&](slot_range range) { return is_written(range) || reads_slots(code, other, range); };
  const std::array written{get_vector_defs(op, def_use), get_scalar_defs(op, def_use),
                           slot_range{slots::condition, wave_size}};
  return std::ranges::none_of(written, is_used) && std::ranges::none_of(get_uses(op, def_use), is_written);
}

struct joined_sum {
  const path_handlers* run = nullptr;
  std::array<source, 3> sources;

  /// AVX-512 has no routed handler for a second uniform source.
  unsigned get_cost() const {
    const bool has_two_sources = run == &sums.wide_and_narrow;
    const unsigned uniform_count =
        sources[0].uniform + sources[1].uniform + (has_two_sources ? 0U : sources[2].uniform);
    return 2 * std::max(uniform_count, 1U) + (has_two_sources ? 0 : 1);
  }
};

/// Either addend of the low add can be paired with either addend of the high add.
std::optional<joined_sum> find_cheapest_sum(const micro_op& low, const micro_op& high) {
  std::vector<joined_sum> candidates;
  for (unsigned choice = 0; choice < 4; ++choice) {
    const source &a_low = low.sources.at(choice % 2), &b_low = low.sources.at(1 - choice % 2);
    const source &a_high = high.sources.at(choice / 2), &b_high = high.sources.at(1 - choice / 2);
    if (const std::optional a = merge_pair(a_low, a_high))
      candidates.push_back({is_constant(b_high, 0) ? &sums.wide_and_narrow : &sums.wide, {*a, b_low, b_high}});
    if (is_constant(a_high, 0)) candidates.push_back({&sums.split_and_narrow, {a_low, b_low, b_high}});
  }
  if (candidates.empty()) return {};
  return std::ranges::min(candidates, {}, &joined_sum::get_cost);
}

/// The index at which the joined sum can run: that of the low add or of the high add.
std::optional<std::size_t> find_join_index(const basic_block& code, std::size_t low_index, std::size_t high_index) {
  const micro_op& low = code.micro_ops[low_index];
  const micro_op& high = code.micro_ops[high_index];
  const auto reads_low_sum = [&](const source& input) {
    return input.offset == low.result || get_scalar_defs(low, *code.def_uses[low_index]).contains(input.offset);
  };
  if (high.result != low.result + wave_size || reads_low_sum(high.sources[0]) || reads_low_sum(high.sources[1]))
    return {};
  bool can_sink_low = true, can_hoist_high = true;
  for (std::size_t n = low_index + 1; n < high_index; ++n) {
    can_sink_low &= can_reorder(code, low_index, n);
    // Later micro-ops read the high add's carry from `slots::condition`.
    can_hoist_high &= can_reorder(code, high_index, n) && code.def_uses[n]->mask == mask_destination::none;
  }
  if (!can_sink_low && !can_hoist_high) return {};
  return can_sink_low ? high_index : low_index;
}

}  // namespace

void join_sums(basic_block& code, vector_path path) {
  for (std::size_t n = 0; n < code.micro_ops.size(); ++n) {
    if (code.def_uses[n] != sums.high.get_def_use(path)) continue;
    const std::optional low_index = find_low_sum(code, n, path);
    if (!low_index) continue;
    const std::optional join_index = find_join_index(code, *low_index, n);
    const std::optional sum = find_cheapest_sum(code.micro_ops[*low_index], code.micro_ops[n]);
    if (!join_index || !sum) continue;
    micro_op joined = code.micro_ops[n];
    joined.sources = sum->sources;
    joined.result = code.micro_ops[*low_index].result;
    code.micro_ops[*join_index] = joined;
    code.set_handlers(*join_index, *sum->run, path);
    code.erase(*join_index == n ? *low_index : n);
    --n;
  }
}

}  // namespace wave64::isa
