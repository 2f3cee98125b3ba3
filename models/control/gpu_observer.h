// Observer interface for the traffic between a driver and the GPU.
#pragma once

#include <systemc>

#include <wave64/models/control/queue_report.h>

namespace wave64 {

struct gpu_event {
  u32 source = WAVE64_EVENT_NONE;  ///< One of WAVE64_EVENT_...
  unsigned queue = 0;
  u32 data = 0;
};

/// A completed dispatch.
struct dispatch_record {
  unsigned queue = 0;
  u64 packet_index = 0;
  u64 kernel_object = 0;
  execution_counts counts;
  sc_core::sc_time start;
  sc_core::sc_time end;
  std::optional<timing_counts> timing;  ///< In approximately-timed mode
};

/// Override the callbacks that you need. A callback must not call `wait()` or access the GPU's registers. `time` can be
/// up to one quantum ahead of `sc_time_stamp()`.
class gpu_observer {
public:
  virtual ~gpu_observer() = default;

  /// `offset` is dword-aligned. Debug transport is not reported.
  virtual void register_read(const sc_core::sc_time& /*time*/, u32 /*offset*/, u32 /*value*/) {}
  virtual void register_written(const sc_core::sc_time& /*time*/, u32 /*offset*/, u32 /*value*/) {}
  /// An AQL packet has 16 dwords.
  virtual void aql_packet_started(const sc_core::sc_time& /*time*/, unsigned /*queue*/, u64 /*index*/,
                                  array_view<const u32> /*packet*/) {}
  virtual void dma_packet_started(const sc_core::sc_time& /*time*/, unsigned /*queue*/, u64 /*index*/,
                                  array_view<const u32> /*packet*/) {}
  /// NOP packets are not reported.
  virtual void pm4_packet_started(const sc_core::sc_time& /*time*/, unsigned /*queue*/, u64 /*address*/,
                                  array_view<const u32> /*packet*/) {}
  virtual void dispatch_ended(const dispatch_record& /*record*/) {}
  virtual void queue_stopped(const sc_core::sc_time& /*time*/, unsigned /*queue*/, const queue_stop& /*stop*/) {}
  virtual void event_posted(const sc_core::sc_time& /*time*/, const gpu_event& /*event*/) {}
  virtual void interrupt_changed(const sc_core::sc_time& /*time*/, bool /*level*/) {}
};

}  // namespace wave64
