// Implements the --trace log.
#pragma once

#include <iosfwd>
#include <string>

#include <wave64/models/control/gpu_observer.h>

namespace wave64 {

struct packet_format;

/// Writes a line for each register access, packet, stop, event and change of the interrupt line.
class gpu_trace : public gpu_observer {
public:
  gpu_trace(std::ostream& out, isa::target target) : out_(out), target_(target) {}

  void register_read(const sc_core::sc_time& time, u32 offset, u32 value) override;
  void register_written(const sc_core::sc_time& time, u32 offset, u32 value) override;
  void aql_packet_started(const sc_core::sc_time& time, unsigned queue, u64 index,
                          array_view<const u32> packet) override;
  void dma_packet_started(const sc_core::sc_time& time, unsigned queue, u64 index,
                          array_view<const u32> packet) override;
  void pm4_packet_started(const sc_core::sc_time& time, unsigned queue, u64 address,
                          array_view<const u32> packet) override;
  void dispatch_ended(const dispatch_record& record) override;
  void queue_stopped(const sc_core::sc_time& time, unsigned queue, const queue_stop& stop) override;
  void event_posted(const sc_core::sc_time& time, const gpu_event& event) override;
  void interrupt_changed(const sc_core::sc_time& time, bool level) override;

protected:
  void write_line(const sc_core::sc_time& time, std::string_view text);
  virtual std::string format_queue(unsigned queue) const;
  /// `index` is the dword index that a packet gives.
  virtual std::string format_register(u32 index) const;

private:
  std::string format_fields(const packet_format& format, array_view<const u32> packet) const;

  std::ostream& out_;
  isa::target target_;
};

}  // namespace wave64
