#include <utility>

#include <wave64/models/compute_unit/compute_unit.h>
#include <wave64/models/compute_unit/observed_run.h>

namespace wave64 {
namespace {

bool is_scalar_load_or_store(const isa::instruction& decoded) {
  return decoded.definition->format == isa::encoding::smem && decoded.sources[0] &&
         (decoded.result || decoded.sources[1]) && decoded.definition->memory.access.command != lane_command::atomic;
}

/// A proxy between a wave and its SIMD unit. It grants no scalar DMI region, so that it observes every scalar load.
class observing_host final : isa::wave_host {
public:
  observing_host(const observed_run& run_info, isa::wave& w, run_context& context)
      : w_(w),
        code_(context.code),
        is_polling_(context.is_polling),
        unit_(*std::exchange(w.host, static_cast<wave_host*>(this))),
        wave_{context.launch, context.dispatch_id, run_info.group, run_info.group.id, run_info.group.current_wave, w,
              context.code} {
    for (wave_observer* observer : run_info.observers) {
      const wave_detail requested = observer->resumed(wave_);
      if (requested != wave_detail::none) active_observers_.push_back(observer);
      detail_ = std::max(detail_, requested);
    }
  }
  ~observing_host() override { w_.host = &unit_; }

  void run(u64 slice_end, u64 limit) {
    if (detail_ == wave_detail::none) return code_.run(w_, slice_end, limit);
    w_.event = isa::wave_event::none;
    while (w_.event == isa::wave_event::none && w_.instructions < std::min(slice_end, limit) && !is_polling_) {
      const isa::decoded_instruction_list block = code_.get_next_block(w_);
      if (block.empty()) return;
      if (detail_ == wave_detail::stretches) {
        run_and_notify(block, limit);
        continue;
      }
      for (std::size_t n = 0; n < block.size() && w_.pc == block[n]->pc && w_.instructions < limit; ++n) {
        run_and_notify(block.subspan(n, 1), w_.instructions + 1);
        if (w_.event != isa::wave_event::none) return;
      }
    }
  }

private:
  void run_and_notify(isa::decoded_instruction_list instructions, u64 limit) {
    const u64 start_count = w_.instructions;
    next_ = instructions.begin();
    code_.run(w_, start_count + 1, limit);
    for (wave_observer* observer : active_observers_)
      observer->ran(wave_, instructions.first(w_.instructions - start_count));
  }

  void access_lanes() override {
    lane_request& request = *w_.request;
    const bool returns = request.returns;
    if (detail_ == wave_detail::instructions && request.command == lane_command::atomic) request.returns = true;
    unit_.access_lanes();
    request.returns = returns;
    if (active_observers_.empty()) return;
    while ((*next_)->pc != request.origin.pc) ++next_;
    for (wave_observer* observer : active_observers_) observer->lanes_accessed(wave_, **next_, request);
  }

  lane_status access_scalars(u64 address, array_view<std::byte> bytes, access_kind kind) override {
    const lane_status status = unit_.access_scalars(address, bytes, kind);
    if (kind == access_kind::fetch || status != lane_status::ok || active_observers_.empty()) return status;
    while (!is_scalar_load_or_store((*next_)->decoded)) ++next_;
    const isa::decoded_instruction& instruction = **next_++;
    for (wave_observer* observer : active_observers_)
      observer->scalars_accessed(wave_, instruction, address, bytes, kind);
    return status;
  }

  u64 get_time(isa::wave& requester, bool real_time) override { return unit_.get_time(requester, real_time); }
  void poll(const isa::wave& requester, u64 pc, std::optional<u64> value) override { unit_.poll(requester, pc, value); }
  void raise_interrupt(u32 m0) override { unit_.raise_interrupt(m0); }
  void invalidate_instruction_cache() override { unit_.invalidate_instruction_cache(); }

  isa::wave& w_;
  isa::code_cache& code_;
  const bool& is_polling_;
  wave_host& unit_;
  observed_wave wave_;
  std::vector<wave_observer*> active_observers_;
  wave_detail detail_ = wave_detail::none;
  isa::decoded_instruction_list::iterator next_;  // No later than the instruction that makes the next access
};

}  // namespace

void observed_run::run(isa::wave& w, u64 slice_end, u64 limit, run_context& context) const {
  observing_host(*this, w, context).run(slice_end, limit);
}

}  // namespace wave64
