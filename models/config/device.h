// The device table: everything that depends on the target, with one typical card for each.
#pragma once

#include <array>
#include <string_view>

#include <wave64/models/config/features.h>

namespace wave64 {

struct device_ids {
  u32 pci_device;
  u32 target_version;  ///< KFD's `gfx_target_version`
  u32 family;          ///< amdgpu's AMDGPU_FAMILY_ value
  /// Below 729, ROCr works around faults of gfx8's firmware. From 177, it expects gfx942's to reclaim scratch
  /// asynchronously, which the model does not do.
  u32 firmware_version;
  std::string_view device_library_version;  ///< N in ROCm's `oclc_isa_version_N.bc`
};

struct device_geometry {
  unsigned compute_units;
  unsigned waves_per_simd;
  unsigned dies;
  unsigned l1_kib;
  unsigned l2_mib;       ///< On each die
  unsigned l2_channels;  ///< On each die
  unsigned memory_gib;
  bool enables_sram_ecc;
};

/// Cycles for a dependent load, as mt4g measures them.
struct device_latencies {
  unsigned lds, scalar, l1, l2, dram;
};

struct device_rates {
  unsigned clock_mhz;
  unsigned f64_slowdown;  ///< The ratio of f64 to f32 issue cycles
  unsigned l1_bytes_per_cycle;
  unsigned l2_channel_bytes_per_cycle;
  unsigned dram_gb_per_second;
};

/// Register positions are dword indices into the register BAR.
struct sdma_engine_description {
  u32 register_base = 0;
  u8 interrupt_client = 0;
  std::array<u16, 2> hub_clients{};  ///< Its ID in the fault status of MMHUB, for a read and for a write
};

struct memory_hub_description {
  u32 fault_control_register = 0;  ///< VM_L2_PROTECTION_FAULT_CNTL, which the other VM_ registers follow
  u32 frame_buffer_register = 0;   ///< MC_VM_FB_LOCATION_BASE, which the other MC_VM_ registers surround
};

/// What Linux's amdgpu driver finds on the card.
struct asic_description {
  std::string_view name{};  ///< As in its firmware files. Empty if `pci_gpu` does not model the card
  unsigned shader_engine_count = 0;
  bool has_graphics_ring = false;
  bool has_geometry_in_rom = false;  ///< Otherwise the firmware file gpu_info holds it
  /// From 0x1b3, or 0x28 on Aldebaran, KFD advertises GWS, which the model lacks.
  u32 cp_firmware_version = 0;
  u32 rom_index_register = 0;
  memory_hub_description multimedia_hub{};
  std::array<sdma_engine_description, 5> sdma_engines{};  ///< Unused entries have no `register_base`
  unsigned sdma_user_ring_count = 0;                      ///< On each engine
  u32 sdma_ring_stride = 0;                               ///< Between the register blocks of an engine's rings
};

struct device_description {
  std::string_view target_name;
  std::string_view card_name;            ///< Empty if only the target's name selects the card
  std::string_view generic_target_name;  ///< The generic target whose code it also runs, or empty
  feature_set features;
  device_ids ids;
  device_geometry geometry;
  device_latencies latencies;
  device_rates rates;
  asic_description asic{};
};

/// Indexed by `isa::target`.
inline constexpr std::array device_table{
#define WAVE64_DEVICE(target, ...) device_description{#target, __VA_ARGS__},
#include <wave64/models/config/devices.def>
#undef WAVE64_DEVICE
};

}  // namespace wave64
