#include <algorithm>

#include <wave64/models/compute_unit/loop_analyzer.h>

namespace wave64 {
namespace {

/// About half a day. A loop that runs for longer is treated as independent of the clock.
constexpr u64 max_wait_cycles = u64{1} << 46;

/// The scalar and the vector registers, without the temporaries between them.
template <class Wave>
auto get_register_ranges(Wave& w, const isa::code_cache_options& options) {
  const std::size_t vector_count = std::size_t{options.vector_register_count} + options.accumulator_register_count;
  const std::span file(w.file.data(), w.file.size());
  return std::array{file.first(isa::slots::zero), file.subspan(isa::slots::vector(0), vector_count * wave_size)};
}

void copy_wave_state(const isa::wave& from, isa::wave& to, const isa::code_cache_options& options) {
  for (unsigned n = 0; n < 2; ++n) {
    std::ranges::copy(get_register_ranges(from, options)[n], get_register_ranges(to, options)[n].begin());
  }
  to.scc = from.scc;
  to.mode = from.mode;
  to.pc = from.pc;
  to.request = from.request;
  to.identity = from.identity;
  to.in_trap_handler = from.in_trap_handler;
  to.halt_pending = from.halt_pending;
  to.trap_status = from.trap_status;
}

}  // namespace

std::optional<stateless_loop> loop_analyzer::analyze(const isa::wave& w, isa::code_cache& code, u64 loop_instructions,
                                                     u64 cycle) {
  if (!copy_) {
    copy_ = isa::make_wave();
    copy_->host = this;
    previous_ = isa::make_wave();
  }
  original_ = &w;
  code_ = &code;
  loop_instructions_ = loop_instructions;
  reads_clock_ = reads_memory_ = false;
  if (loop_instructions == 0 || !stays_in_loop(cycle) || !is_fixed_point()) return std::nullopt;
  stateless_loop loop{.analysis_cycle = cycle, .exit_cycle = {}, .reads_memory = reads_memory_};
  if (reads_clock_) loop.exit_cycle = find_exit_cycle(cycle);
  return loop;
}

/// Runs two iterations, since a clock value may be tested only in the iteration after its read.
bool loop_analyzer::stays_in_loop(u64 cycle) {
  copy_wave_state(*original_, *copy_, code_->get_options());
  cycle_ = cycle;
  has_side_effect_ = false;
  return run_iteration() && run_iteration();
}

bool loop_analyzer::run_iteration() {
  isa::wave& w = *copy_;
  w.instructions = 0;
  while (w.instructions < loop_instructions_) {
    code_->run(w, loop_instructions_, ~u64{0});
    if (w.event != isa::wave_event::none && w.event != isa::wave_event::yielded) return false;
  }
  return !has_side_effect_ && w.instructions == loop_instructions_ && w.pc == original_->pc &&
         w.exec() == original_->exec();
}

bool loop_analyzer::is_fixed_point() {
  const isa::code_cache_options& options = code_->get_options();
  copy_wave_state(*copy_, *previous_, options);
  return run_iteration() && copy_->scc == previous_->scc &&
         std::ranges::equal(get_register_ranges(*copy_, options), get_register_ranges(*previous_, options),
                            std::ranges::equal);
}

/// An exponential search, then a binary one.
std::optional<u64> loop_analyzer::find_exit_cycle(u64 start_cycle) {
  u64 inside = 0;
  u64 outside = 1;
  for (; stays_in_loop(start_cycle + outside); outside *= 2) {
    if (outside == max_wait_cycles) return std::nullopt;
    inside = outside;
  }
  while (outside - inside > 1) {
    const u64 middle = inside + (outside - inside) / 2;
    (stays_in_loop(start_cycle + middle) ? inside : outside) = middle;
  }
  return start_cycle + outside;
}

void loop_analyzer::access_lanes() {
  lane_request& request = *copy_->request;
  request.failed = 0;
  reads_memory_ = true;
  has_side_effect_ |= request.command == lane_command::store || request.space == segment::scratch || request.is_private;
}

/// The loop's code is decoded already, so a fetch means that the copy has left it.
lane_status loop_analyzer::access_scalars(u64 /*address*/, array_view<std::byte> /*bytes*/, access_kind /*kind*/) {
  return lane_status::aborted;
}

u64 loop_analyzer::get_time(isa::wave& /*requester*/, bool real_time) {
  reads_clock_ = true;
  return clock_.read_counter(cycle_, real_time, clock_offset_ns_);
}

void loop_analyzer::poll(const isa::wave& /*requester*/, u64 /*pc*/, std::optional<u64> value) {
  reads_memory_ |= value.has_value();
}

void loop_analyzer::raise_interrupt(u32 /*m0*/) { has_side_effect_ = true; }

void loop_analyzer::invalidate_instruction_cache() { has_side_effect_ = true; }

}  // namespace wave64
