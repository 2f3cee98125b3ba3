#include <algorithm>
#include <utility>

#include <wave64/models/compute_unit/simd_unit.h>
#include <wave64/models/compute_unit/timed/simd_unit_timing.h>

namespace wave64 {
namespace {

unsigned get_register_file_size(const cu_config& config) {
  return has_feature(config.target, feature::unified_vector_registers) ? 512 : 256;
}

}  // namespace

simd_unit::simd_unit(const sc_core::sc_module_name& name, const cu_config& config, scalar_unit& scalars,
                     compute_unit_timing* unit_timing)
    : sc_module(name),
      timing(unit_timing != nullptr ? std::make_unique<simd_unit_timing>(*unit_timing, *scalars.timing) : nullptr),
      free_slot_count_(config.waves_per_simd),
      free_register_count_(get_register_file_size(config)),
      scalars_(scalars) {}

simd_unit::~simd_unit() = default;

unsigned simd_unit::get_capacity(const cu_config& config, unsigned register_count) {
  return std::min(config.waves_per_simd, get_register_file_size(config) / register_count);
}

inline void simd_unit::attach(isa::wave& w, run_context& context) {
  if (!payload_) [[unlikely]] {
    payload_ = std::make_unique<lane_payload>();
    request_ = &payload_->lanes();
  }
  context_ = &context;
  w.host = this;
  w.request = request_;
}

bool simd_unit::run(isa::wave& w, u32 wave_index, u64 instruction_budget, const observed_run& observed,
                    poll_detector* detector, run_context& context) {
  attach(w, context);
  wave_ = &w;
  detector_ = detector;
  request_->address_space = context.launch.address_space;
  request_->origin.dispatch = context.dispatch_id;
  request_->origin.wave = wave_index;
  const u64 instructions_before = w.instructions;
  const u64 cycles_before = w.cycles;
  const u64 limit = w.instructions + (context.instruction_limit - context.instruction_count);
  if (observed.observers.empty()) [[likely]] {
    context.code.run(w, w.instructions + instruction_budget, limit);
  } else {
    observed.run(w, w.instructions + instruction_budget, limit, context);
  }
  context.instruction_count += w.instructions - instructions_before;
  context.cycle_count += w.cycles - cycles_before;
  if (detector == nullptr && w.sleep_cycles == 0) [[likely]] {
    ++context.waits.progress_count;
    return false;
  }

  const u64 cycle = synchronize_clock(w) + w.sleep_cycles;
  const bool has_polled = std::exchange(context.is_polling, false);
  const bool is_waiting = context.waits.classify_time_slice(w, detector, has_polled, context.code, cycle);
  if (w.sleep_cycles != 0) context.latest_wave_cycle = std::max(context.latest_wave_cycle, cycle);
  w.identity.clock_base += std::exchange(w.sleep_cycles, 0);
  return is_waiting;
}

void simd_unit::prefetch_instruction(isa::wave& w, run_context& context) {
  attach(w, context);
  context.code.predecode_next(w);
}

inline void simd_unit::transport_request() {
  ++context_->lane_transactions;
  // Compilers mark atomic loads as coherent. The host must not reorder one before this thread's earlier stores.
  if (context_->stop_requested != nullptr && (request_->cache.glc || request_->cache.scc)) [[unlikely]] {
    fence_.exchange(false);
  }
  begin_request(*payload_, *request_);
  (request_->space == segment::group ? to_lds : to_pipeline).b_transport(*payload_, *request_, context_->delay);
}

void simd_unit::access_lanes() {
  if (detector_ != nullptr) [[unlikely]] {
    return transport_and_record_request();
  }
  transport_request();
}

/// Not inlined, so that `access_lanes` needs no stack frame.
[[gnu::noinline]] void simd_unit::transport_and_record_request() {
  transport_request();
  if (request_->failed == 0 && detector_->record_access(*request_, wave_->instructions)) request_yield();
}

void simd_unit::poll(const isa::wave& requester, u64 pc, std::optional<u64> value) {
  if (detector_ != nullptr && detector_->record_scalar_read(pc, value.value_or(0), requester.instructions))
    request_yield();
}

void simd_unit::request_yield() {
  if (++context_->poll_count < context_->waits.polls_per_time_slice) return;
  context_->poll_count = 0;
  context_->is_polling = true;
  context_->code.end_slice(*wave_);
}

lane_status simd_unit::access_scalars(u64 address, array_view<std::byte> bytes, access_kind kind) {
  return scalars_.access(context_->launch.address_space, address, bytes, kind, context_->delay);
}

cached_dmi_region simd_unit::get_scalar_dmi_region(u64 address) {
  return scalars_.get_dmi_region(context_->launch.address_space, address);
}

/// Waves run sequentially here but concurrently in hardware, so a wave's clock can be ahead of its dispatch's clock.
/// It is never behind.
u64 simd_unit::synchronize_clock(isa::wave& w) {
  const u64 cycle = std::max(w.identity.clock_base + w.cycles, context_->get_current_cycle());
  w.identity.clock_base = cycle - w.cycles;
  return cycle;
}

u64 simd_unit::get_time(isa::wave& requester, bool real_time) {
  const u64 cycle = synchronize_clock(requester);
  context_->latest_wave_cycle = std::max(context_->latest_wave_cycle, cycle);
  return context_->clock.read_counter(cycle, real_time, context_->launch.clock_offset_ns);
}

void simd_unit::raise_interrupt(u32 m0) { context_->interrupts.push_back(m0); }

void simd_unit::invalidate_instruction_cache() { context_->invalidates_code = true; }

}  // namespace wave64
