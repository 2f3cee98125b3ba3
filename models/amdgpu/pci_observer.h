// Observer interface for what a driver does to `pci_gpu`, in addition to what `gpu_observer` reports.
#pragma once

#include <optional>

#include <systemc>

#include <wave64/tlm/lane_types.h>

namespace wave64 {

struct amd_register_access {
  u32 index = 0;  ///< The byte offset in the register BAR, divided by 4
  u32 value = 0;
  bool is_write = false;
  bool is_storage = false;          ///< The register has no behaviour in the model
  std::optional<unsigned> queue{};  ///< Set if a packet made the access

  bool operator==(const amd_register_access& other) const {
    return index == other.index && value == other.value && is_write == other.is_write &&
           is_storage == other.is_storage && queue == other.queue;
  }
};

/// An entry of the interrupt ring.
struct interrupt_vector {
  u8 client = 0;
  u8 source = 0;
  u8 ring = 0;
  address_space_id address_space = 0;  ///< The VMID, plus 16 for MMHUB's
  u16 pasid = 0;
  u64 data = 0;
};

/// A callback must not call `wait()` or access the GPU's sockets.
class pci_observer {
public:
  virtual ~pci_observer() = default;

  virtual void config_written(const sc_core::sc_time& /*time*/, u32 /*offset*/, u32 /*value*/) {}
  virtual void register_accessed(const sc_core::sc_time& /*time*/, const amd_register_access& /*access*/) {}
  /// `index` counts dwords.
  virtual void doorbell_written(const sc_core::sc_time& /*time*/, u32 /*index*/, u64 /*value*/) {}
  /// `queue` identifies the ring in other callbacks, until it is unmapped.
  virtual void queue_mapped(const sc_core::sc_time& /*time*/, unsigned /*queue*/, address_space_id /*space*/) {}
  virtual void queue_unmapped(const sc_core::sc_time& /*time*/, unsigned /*queue*/, std::size_t /*saved_wave_count*/) {}
  virtual void interrupt_written(const sc_core::sc_time& /*time*/, const interrupt_vector& /*vector*/) {}
  virtual void msi_sent(const sc_core::sc_time& /*time*/, u64 /*address*/, u32 /*data*/) {}
};

}  // namespace wave64
