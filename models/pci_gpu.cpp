#include <stdexcept>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <wave64/models/amdgpu/device.h>
#include <wave64/models/amdgpu/firmware/firmware.h>
#include <wave64/models/amdgpu/register_names.h>
#include <wave64/models/amdgpu/vram_bar_target.h>
#include <wave64/models/gpu_core.h>
#include <wave64/models/isa/device_lookup.h>
#include <wave64/models/pci_gpu.h>
#include <wave64/tlm/blocking_target.h>

namespace wave64 {
namespace {

/// The driver takes about this much for itself.
constexpr u64 min_vram_bytes = u64{64} << 20;
constexpr u64 vram_granule_bytes = u64{16} << 20;

amdgpu::card_parameters get_card_parameters(const gpu_config& config) {
  return {.device = isa::get_device(config.cu.target),
          .compute_unit_count = config.compute_units,
          .waves_per_simd = config.cu.waves_per_simd,
          .lds_bytes = config.cu.lds_bytes,
          .clock_mhz = config.clock_mhz,
          .compute_queue_count = config.queues,
          .vram_bytes = config.memory_bytes};
}

}  // namespace

gpu_config get_pci_gpu_config(gpu_config config) {
  validate(config);
  const device_description& device = isa::get_device(config.cu.target);
  if (device.asic.name.empty()) {
    std::vector<std::string> names;
    for (const device_description& other : device_table) {
      if (!other.asic.name.empty()) names.push_back(fmt::format("{} ({})", other.target_name, other.asic.name));
    }
    throw std::invalid_argument(fmt::format("AMD's registers are not modelled for {}; they are for {}",
                                            device.target_name, fmt::join(names, ", ")));
  }
  const unsigned max_unit_count =
      device.asic.shader_engine_count * amdgpu::card_parameters::max_compute_units_per_engine;
  if (config.compute_units > max_unit_count) {
    throw std::invalid_argument(fmt::format("compute_units is {}, but the registers of {} describe at most {}",
                                            config.compute_units, device.asic.name, max_unit_count));
  }
  if (config.memory_bytes < min_vram_bytes || config.memory_bytes % vram_granule_bytes != 0) {
    throw std::invalid_argument(fmt::format("memory_bytes is {}, but must be a multiple of {} and at least {}",
                                            config.memory_bytes, vram_granule_bytes, min_vram_bytes));
  }
  config.cu.sram_ecc = false;
  return config;
}

linux_driver_files get_linux_driver_files(const gpu_config& config) {
  // Direct firmware loading and no display remove the PSP and DC blocks from the driver's list. The mask keeps the
  // first five that remain: common, GMC, IH, GFX and SDMA. Linux 6.1 resets Aldebaran when the module is removed. The
  // default method would dereference the absent SMU, whereas method 3, MODE2, returns an error.
  return {amdgpu::generate_firmware_files(get_card_parameters(get_pci_gpu_config(config))),
          "fw_load_type=0 dc=0 ip_block_mask=0x1f gpu_recovery=0 reset_method=3"};
}

struct pci_gpu_base::impl {
  class device_target final : public blocking_target {
  public:
    using access_method = void (amdgpu::device::*)(::tlm::tlm_generic_payload&, sc_core::sc_time&);

    device_target(amdgpu::device& device, access_method method) : device_(device), method_(method) {}

    void b_transport(::tlm::tlm_generic_payload& payload, sc_core::sc_time& delay) override {
      (device_.*method_)(payload, delay);
    }

  private:
    amdgpu::device& device_;
    access_method method_;
  };

  /// The backward path of an initiator that uses only blocking transport.
  class blocking_initiator final : public ::tlm::tlm_bw_transport_if<> {
    ::tlm::tlm_sync_enum nb_transport_bw(::tlm::tlm_generic_payload& /*payload*/, ::tlm::tlm_phase& /*phase*/,
                                         sc_core::sc_time& /*delay*/) override {
      return ::tlm::TLM_COMPLETED;
    }
    void invalidate_direct_mem_ptr(sc_dt::uint64 /*first*/, sc_dt::uint64 /*last*/) override {}
  };

  explicit impl(gpu_core& core)
      : device({get_card_parameters(core.config), core.services, core.queues, core.translator, core.shaders.port},
               core.bridge) {}

  amdgpu::device device;
  device_target config{device, &amdgpu::device::access_config};
  device_target doorbells{device, &amdgpu::device::access_doorbells};
  device_target registers{device, &amdgpu::device::access_registers};
  amdgpu::vram_bar_target vram{"vram_bar_target", device.memory.vram};
  blocking_initiator msi;
};

pci_gpu_base::pci_gpu_base(const sc_core::sc_module_name& name, const gpu_config& config)
    : gpu_module(name, get_pci_gpu_config(config), max_queue_slots), impl_(std::make_unique<impl>(*core_)) {}

pci_gpu_base::~pci_gpu_base() = default;

void pci_gpu_base::connect(::tlm::tlm_fw_transport_if<>& dma, ::tlm::tlm_fw_transport_if<>& msi,
                           ::tlm::tlm_fw_transport_if<>& vram, ::tlm::tlm_bw_transport_if<>& vram_bar_initiator) {
  amdgpu::memory_router& memory = impl_->device.memory;
  memory.system.target = &dma;
  memory.vram.target = &vram;
  memory.vram.second_initiator = &vram_bar_initiator;
  impl_->device.msi_target = &msi;
  impl_->vram.connect(vram_bar_initiator);
  core_->bridge.connect(memory);
  reset();
}

void pci_gpu_base::reset() { impl_->device.reset(); }

pci_bar_state pci_gpu_base::get_bar(pci_bar bar) const { return impl_->device.get_config_space().get_bar(bar); }
bool pci_gpu_base::has_pending_kernel_work() const { return impl_->device.get_slots().has_pending_kernel_work(); }
void pci_gpu_base::set_clock_offset(u64 nanoseconds) { core_->services.clock_offsets.fill(nanoseconds); }
void pci_gpu_base::set_instruction_limit(u64 limit) { impl_->device.get_slots().set_instruction_limit(limit); }
void pci_gpu_base::add_pci_observer(pci_observer& observer) {
  impl_->device.get_context().observers.push_back(&observer);
}

std::string pci_gpu_base::get_register_name(u32 index) const {
  return amdgpu::get_register_name(impl_->device.get_context(), index);
}

std::string pci_gpu_base::get_queue_name(unsigned queue) const {
  return fmt::format("queue {} ({})", queue, impl_->device.get_slots().get_name(queue));
}

std::vector<pci_gpu_base::located_wave> pci_gpu_base::get_resident_waves() const {
  std::vector<located_wave> waves;
  for (unsigned slot = 0; slot < core_->queues.get_queue_count(); ++slot) {
    const packet_queue* const queue = core_->queues[slot].queue.get();
    const dispatch* const running = queue != nullptr ? queue->get_running_dispatch() : nullptr;
    const std::size_t wave_count = running != nullptr ? running->get_resident_wave_count() : 0;
    for (std::size_t index = 0; index < wave_count; ++index)
      waves.push_back({queue->get_config().address_space, running->inspect_wave(index).location});
  }
  return waves;
}

::tlm::tlm_fw_transport_if<>& pci_gpu_base::get_config_target() { return impl_->config; }

::tlm::tlm_fw_transport_if<>& pci_gpu_base::get_bar_target(pci_bar bar) {
  if (bar == pci_bar::vram) return impl_->vram;
  return bar == pci_bar::doorbells ? impl_->doorbells : impl_->registers;
}

::tlm::tlm_bw_transport_if<>& pci_gpu_base::get_dma_initiator() { return impl_->device.memory.system; }
::tlm::tlm_bw_transport_if<>& pci_gpu_base::get_msi_initiator() { return impl_->msi; }
::tlm::tlm_bw_transport_if<>& pci_gpu_base::get_vram_initiator() { return impl_->device.memory.vram; }

}  // namespace wave64
