#include <wave64/models/debug/sanitizer/hazard_graph.h>
#include <wave64/models/debug/sanitizer/whole_wave.h>

namespace wave64 {

hazard_graph::node& hazard_graph::get_or_create_node(state hazard_state) {
  if (nodes_.size() >= max_nodes && !nodes_.contains(hazard_state))
    hazard_state = {hazard_state.last_instruction, {}, {}};
  auto& [key, entry] = *nodes_.try_emplace(std::move(hazard_state)).first;
  entry.hazard_state = &key;
  return entry;
}

bool hazard_graph::is_whole_wave(const node& from, isa::decoded_instruction_list instructions,
                                 const isa::decoded_instruction& instruction) {
  bool is_wwm = from.hazard_state->whole_wave;
  for (auto it = instructions.begin(); it != instructions.end() && *it != &instruction; ++it)
    is_wwm = is_whole_wave_after(is_wwm, (*it)->decoded);
  return is_wwm;
}

hazard_graph::node* hazard_graph::add_successor(node& from, isa::decoded_instruction_list instructions,
                                                const flat_lds_set& lds_accesses, const reporter& report) {
  state current = *from.hazard_state;
  for (const isa::decoded_instruction* instruction : instructions) {
    if (const auto hazard = current.counts.issue(*instruction, lds_accesses.contains(instruction->pc)))
      report(*instruction, *hazard);
    if (const auto hazard = current.states.issue(*instruction)) report(*instruction, *hazard);
    current.whole_wave = is_whole_wave_after(current.whole_wave, instruction->decoded);
    current.last_instruction = instruction;
  }
  return from.edges.emplace_back(edge{instructions, lds_accesses, &get_or_create_node(std::move(current))}).successor;
}

}  // namespace wave64
