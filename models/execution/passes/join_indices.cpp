#include <wave64/models/execution/passes/dependences.h>
#include <wave64/models/execution/passes/join_sums.h>

namespace wave64::isa {
namespace {

slot_range get_register_range(const source& from) { return {from.offset, wave_size}; }

/// A 32-bit index, and the micro-op that computed its high dword or its 64-bit offset.
struct widened_index {
  std::size_t producer;
  source index;
  u32 immediate;
};

class index_joiner {
public:
  index_joiner(basic_block& code, vector_path path) : code_(code), path_(path) {}

  void run() {
    for (std::size_t n = 0; n < code_.micro_ops.size(); ++n) {
      if ((has_handlers(n, sums.wide_left) && join_to_shift(n)) || (has_handlers(n, sums.wide) && join_to_sum(n))) --n;
    }
  }

private:
  bool has_handlers(std::size_t n, const path_handlers& kind) const {
    return code_.def_uses[n] == kind.get_def_use(path_);
  }

  bool is_unchanged(const source& input, std::size_t after, std::size_t before) const {
    return find_last_writer(code_, before, get_register_range(input)).value_or(0) <= after;
  }

  /// Matches if, at micro-op `n`, `high` is the zero or sign extension of `low`.
  std::optional<widened_index> match_extension(std::size_t n, const source& low, const source& high) const {
    const std::optional producer = find_last_writer(code_, n, get_register_range(high));
    if (low.uniform || high.uniform || low.offset == high.offset || !producer) return {};
    const auto& from = code_.micro_ops[*producer].sources;
    const bool is_zero = code_.def_uses[*producer]->is_broadcast && is_constant(from[0], 0);
    const bool is_sign = has_handlers(*producer, sums.signed_right) && is_constant(from[0], 31) &&
                         from[1].offset == low.offset && is_unchanged(low, *producer, n);
    if (!is_zero && !is_sign) return {};
    return widened_index{*producer, low, encode_index_immediate(0, is_sign)};
  }

  /// Matches if `low` and `high` are a scaled index, and micro-op `n` is their only use.
  std::optional<widened_index> match_offset(std::size_t n, const source& low, const source& high) const {
    const std::optional producer = find_last_writer(code_, n, get_register_range(high));
    if (!producer || !has_handlers(*producer, sums.offset)) return match_extension(n, low, high);
    const micro_op& offset = code_.micro_ops[*producer];
    const source& index = offset.sources[0];
    if (low.offset != offset.result || high.offset != offset.result + wave_size || !is_unchanged(low, *producer, n) ||
        !is_unchanged(index, *producer, n) || !has_single_use(code_, *producer, n)) {
      return {};
    }
    return widened_index{*producer, index, offset.immediate};
  }

  /// These three return whether they erased an earlier micro-op.
  bool join_to_shift(std::size_t n) {
    const source shift = code_.micro_ops[n].sources[0], pair = code_.micro_ops[n].sources[1];
    const std::optional found = match_extension(n, pair, pair.get_pair_element(1));
    if (!found || !shift.is_constant() || shift.constant[0] >= 32) return false;
    return replace(n, sums.offset, {found->index}, found->immediate | shift.constant[0], found->producer);
  }

  bool join_to_sum(std::size_t n) {
    const auto [pair, low, high] = code_.micro_ops[n].sources;
    // Either addend may be the offset.
    for (const auto& [found, base] : {std::pair{match_offset(n, low, high), std::optional(pair)},
                                      {match_offset(n, pair, pair.get_pair_element(1)), merge_pair(low, high)}}) {
      if (found && base && (base->uniform || !writes_slots(code_, found->producer, {base->offset, 2 * wave_size})))
        return replace(n, sums.indexed, {*base, found->index}, found->immediate, found->producer);
    }
    return false;
  }

  bool replace(std::size_t n, const path_handlers& handlers, std::array<source, 3> sources, u32 immediate,
               std::size_t producer) {
    const bool is_last_use = has_single_use(code_, producer, n);
    code_.set_handlers(n, handlers, path_);
    code_.micro_ops[n].sources = sources;
    code_.micro_ops[n].immediate = immediate;
    if (is_last_use) code_.erase(producer);
    return is_last_use;
  }

  basic_block& code_;
  vector_path path_;
};

}  // namespace

void join_indices(basic_block& code, vector_path path) { index_joiner(code, path).run(); }

}  // namespace wave64::isa
