#include <algorithm>
#include <unistd.h>

#include <fmt/core.h>

#include <wave64/models/control/aql.h>
#include <wave64/models/isa/device_lookup.h>
#include <wave64/platform/kfd/simulator_interface.h>
#include <wave64/platform/kfd/topology.h>

namespace wave64::kfd {
namespace {

// From linux/kfd_sysfs.h, which older systems lack.
constexpr u64 aql_doorbells = 2 << 12;
constexpr u64 double_mapped_rings = 1 << 14;
constexpr u64 has_sram_ecc = 1 << 26;
constexpr u64 system_heap = 0;
constexpr u64 private_frame_buffer = 2;
constexpr u64 gpu_data_cache = 9;
constexpr u64 pci_express = 2;

constexpr u64 dma_firmware_version = 900;

using properties = std::initializer_list<std::pair<std::string_view, u64>>;

std::string format_properties(properties entries) {
  std::string text;
  for (const auto& [name, value] : entries) text += fmt::format("{} {}\n", name, value);
  return text;
}

std::string format_cache_properties(u64 level, u64 kib) {
  return format_properties({{"processor_id_low", 1U << 31},
                            {"level", level},
                            {"size", kib},
                            {"cache_line_size", 64},
                            {"type", gpu_data_cache}});
}

std::string format_gpu_properties(const gpu_config& config, const device_description& card, u64 render_minor) {
  const bool has_legacy_queues = has_feature(config.cu.target, feature::legacy_queues);
  // ROCm stores the product of this value and the compute unit count in a 12-bit field.
  const u64 scratch_slots = std::min(32U, WAVE64_SCRATCH_MAX_WAVES / config.compute_units);
  return format_properties({
      {"simd_count", config.compute_units * simds_per_cu},
      {"mem_banks_count", 1},
      {"caches_count", 2},
      {"io_links_count", 1},
      {"simd_id_base", 1U << 31},
      {"max_waves_per_simd", config.cu.waves_per_simd},
      {"lds_size_in_kb", config.cu.lds_bytes / 1024},
      {"wave_front_size", wave_size},
      {"array_count", 1},
      {"simd_arrays_per_engine", 1},
      {"cu_per_simd_array", config.compute_units},
      {"simd_per_cu", simds_per_cu},
      {"max_slots_scratch_cu", scratch_slots},
      {"gfx_target_version", card.ids.target_version},
      {"vendor_id", 0x1002},
      {"device_id", card.ids.pci_device},
      {"location_id", 0x100},
      {"drm_render_minor", render_minor},
      {"num_sdma_engines", dma_engine_count},
      {"num_sdma_queues_per_engine", queues_per_dma_engine},
      {"num_cp_queues", get_compute_queue_count(config)},
      {"max_engine_clk_fcompute", config.clock_mhz},
      {"local_mem_size", config.memory_bytes},
      {"fw_version", card.ids.firmware_version},
      {"sdma_fw_version", dma_firmware_version},
      {"capability",
       aql_doorbells | (has_legacy_queues ? double_mapped_rings : 0) | (config.cu.sram_ecc ? has_sram_ecc : 0)},
  });
}

u64 get_sysconf(int name) { return static_cast<u64>(::sysconf(name)); }

}  // namespace

topology::topology(const gpu_config& config) : card_name(fmt::format("wave64 {}", isa::to_string(config.cu.target))) {
  const device_description& card = isa::get_device(config.cu.target);
  family = card.ids.family;
  // Skip the render nodes of the host's physical cards.
  u64 minor = 127;
  do {
    render_node = fmt::format(WAVE64_RENDER_NODE_PREFIX "{}", ++minor);
  } while (::access(render_node.c_str(), F_OK) == 0);

  files[WAVE64_MODULE_STATE_PATH] = "live\n";
  const auto add = [&](std::string_view name, std::string text) {
    files[fmt::format(WAVE64_TOPOLOGY_PATH "/{}", name)] = std::move(text);
  };
  add("generation_id", "1\n");
  add("system_properties", format_properties({{"platform_oem", 0}, {"platform_id", 0}, {"platform_rev", 0}}));

  add("nodes/0/gpu_id", "0\n");
  add("nodes/0/properties",
      format_properties({{"cpu_cores_count", get_sysconf(_SC_NPROCESSORS_ONLN)}, {"mem_banks_count", 1}}));
  add("nodes/0/mem_banks/0/properties",
      format_properties(
          {{"heap_type", system_heap}, {"size_in_bytes", get_sysconf(_SC_PHYS_PAGES) * get_sysconf(_SC_PAGESIZE)}}));

  add("nodes/1/gpu_id", fmt::format("{}\n", gpu_id));
  add("nodes/1/name", card_name + "\n");
  add("nodes/1/properties", format_gpu_properties(config, card, minor));
  add("nodes/1/mem_banks/0/properties", format_properties({{"heap_type", private_frame_buffer},
                                                           {"size_in_bytes", config.memory_bytes},
                                                           {"width", 2048},
                                                           {"mem_clk_max", 1000}}));
  add("nodes/1/caches/0/properties", format_cache_properties(1, card.geometry.l1_kib));
  add("nodes/1/caches/1/properties", format_cache_properties(2, u64{card.geometry.l2_mib} * 1024));
  // A link from node 0 to node 1 would indicate to ROCm that the host can access the card's memory.
  add("nodes/1/io_links/0/properties",
      format_properties({{"type", pci_express}, {"node_from", 1}, {"node_to", 0}, {"weight", 20}, {"flags", 1}}));
}

}  // namespace wave64::kfd
