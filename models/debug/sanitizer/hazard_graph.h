// A missing s_waitcnt or wait state depends only on a wave's path through the code. So each instruction sequence is
// analysed once per entry state, and later waves follow the cached edge.
#pragma once

#include <bitset>
#include <map>

#include <wave64/models/debug/sanitizer/wait_counts.h>
#include <wave64/models/debug/sanitizer/wait_states.h>
#include <wave64/models/execution/code_cache.h>

namespace wave64 {

/// The flat instructions of a sequence that accessed the LDS. A sequence is at most 1 KiB, and each has 8 bytes.
struct flat_lds_set {
  std::bitset<128> bits;

  void add(u64 pc) { bits.set(pc / 8 % bits.size()); }
  bool contains(u64 pc) const { return bits[pc / 8 % bits.size()]; }
};

/// One graph per `isa::code_cache`.
class hazard_graph {
public:
  struct node;
  using reporter = std::function<void(const isa::decoded_instruction&, finding)>;

  /// The node of a wave's initial state.
  node* get_start_node() { return &get_or_create_node({}); }

  /// Null if `from` has no edge for `instructions` and `lds_accesses` yet.
  static node* find_successor(const node& from, isa::decoded_instruction_list instructions,
                              const flat_lds_set& lds_accesses);
  /// Whether `instruction`, in a sequence that starts at `from`, runs with all lanes enabled for a spill.
  static bool is_whole_wave(const node& from, isa::decoded_instruction_list instructions,
                            const isa::decoded_instruction& instruction);
  /// Reports the hazards in `instructions`, and adds an edge for them to `from`.
  node* add_successor(node& from, isa::decoded_instruction_list instructions, const flat_lds_set& lds_accesses,
                      const reporter& report);

private:
  /// Bounds memory use, since each set of outstanding loads is a separate state. At this limit, a new state discards
  /// its outstanding loads and pending wait states.
  static constexpr std::size_t max_nodes = 200'000;

  struct state {
    const isa::decoded_instruction* last_instruction = nullptr;
    wait_counts counts;
    wait_states states;
    bool whole_wave = false;

    auto operator<=>(const state&) const = default;
  };
  struct edge {
    isa::decoded_instruction_list instructions;
    flat_lds_set lds_accesses;
    node* successor = nullptr;
  };

public:
  struct node {
    const state* hazard_state = nullptr;
    std::vector<edge> edges;
  };

private:
  node& get_or_create_node(state hazard_state);

  std::map<state, node> nodes_;
};

inline hazard_graph::node* hazard_graph::find_successor(const node& from, isa::decoded_instruction_list instructions,
                                                        const flat_lds_set& lds_accesses) {
  for (const edge& candidate : from.edges) {
    if (candidate.instructions.data() == instructions.data() && candidate.instructions.size() == instructions.size() &&
        candidate.lds_accesses.bits == lds_accesses.bits)
      return candidate.successor;
  }
  return nullptr;
}

}  // namespace wave64
