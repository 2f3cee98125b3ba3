// The interrupt line, its status and mask registers, and the FIFO of pending events.
#pragma once

#include <deque>

#include <systemc>

#include <wave64/models/control/queue_services.h>

namespace wave64 {

class interrupt_unit : public sc_core::sc_module, public queue_listener {
public:
  sc_core::sc_out<bool> line{"line"};

  interrupt_unit(const sc_core::sc_module_name& name, const observer_list& observers);

  u32 get_status() const { return status_; }
  u32 get_mask() const { return mask_; }
  void raise(u32 bits) { set_state(status_ | bits, mask_); }
  void clear(u32 bits) { set_state(status_ & ~bits, mask_); }
  void set_mask(u32 bits) { set_state(status_, bits); }

  void on_event(const gpu_event& event) override;
  void on_queue_stopped(unsigned id, const queue_stop& stop) override;
  gpu_event get_oldest_event() const { return events_.empty() ? gpu_event{} : events_.front(); }
  void pop_event();

  void reset();

private:
  using SC_CURRENT_USER_MODULE = interrupt_unit;

  void set_state(u32 new_status, u32 new_mask);
  void drive_line();

  const observer_list& observers_;
  u32 status_ = 0;
  u32 mask_ = 0;
  std::deque<gpu_event> events_;
  sc_core::sc_event level_changed_;
};

}  // namespace wave64
