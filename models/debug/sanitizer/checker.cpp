#include <set>
#include <unordered_map>
#include <utility>

#include <wave64/models/compute_unit/compute_unit.h>
#include <wave64/models/debug/checker.h>
#include <wave64/models/debug/lane_addressing.h>
#include <wave64/models/debug/sanitizer/hazard_graph.h>
#include <wave64/models/debug/sanitizer/lds_shadow.h>
#include <wave64/models/debug/sanitizer/scratch_shadow.h>

namespace wave64 {

struct wave_shadow {
  scratch_shadow scratch;
  /// Replaced, and the hazard state reset, when the wave's code is decoded again.
  std::shared_ptr<hazard_graph> graph;
  hazard_graph::node* hazard_node = nullptr;
  u64 barrier_count = 0;
};

struct workgroup_shadow {
  std::optional<std::pair<u32, u32>> owner;  ///< The dispatch ID and the first wave's index in the dispatch
  u64 barrier_count = 0;
  lds_shadow lds;
  std::array<wave_shadow, max_workgroup_size / wave_size> waves;

  void start(const observed_wave& wave) {
    const kernel_launch& launch = wave.launch;
    barrier_count = 0;
    lds.reset(launch.group_segment_size, wave.group.resources.wave_count);
    const u64 first =
        u64{wave.group.scratch_slot} * get_requirements(launch, wave.code.get_options().machine).wave_count;
    for (unsigned n = 0; n < wave.group.resources.wave_count; ++n) {
      waves.at(n).scratch.reset(launch.scratch_address + (first + n) * launch.scratch_per_wave(),
                                launch.private_segment_size);
      waves.at(n).hazard_node = nullptr;
      waves.at(n).barrier_count = 0;
    }
  }
};

namespace {

/// The lanes of a request, grouped by the segment that they access.
std::array<lane_mask, 3> classify_lanes(const kernel_launch& launch, const isa::decoded_instruction& instruction,
                                        const lane_request& request) {
  std::array<lane_mask, 3> lanes{};
  const lane_mask completed_lanes = request.mask & ~request.failed;
  if (completed_lanes == 0) return lanes;
  segment space = get_segment(request, first_lane(completed_lanes));
  if (request.space == segment::flat && request.addresses.wide) {
    for (const unsigned lane : lanes_of(completed_lanes))
      lanes.at(static_cast<std::size_t>(get_segment(request, lane))) |= lane_bit(lane);
    return lanes;
  }
  const bool is_buffer = instruction.decoded.definition->format == isa::encoding::mubuf;
  if (is_buffer && request.addresses.base - launch.scratch_address < launch.scratch_size) space = segment::scratch;
  lanes.at(static_cast<std::size_t>(space)) = completed_lanes;
  return lanes;
}

}  // namespace

struct checker::shadow_state {
  std::function<void(const finding&)> report;
  std::set<std::pair<finding_kind, instruction_location>> reported;
  std::unordered_map<const workgroup*, workgroup_shadow> groups;
  std::map<std::weak_ptr<const isa::code_cache>, std::shared_ptr<hazard_graph>, std::owner_less<>> graphs;
  lds_footprint_cache footprints;

  // State of the running wave
  workgroup_shadow* group = nullptr;
  wave_shadow* wave = nullptr;
  const lane_moves* moves = nullptr;
  flat_lds_set lds_accesses;
  /// Uninitialised scratch reads since the last call of `ran`. Deferred because they may be spill restores.
  std::vector<std::pair<const isa::decoded_instruction*, finding>> deferred_findings;

  const std::shared_ptr<hazard_graph>& get_graph(const isa::code_cache& code) {
    const std::weak_ptr<const isa::code_cache> key = code.weak_from_this();
    if (const auto it = graphs.find(key); it != graphs.end()) return it->second;
    std::erase_if(graphs, [](const auto& entry) { return entry.first.expired(); });
    return graphs[key] = std::make_shared<hazard_graph>();
  }
};

checker::checker(std::function<void(const finding&)> report) : shadow_(std::make_unique<shadow_state>()) {
  shadow_->report = std::move(report);
}

checker::~checker() = default;

std::size_t checker::findings() const { return shadow_->reported.size(); }

wave_detail checker::resumed(const observed_wave& wave) {
  workgroup_shadow& group = shadow_->groups[&wave.group];
  const std::pair owner{wave.dispatch, wave.group.first_wave};
  if (std::exchange(group.owner, owner) != owner) group.start(wave);
  wave_shadow& wave_data = group.waves.at(wave.number);
  if (wave_data.barrier_count > group.barrier_count) {
    group.barrier_count = wave_data.barrier_count;
    group.lds.synchronise();
  }
  if (const auto& graph = shadow_->get_graph(wave.code); wave_data.graph != graph || wave_data.hazard_node == nullptr) {
    wave_data.graph = graph;
    wave_data.hazard_node = graph->get_start_node();
  }
  shadow_->group = &group;
  shadow_->wave = &wave_data;
  shadow_->moves = &lane_moves::get_for_path(wave.code.get_options().path);
  return wave_detail::stretches;
}

void checker::lanes_accessed(const observed_wave& wave, const isa::decoded_instruction& instruction,
                             const lane_request& request) {
  const auto [global, group, scratch] = classify_lanes(wave.launch, instruction, request);
  if (global != 0) report(wave, instruction, buffers.check(request, global, *shadow_->moves));
  if (group != 0) check_lds(wave, instruction, request, group);
  if (scratch == 0) return;
  std::optional<finding> result =
      shadow_->wave->scratch.record_access(request, scratch, !instruction.decoded.sources[0]);
  if (result && result->kind == finding_kind::uninitialised_read) {
    shadow_->deferred_findings.emplace_back(&instruction, std::move(*result));
  } else {
    report(wave, instruction, std::move(result));
  }
}

void checker::check_lds(const observed_wave& wave, const isa::decoded_instruction& instruction,
                        const lane_request& request, lane_mask lanes) {
  if (request.space == segment::flat) shadow_->lds_accesses.add(instruction.pc);
  lds_shadow& lds = shadow_->group->lds;
  for (const unsigned bit :
       lanes_of(lds.record_access(request, shadow_->footprints.get_footprint(request, lanes), wave.number))) {
    const auto kind = static_cast<finding_kind>(bit);
    if (!shadow_->reported.contains({kind, {instruction.pc, instruction.decoded.words}}))
      report(wave, instruction, lds.find_violation(kind, request, lanes, wave.number));
  }
}

void checker::scalars_accessed(const observed_wave& wave, const isa::decoded_instruction& instruction, u64 address,
                               array_view<const std::byte> bytes, access_kind kind) {
  report(wave, instruction, buffers.check_scalars(address, bytes.size(), kind));
}

void checker::ran(const observed_wave& wave, isa::decoded_instruction_list instructions) {
  wave_shadow& wave_data = *shadow_->wave;
  const flat_lds_set lds_accesses = std::exchange(shadow_->lds_accesses, {});
  if (wave.state.event == isa::wave_event::barrier) ++wave_data.barrier_count;
  for (auto& [load, result] : shadow_->deferred_findings) {
    if (!hazard_graph::is_whole_wave(*wave_data.hazard_node, instructions, *load))
      report(wave, *load, std::move(result));
  }
  shadow_->deferred_findings.clear();
  hazard_graph::node* const next = hazard_graph::find_successor(*wave_data.hazard_node, instructions, lds_accesses);
  if (next != nullptr) [[likely]] {
    wave_data.hazard_node = next;
    return;
  }
  wave_data.hazard_node =
      wave_data.graph->add_successor(*wave_data.hazard_node, instructions, lds_accesses,
                                     [&](const isa::decoded_instruction& instruction, finding result) {
                                       result.lane = first_lane(wave.state.exec()) % wave_size;
                                       report(wave, instruction, std::move(result));
                                     });
}

inline void checker::report(const observed_wave& wave, const isa::decoded_instruction& instruction,
                            std::optional<finding>&& result) {
  if (!result) return;
  result->location = {instruction.pc, instruction.decoded.words};
  if (!shadow_->reported.emplace(result->kind, result->location).second) return;
  result->kernel_object = wave.launch.descriptor_address;
  result->workgroup = wave.workgroup_id;
  result->wave = wave.number;
  shadow_->report(*result);
}

}  // namespace wave64
