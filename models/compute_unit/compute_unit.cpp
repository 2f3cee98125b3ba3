#include <algorithm>

#include <wave64/models/compute_unit/compute_unit.h>
#include <wave64/models/compute_unit/timed/compute_unit_timing.h>
#include <wave64/models/isa/device_lookup.h>

namespace wave64 {
namespace {

/// A wave is preempted by the others of its work-group after this many instructions.
constexpr u64 wave_slice_instructions = 8192;

/// HW_ID has the wave slot in bits 3:0, the SIMD unit in 5:4, the compute unit in 11:8, the shader array in 12 and the
/// shader engine in 15:13. HIP's `__smid` omits the array, so that bit is the most significant of `unit`.
void set_hardware_id(isa::wave_identity& identity, isa::target t, unsigned unit, const resident_wave& wave) {
  if (const unsigned die_count = isa::get_device(t).geometry.dies; die_count > 1) {
    identity.die_id = unit % die_count;
    unit /= die_count;
  }
  identity.hardware_id =
      wave.simd_slot | u32{wave.simd} << 4 | unit % 16 << 8 | unit / 128 % 2 << 12 | unit / 16 % 8 << 13;
}

/// Whether `yield_count` is at least the number of ready waves in `group`.
bool have_all_yielded(workgroup& group, unsigned yield_count) {
  return yield_count != 0 &&
         yield_count >= std::ranges::count(group.get_waves(), wave_state::ready, &resident_wave::state);
}

/// Advances `group.current_wave` to a ready wave, or else to a halted one.
workgroup_state select_wave(workgroup& group) {
  if (group.live_wave_count == 0) return workgroup_state::ended;
  if (group.try_release_barrier()) group.current_wave = 0;
  const std::span waves = group.get_waves();
  unsigned halted_index = 0;
  for (unsigned attempt = 0; attempt < waves.size(); ++attempt) {
    const wave_state state = waves[group.current_wave].state;
    if (state == wave_state::ready) return workgroup_state::runnable;
    if (state == wave_state::halted) halted_index = group.current_wave;
    if (++group.current_wave == waves.size()) group.current_wave = 0;
  }
  group.current_wave = halted_index;
  return workgroup_state::halted;
}

}  // namespace

compute_unit::compute_unit(const sc_core::sc_module_name& name, const cu_config& config, unsigned unit_index,
                           timed_resources* timed)
    : sc_module(name),
      scalars("scalar_unit", timed),
      local_data_share("lds", config, timed),
      pipeline("global_memory_pipeline", config.host_vectors, local_data_share.timing.get()),
      timing(timed != nullptr ? std::make_unique<compute_unit_timing>(*timed, *this, unit_index) : nullptr),
      config_(config),
      unit_index_(unit_index) {
  pipeline.to_lds.bind(local_data_share.requests);
  for (unsigned n = 0; n < simds_per_cu; ++n) {
    simds_.at(n) = std::make_unique<simd_unit>(("simd" + std::to_string(n)).c_str(), config, scalars, timing.get());
    simds_.at(n)->to_lds.bind(local_data_share.requests);
    simds_.at(n)->to_pipeline.bind(pipeline.requests);
  }
}

compute_unit::~compute_unit() = default;

u64 compute_unit::get_capacity(const cu_config& config, const workgroup_requirements& requirements) {
  const u64 wave_count = u64{simds_per_cu} * simd_unit::get_capacity(config, requirements.vector_registers);
  return std::min(wave_count / requirements.wave_count, config.lds_bytes / std::max<u64>(requirements.lds_bytes, 1));
}

workgroup* compute_unit::admit(const workgroup_requirements& requirements, const isa::wave_identity& common_identity) {
  std::array<unsigned, simds_per_cu> free_slots{};
  unsigned total_free_slots = 0;
  for (unsigned n = 0; n < simds_per_cu; ++n)
    total_free_slots += free_slots[n] = simds_[n]->get_free_slot_count(requirements.vector_registers);
  if (total_free_slots < requirements.wave_count) return nullptr;
  const std::optional<u32> lds_base = local_data_share.allocate(requirements.lds_bytes);
  if (!lds_base) return nullptr;

  if (free_list_.empty()) free_list_.push_back(groups_.emplace_back(std::make_unique<workgroup>()).get());
  workgroup& group = *free_list_.back();
  free_list_.pop_back();
  ++resident_group_count_;
  group.unit = this;
  group.resources = requirements;
  group.lds_base = *lds_base;
  group.current_wave = group.barrier_wave_count = 0;
  group.live_wave_count = requirements.wave_count;
  unsigned simd = simds_per_cu - 1;
  for (resident_wave& wave : group.get_waves()) {
    do {
      simd = (simd + 1) % simds_per_cu;
    } while (free_slots[simd] == 0);
    --free_slots[simd];
    if (!wave.registers) wave.registers = isa::make_wave();
    wave.state = wave_state::ready;
    wave.simd = static_cast<u8>(simd);
    wave.simd_slot = simds_[simd]->allocate_slot(requirements.vector_registers);
    if (wave.detector) wave.detector->reset();
    isa::wave_identity& identity = wave.registers->identity = common_identity;
    identity.segments.group_base = *lds_base;
    set_hardware_id(identity, config_.target, unit_index_, wave);
  }
  return &group;
}

void compute_unit::retire(workgroup& group) {
  for (const resident_wave& wave : group.get_waves())
    simds_[wave.simd]->release_slot(wave.simd_slot, group.resources.vector_registers);
  local_data_share.release(group.lds_base, group.resources.lds_bytes);
  --resident_group_count_;
  free_list_.push_back(&group);
}

std::unique_ptr<workgroup>& compute_unit::find_owner(const workgroup& group) {
  return *std::ranges::find(groups_, &group, [](const auto& owner) { return owner.get(); });
}

saved_workgroup compute_unit::save(workgroup& group) {
  const std::span lds_bytes = local_data_share.get_partition_bytes(group.lds_base, group.resources.lds_bytes);
  saved_workgroup saved{std::move(find_owner(group)), {lds_bytes.begin(), lds_bytes.end()}};
  retire(group);
  std::erase(free_list_, &group);
  std::erase(groups_, nullptr);
  return saved;
}

workgroup* compute_unit::restore(saved_workgroup& saved) {
  workgroup& group = *saved.group;
  const workgroup* const allocation = admit(group.resources, group.slots[0].registers->identity);
  if (allocation == nullptr) return nullptr;
  group.unit = this;
  group.lds_base = allocation->lds_base;
  for (unsigned n = 0; n < group.resources.wave_count; ++n) {
    resident_wave& wave = group.slots[n];
    wave.simd = allocation->slots[n].simd;
    wave.simd_slot = allocation->slots[n].simd_slot;
    wave.registers->identity.segments.group_base = group.lds_base;
    set_hardware_id(wave.registers->identity, config_.target, unit_index_, wave);
    if (wave.detector) wave.detector->reset();
  }
  std::ranges::copy(saved.lds_contents,
                    local_data_share.get_partition_bytes(group.lds_base, group.resources.lds_bytes).begin());
  find_owner(*allocation) = std::move(saved.group);
  return &group;
}

workgroup_state compute_unit::run(workgroup& group, u64 instruction_budget, run_context& context) {
  const u64 instruction_limit = std::min(context.instruction_count + instruction_budget, context.instruction_limit);
  unsigned yield_count = 0;
  for (;;) {
    const workgroup_state state = select_wave(group);
    if (state != workgroup_state::runnable || have_all_yielded(group, yield_count)) return state;
    if (context.instruction_count >= instruction_limit || context.invalidates_code) {
      ++context.waits.progress_count;
      return state;
    }

    resident_wave& wave = group.slots[group.current_wave];
    poll_detector* detector = nullptr;
    if (context.waits.should_record(*wave.registers)) [[unlikely]] {
      if (!wave.detector) wave.detector = std::make_unique<poll_detector>();
      detector = wave.detector.get();
    }
    const bool is_waiting =
        simds_[wave.simd]->run(*wave.registers, group.first_wave + group.current_wave, wave_slice_instructions,
                               {config_.observers, group}, detector, context);
    if (is_waiting || wave.registers->event == isa::wave_event::yielded) ++yield_count;
    switch (wave.registers->event) {
    case isa::wave_event::none:
      if (context.instruction_count == context.instruction_limit || context.is_stop_requested()) return state;
      break;
    case isa::wave_event::yielded: break;
    case isa::wave_event::ended: group.stop_wave(group.current_wave, wave_state::ended); break;
    case isa::wave_event::barrier: group.stop_wave(group.current_wave, wave_state::at_barrier); break;
    case isa::wave_event::halted: group.stop_wave(group.current_wave, wave_state::halted); break;
    default: return workgroup_state::faulted;
    }
    if (++group.current_wave == group.resources.wave_count) group.current_wave = 0;
  }
}

void compute_unit::prefetch_instruction(workgroup& group, run_context& context) {
  const resident_wave& wave = group.slots[group.current_wave];
  simds_[wave.simd]->prefetch_instruction(*wave.registers, context);
}

}  // namespace wave64
