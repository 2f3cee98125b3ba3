#include <algorithm>
#include <utility>

#include <wave64/models/execution/passes/optimiser.h>

namespace wave64::isa {
namespace {

/// Without tail calls, each micro-op of a relay has a stack frame.
constexpr std::size_t max_relay_length = WAVE64_TAIL_CALLS ? ~std::size_t{0} : 4;

/// Tracks which VGPRs the relay holds.
class relay_contents {
public:
  explicit relay_contents(unsigned dword_count) : dword_count_(dword_count) {}

  void offer_to(source& from, unsigned dword_count) const {
    if (from.uniform || dword_count > 2) return;
    unsigned found = 0;
    for (unsigned dword_index = 0; dword_index < dword_count; ++dword_index) {
      const unsigned offset = from.offset + dword_index * wave_size;
      found |= offset == latest_    ? source::get_latest_bit(dword_index)
               : offset == earlier_ ? source::get_earlier_bit(dword_index)
                                    : 0;
    }
    from.relayed = static_cast<u8>(found);
  }

  void follow(const micro_op& op, const def_use_info& def_use) {
    if (def_use.mask != mask_destination::none) invalidate(slots::condition);
    if (def_use.change == relay_change::condition || def_use.change == relay_change::result_and_condition)
      push(slots::condition);
    for (unsigned dword_index = 0; dword_index < def_use.result_dword_count; ++dword_index) {
      invalidate(op.result + dword_index * wave_size);
      if (def_use.change != relay_change::none) push(op.result + dword_index * wave_size);
    }
    if (dword_count_ == 1) earlier_ = no_slot;
    if (def_use.exceeds_relay(dword_count_)) latest_ = no_slot;
  }

private:
  static constexpr unsigned no_slot = ~0U;

  void push(unsigned register_slot) { earlier_ = std::exchange(latest_, register_slot); }
  void invalidate(unsigned register_slot) {
    if (latest_ == register_slot) latest_ = no_slot;
    if (earlier_ == register_slot) earlier_ = no_slot;
  }

  unsigned dword_count_;
  unsigned latest_ = no_slot;
  unsigned earlier_ = no_slot;
};

auto find_routed(const micro_op& op, const def_use_info& def_use) {
  source_routes routes;
  for (unsigned k = 0; k < op.sources.size(); ++k) {
    routes.relayed.at(k) = op.sources.at(k).relayed;
    routes.uniform.at(k) = op.sources.at(k).uniform && def_use.source_dword_counts.at(k) != 0;
  }
  return std::ranges::find(def_use.routed, routes, &routed_handler::routes);
}

/// On AVX2, only a routed handler reads the relay.
void keep_routed_sources(micro_op& op, const def_use_info& def_use) {
  for (source& from : op.sources) {
    if (find_routed(op, def_use) == def_use.routed.end()) from.relayed = 0;
  }
}

void select_op_handler(micro_op& op, const def_use_info& def_use, bool receives_relay) {
  const auto routed = find_routed(op, def_use);
  if (receives_relay) {
    op.run_relayed = routed != def_use.routed.end() ? routed->relayed : def_use.relayed;
  } else if (routed != def_use.routed.end()) {
    op.run = routed->run;
  }
}

/// All of `micro_ops` have a `def_use_info`, and the first and the last are vector micro-ops.
void join_in_relay(std::span<micro_op> micro_ops, std::span<const def_use_info* const> def_uses,
                   unsigned relay_dword_count) {
  relay_contents contents(relay_dword_count);
  for (std::size_t n = 0; n < micro_ops.size(); ++n) {
    micro_op& op = micro_ops[n];
    const def_use_info& def_use = *def_uses[n];
    op.forwards_relay = n + 1 != micro_ops.size();
    for (unsigned k = 0; k < op.sources.size(); ++k)
      contents.offer_to(op.sources.at(k), def_use.source_dword_counts.at(k));
    if (relay_dword_count == 1) keep_routed_sources(op, def_use);
    select_op_handler(op, def_use, n != 0);
    contents.follow(op, def_use);
  }
}

}  // namespace

void select_handlers(basic_block& code) {
  for (std::size_t n = 0; n < code.micro_ops.size(); ++n) {
    if (code.def_uses[n] != nullptr) select_op_handler(code.micro_ops[n], *code.def_uses[n], false);
  }
}

void plan_relay(basic_block& code, vector_path path) {
  const std::span<const def_use_info* const> def_uses = code.def_uses;
  for (std::size_t first = 0; first < def_uses.size(); ++first) {
    if (def_uses[first] == nullptr || def_uses[first]->is_scalar) continue;
    std::size_t last = first;
    for (std::size_t n = first; n < def_uses.size() && def_uses[n] != nullptr && n - first < max_relay_length; ++n) {
      if (!def_uses[n]->is_scalar) last = n;
    }
    join_in_relay(std::span(code.micro_ops).subspan(first, last + 1 - first), def_uses.subspan(first),
                  path == vector_path::avx512 ? 2 : 1);
    first = last;
  }
}

}  // namespace wave64::isa
