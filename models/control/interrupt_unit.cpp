#include <wave64/models/control/interrupt_unit.h>
#include <wave64/models/control/packets/packet_queue.h>

namespace wave64 {

interrupt_unit::interrupt_unit(const sc_core::sc_module_name& name, const observer_list& observers)
    : sc_module(name), observers_(observers) {
  // Several processes change the status, but an sc_signal allows only one writer.
  SC_METHOD(drive_line);
  sensitive << level_changed_;
}

void interrupt_unit::on_queue_stopped(unsigned /*id*/, const queue_stop& /*stop*/) {
  raise(WAVE64_BIT(INTERRUPT_STATUS_QUEUE_STOPPED));
}

void interrupt_unit::on_event(const gpu_event& event) {
  if (events_.size() < WAVE64_MAX_EVENTS) {
    events_.push_back(event);
    raise(WAVE64_BIT(INTERRUPT_STATUS_EVENT));
  } else {
    raise(WAVE64_BIT(INTERRUPT_STATUS_EVENT) | WAVE64_BIT(INTERRUPT_STATUS_EVENT_LOST));
  }
}

void interrupt_unit::pop_event() {
  if (!events_.empty()) events_.pop_front();
}

void interrupt_unit::reset() {
  events_.clear();
  set_state(0, 0);
}

void interrupt_unit::set_state(u32 new_status, u32 new_mask) {
  if (((new_status & new_mask) != 0) != ((status_ & mask_) != 0)) level_changed_.notify(sc_core::SC_ZERO_TIME);
  status_ = new_status;
  mask_ = new_mask;
}

void interrupt_unit::drive_line() {
  const bool level = (status_ & mask_) != 0;
  if (level != line.read()) observers_.notify(&gpu_observer::interrupt_changed, sc_core::sc_time_stamp(), level);
  line.write(level);
}

}  // namespace wave64
